"""The files that hold a model, and how to tell which kind a file holds or is named for."""

import re
from pathlib import Path
from typing import Literal

from foretype.formats import native

Format = Literal["native", "arpa", "kenlm"]

_ARPA_NAME = re.compile(r".*\.(arpa|lm)(\.(gz|bz2|xz))?", re.IGNORECASE)
_BY_MAGIC: dict[bytes, Format] = {native.MAGIC: "native", b"mmap lm ": "kenlm"}


def format_by_name(path: Path) -> Format | None:
    if path.suffix.lower() == native.SUFFIX:
        return "native"
    return "arpa" if _ARPA_NAME.fullmatch(path.name) else None


def format_of(path: Path) -> Format | None:
    """Of a file that exists. None means that it is no model."""
    with path.open("rb") as file:
        magic = file.read(len(native.MAGIC))
    if found := _BY_MAGIC.get(magic) or format_by_name(path):
        return found
    from foretype.formats.arpa import looks_like_arpa

    return "arpa" if looks_like_arpa(path) else None
