"""Screenshots that stand alone."""

import re
from pathlib import Path
from typing import Any

from textual.app import App

import foretype
from foretype.errors import Error


def save_picture(app: App[Any], folder: Path, name: str) -> None:
    # Rich's template fetches its font from the web; without that, the viewer's own is used.
    svg = re.sub(
        r"\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL
    )
    svg = svg.replace("Fira Code, monospace", "Fira Code, Menlo, Consolas, monospace")
    # Some viewers trim the spaces around each run of text.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        foretype.write_atomically(folder / f"{name}.svg", [svg.encode()])
    except OSError as error:
        raise Error(f"Can't save in {folder}: {error.strerror}. Name another folder.") from error
