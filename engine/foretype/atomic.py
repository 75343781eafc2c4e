"""Writes a file whole or not at all."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def write_atomically(
    path: str | os.PathLike[str],
    chunks: Iterable[bytes | memoryview],
    *,
    private: bool = False,
    durable: bool = True,
) -> None:
    """Writes beside the file and renames, following a symlink and keeping owner and permissions.

    A `private` file and any folder made for it are for the user alone. A `durable` one is on the
    disk before it replaces the old one.
    """
    target = Path(os.path.realpath(path))
    if private:
        make_private_folder(target.parent)
    old = target.stat() if target.exists() else None
    if old and not (stat.S_ISREG(old.st_mode) and os.access(target, os.W_OK)):
        # A rename would replace a read-only file, or a device, without asking.
        reason = "Permission denied" if stat.S_ISREG(old.st_mode) else "Not an ordinary file"
        raise PermissionError(13, reason, str(path))
    temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private or old else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if old and not private:
            if hasattr(os, "chown"):
                with suppress(PermissionError):  # only root may give a file away
                    os.chown(temporary, old.st_uid, old.st_gid)
            temporary.chmod(stat.S_IMODE(old.st_mode))
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
