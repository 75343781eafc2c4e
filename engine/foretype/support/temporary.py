"""Temporary files that a later run can tell from those of a run that is still going.

The writer holds a lock on its file, which the system lifts however the writer ends. Windows needs
no lock, because it refuses to delete a file that is open.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_PATTERN = ".*.foretype-????????.tmp"


@contextmanager
def temporary_beside(target: Path, mode: int) -> Iterator[Path]:
    """A new, empty file in the target's folder, which is deleted unless it has been renamed."""
    remove_abandoned(target.parent)
    while True:
        path = target.with_name(f".{target.name[:50]}.foretype-{os.urandom(4).hex()}.tmp")
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        if sys.platform == "win32":
            os.close(descriptor)  # an open file can't be renamed there
            break
        with suppress(OSError):  # where locks don't work, no other run can take one to delete it
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        if path.exists():
            break
        os.close(descriptor)  # another run cleared it in the instant before the lock
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)
        if sys.platform != "win32":
            os.close(descriptor)


def remove_abandoned(folder: Path) -> None:
    """Deletes the half-written files of runs that were killed."""
    for path in folder.glob(_PATTERN):
        with suppress(OSError):  # it is in use, already gone, or another user's
            if sys.platform == "win32":
                path.unlink()
            elif path.is_file():
                with path.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    path.unlink()
