"""Values as a person types them, in a dialog or after an option. None means a bad answer."""

import os
import re
from pathlib import Path


def read_path(text: str) -> Path:
    """No shell has expanded the `~` in a dialog, or in `--output=~/notes.foretype`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's raises for an unknown user


def read_whole(text: str, least: int, most: int | None = None) -> int | None:
    if not re.fullmatch(r"\s*\d{1,40}\s*", text):
        return None
    number = int(text)
    return number if least <= number <= (most or number) else None


def read_shares(text: str) -> tuple[float, ...] | None:
    """Two or three, as in 80/10/10."""
    if not re.fullmatch(r"(\d*\.?\d+[/,: ]+){1,2}\d*\.?\d+", text.strip()):
        return None
    return tuple(map(float, re.findall(r"[\d.]+", text)))
