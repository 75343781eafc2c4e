"""Writes a file whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from foretype.support.permissions import copy_metadata
from foretype.support.temporary import temporary_beside


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def write_atomically(
    path: str | os.PathLike[str],
    chunks: Iterable[bytes | memoryview],
    *,
    private: bool = False,
    owner_only: bool = False,
    durable: bool = True,
    mapped: bool = False,
) -> None:
    """Writes a file, following a symlink and keeping its owner, permissions, attributes and links.

    An `owner_only` file is for the user alone, whatever it replaces. So is a `private` one, and any
    folder made for it. A `durable` one is on the disk before it replaces the old one. A `mapped`
    one may be in a running program's memory map, so it is never changed in place.
    """
    target = Path(os.path.realpath(path))
    if private:
        make_private_folder(target.parent)
    old = target.stat() if target.exists() else None
    if old and not (stat.S_ISREG(old.st_mode) and os.access(target, os.W_OK)):
        # A rename would replace a read-only file, or a device, without asking.
        reason = "Permission denied" if stat.S_ISREG(old.st_mode) else "Not an ordinary file"
        raise PermissionError(errno.EACCES, reason, str(path))
    restricted = private or owner_only
    with temporary_beside(target, 0o600 if restricted or old else 0o666) as temporary:
        with temporary.open("r+b") as file:
            file.writelines(chunks)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if old and not (restricted and (private or old.st_mode & 0o077)):
            kept = copy_metadata(target, temporary, stat.S_IMODE(old.st_mode))
            if not mapped and (old.st_nlink > 1 or not kept):
                _copy_in_place(temporary, target)
                return
        temporary.replace(target)


def _copy_in_place(temporary: Path, target: Path) -> None:
    """For a file that a rename would part from its hard links, its owner or its attributes.

    The new text waits under a name that no run clears, so a crash midway leaves a whole copy.
    """
    old, new = target.read_bytes(), temporary.read_bytes()
    spare = temporary.replace(temporary.with_name(temporary.stem.lstrip(".") + ".saved"))
    try:
        _overwrite(target, new)
    except BaseException:
        try:
            _overwrite(target, old)
        except OSError as error:
            if target.read_bytes() != old:
                reason = f"{error.strerror}. The whole text is in {spare}"
                raise OSError(error.errno, reason, str(target)) from error
        spare.unlink()
        raise
    spare.unlink()


def _overwrite(target: Path, data: bytes) -> None:
    # Not emptied first, so the old text's blocks are still there for it if the disk fills.
    with target.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
