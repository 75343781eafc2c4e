"""Who may read a file, and how that is carried over to another."""

import errno
import os
import stat
from collections.abc import Iterable
from pathlib import Path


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
