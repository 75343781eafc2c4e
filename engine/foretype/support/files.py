"""Writes a file whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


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


if sys.platform != "win32":
    import fcntl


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


def remove_abandoned(folder: Path, pattern: str = ".*.foretype-????????.tmp") -> None:
    """Deletes the half-written files of runs that were killed."""
    for path in folder.glob(pattern):
        with suppress(OSError):  # it is in use, already gone, or another user's
            if sys.platform == "win32":
                path.unlink()
            elif path.is_file():
                with path.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    path.unlink()


def take_lock(path: Path) -> BinaryIO | None:
    """A file that is locked until it is closed or the program ends, or None if it is held."""
    if sys.platform == "win32":
        try:
            path.unlink(missing_ok=True)
            return path.open("xb")
        except (PermissionError, FileExistsError):  # an open file can't be deleted there
            return None
    lock = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        return None
    except OSError:
        pass  # the file system has no locks, which is no reason to keep no draft
    return lock


def any_private(sources: Iterable[str | os.PathLike[str]]) -> bool:
    """Whether some user is barred from one of these files or folders, or from a file inside.

    `-` is standard input. A pipe says nothing about its text, nor does a name that is no path.
    """
    return any(_is_private(0 if source == "-" else Path(source)) for source in sources)


def _is_private(source: Path | int, *, outermost: bool = True) -> bool:
    try:
        mode = os.stat(source).st_mode  # noqa: PTH116 (it may be a descriptor)
    except OSError:  # what can't be reached is not read either
        return False
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        return False
    if isinstance(source, Path) and (outermost or source.is_symlink()) and _is_shut_in(source):
        return True
    if isinstance(source, Path) and stat.S_ISDIR(mode):
        inside = (
            path
            for path in source.iterdir()
            if not path.name.startswith(".") and not (path.is_symlink() and path.is_dir())
        )
        return mode & 0o055 != 0o055 or any(_is_private(path, outermost=False) for path in inside)
    return mode & 0o044 != 0o044


def _is_shut_in(path: Path) -> bool:
    """Whether some user may not enter one of the folders above it."""
    return any(folder.stat().st_mode & 0o011 != 0o011 for folder in path.resolve().parents)


def copy_metadata(old: Path, new: Path, mode: int) -> bool:
    """Gives `new` the owner, ACL and extended attributes of `old`. Says whether all were kept."""
    try:
        if hasattr(os, "chown"):
            status = old.stat()
            os.chown(new, status.st_uid, status.st_gid)
        wanted, present = _attributes(old), _attributes(new)
        for name in present.keys() - wanted.keys():  # such as the folder's default ACL
            os.removexattr(new, name)
        for name, value in wanted.items() - present.items():
            os.setxattr(new, name, value)
        # Last, because without its ACL the group bits, which are the ACL's mask, would grant more.
        new.chmod(mode)
    except OSError:
        return False
    return hasattr(os, "listxattr")  # Python reaches ACLs and attributes only on Linux


def _attributes(path: Path) -> dict[str, bytes]:
    if not hasattr(os, "listxattr"):
        return {}
    try:
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    except OSError as error:
        if error.errno == errno.ENOTSUP:
            return {}
        raise
