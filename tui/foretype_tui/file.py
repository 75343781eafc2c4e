"""The file being edited: read once, and saved byte for byte."""

import os
import stat
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from foretype.document.prose import is_secret, kind_of
from foretype.errors import Error
from foretype.support.files import write_atomically
from foretype_tui import git_files

if TYPE_CHECKING:
    from foretype.text.sources import Decoded

LARGEST_FILE = 16 * 2**20
_TEMPORARY = {"tmp", ".tmp", "shm"}  # names of folders


class FileError(Error):
    """A file that can't be opened or saved."""


class ChangedOnDisk(FileError):
    """Saving would overwrite something that this app has not seen."""


class NoFolder(FileError):
    """The folder that the file would be saved in does not exist."""


class CannotEncode(FileError):
    """The text holds a character that the file's encoding lacks."""


@dataclass(frozen=True)
class TextFile:
    path: Path
    text: str = ""
    encoding: str = "utf-8"
    data: bytes | None = None  # as last read or written; None while there is no file
    guessed: str | None = None  # what to tell the user, if the encoding is only a guess
    opened: "Decoded | None" = None  # knows how the unedited text was stored

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> Self:
        """A missing file is empty, and is created by the first save."""
        from foretype.text.sources import decode

        path = path.absolute()
        encoding = encoding or git_files.expected_encoding(path)
        try:
            data = _read(path)
            if not (data or encoding):
                return cls(path, data=data)
            decoded = decode(data or b"", encoding)
        except (Error, OSError) as error:
            raise FileError(f"Can't open {path}: {_reason(error)}") from error
        guessed = decoded.guessed and f"{path.name}: {decoded.guessed}"
        return cls(path, decoded.text, decoded.encoding, data, guessed, decoded)

    def save(self, text: str, *, overwrite: bool = False, make_folder: bool = False) -> Self:
        """Write `text`, and return the file as it now is."""
        try:
            data = self.opened.encode(text) if self.opened else text.encode(self.encoding)
        except UnicodeEncodeError as error:
            lacked = error.object[error.start]
            message = f"{self.path.name} is {self.encoding}, which has no “{lacked}”."
            raise CannotEncode(message) from error
        folder = Path(os.path.realpath(self.path)).parent
        if not (make_folder or os.path.lexists(folder)):
            raise NoFolder(f"There is no folder {folder} to save {self.path.name} in.")
        try:
            if make_folder:
                folder.mkdir(parents=True, exist_ok=True)
            found = _read(self.path)
            # A rename would replace even a file that its owner has made read-only.
            if found is not None and not os.access(self.path, os.W_OK):
                raise FileError("it is read-only.")
            if overwrite or found in (None, self.data, data):
                write_atomically(self.path, [data])
                return replace(self, text=text, data=data)
        except (Error, OSError, ValueError) as error:
            raise FileError(f"Can't save {self.path}: {_reason(error)}") from error
        change = "already exists" if self.data is None else "was changed by another program"
        raise ChangedOnDisk(f"{self.path.name} {change}.")

    def as_utf8(self) -> Self:
        opened = self.opened and replace(self.opened, encoding="utf-8", bom=b"", data=b"")
        return replace(self, encoding="utf-8", guessed=None, opened=opened)

    def renamed(self, path: Path) -> Self:
        path = path.absolute()
        return self if path == self.path else replace(self, path=path, data=None)


def holds_secrets(path: Path) -> bool:
    """Whether a tool such as pass, sops or ansible-vault has decrypted this file for an editor.

    Those that `is_secret` doesn't know by name all use a temporary file that only its owner can
    read. So do mail clients and git's kin, whose files are named as the prose that they are.
    """
    named = os.environ.get("TMPDIR") or "/tmp"
    temporary = _TEMPORARY & set(path.parts) or path.is_relative_to(named)
    if temporary and os.path.isfile(path) and kind_of(path) in (None, "text"):  # noqa: PTH113
        return is_secret(path) or not path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH)
    return is_secret(path)


def _read(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise FileError("it is not a file. Name a text file.")
    if path.stat().st_size > LARGEST_FILE:
        raise FileError(f"it is over {LARGEST_FILE >> 20} MB. Use an editor made for large files.")
    return path.read_bytes()


def _reason(error: Exception) -> str:
    return f"{error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)
