"""Erases everything that Foretype keeps about the user."""

from contextlib import closing
from pathlib import Path

from foretype import paths
from foretype.errors import MemoryBusyError, PersonalMemoryError
from foretype.memory.memory import Memory
from foretype.pipeline import cache


def erase() -> list[Path]:
    """Clears the memory, deletes drafts and cached models of the user's text, and lists them."""
    memory = paths.memory_file()
    erased = [memory] if memory.exists() else []
    doomed = [*paths.drafts_folder().glob("*"), *cache.personal_files()]
    try:
        if erased:
            # Emptied in place, so that a running app does not go on with a deleted file.
            with closing(Memory(memory)) as opened:
                opened.clear()
                opened.check()
    except MemoryBusyError:
        raise
    except PersonalMemoryError:  # damage can look like any other fault, such as a newer version
        doomed += memory.parent.glob(memory.name + "*")
    try:
        for path in doomed:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise PersonalMemoryError(f"Can't erase {error.filename}: {error.strerror}.") from error
    return list(dict.fromkeys(erased + doomed))
