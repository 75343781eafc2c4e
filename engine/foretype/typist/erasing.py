"""Erases everything that Foretype keeps about the user."""

from pathlib import Path

from foretype import paths
from foretype.errors import MemoryDamagedError, PersonalMemoryError
from foretype.loading import PERSONAL
from foretype.typist.memory import Memory


def erase() -> list[Path]:
    """Clears the memory, deletes drafts and cached models of the user's text, and lists them."""
    memory = paths.memory_file()
    erased = [memory] if memory.exists() else []
    doomed = [*paths.drafts_folder().glob("*"), *paths.models_folder().glob(f"*{PERSONAL}*")]
    try:
        if erased:
            # Emptied in place, so that a running app does not go on with a deleted file.
            opened = Memory(memory)
            opened.clear()
            opened.close()
    except MemoryDamagedError:
        doomed += memory.parent.glob(memory.name + "*")
    try:
        for path in doomed:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise PersonalMemoryError(f"Can't erase {error.filename}: {error.strerror}.") from error
    return list(dict.fromkeys(erased + doomed))
