"""Where Foretype keeps its files. `FORETYPE_HOME` moves them all into one folder."""

import os
from pathlib import Path


def _folder(kind: str) -> Path:
    if home := os.environ.get("FORETYPE_HOME"):
        return Path(home).expanduser()
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")("foretype", appauthor=False))


def models_folder() -> Path:
    return _folder("cache") / "models"


def memory_file() -> Path:
    return _folder("data") / "memory.sqlite"


def drafts_folder() -> Path:
    return _folder("state") / "drafts"


def settings_file() -> Path:
    return _folder("config") / "settings.toml"
