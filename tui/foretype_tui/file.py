"""The file being edited: read once, and saved byte for byte."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import foretype
from foretype.errors import Error
from foretype_tui import git_files

LARGEST_FILE = 16 * 2**20


class FileError(Error):
    """A file that can't be opened or saved."""


class ChangedOnDisk(FileError):
    """Saving would overwrite something that this app has not seen."""


class CannotEncode(FileError):
    """The text holds a character that the file's encoding lacks."""


@dataclass(frozen=True)
class TextFile:
    path: Path
    text: str = ""
    encoding: str = "utf-8"
    data: bytes | None = None  # as last read or written; None while there is no file
    guessed: str | None = None  # what to tell the user, if the encoding is only a guess
    opened: "foretype.Decoded | None" = None  # knows how the unedited text was stored

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> Self:
        """A missing file is empty, and is created by the first save."""
        path = path.absolute()
        encoding = encoding or git_files.expected_encoding(path)
        try:
            data = _read(path)
            if not (data or encoding):
                return cls(path, data=data)
            decoded = foretype.decode(data or b"", encoding)
        except (Error, OSError) as error:
            raise FileError(f"Can't open {path}: {_reason(error)}") from error
        guessed = decoded.guessed and f"{path.name}: {decoded.guessed}"
        return cls(path, decoded.text, decoded.encoding, data, guessed, decoded)

    def save(self, text: str, *, overwrite: bool = False) -> Self:
        """Write `text`, and return the file as it now is."""
        try:
            data = self.opened.encode(text) if self.opened else text.encode(self.encoding)
        except UnicodeEncodeError as error:
            lacked = error.object[error.start]
            message = f"{self.path.name} is {self.encoding}, which has no “{lacked}”."
            raise CannotEncode(message) from error
        try:
            found = _read(self.path)
            # A rename would replace even a file that its owner has made read-only.
            if found is not None and not os.access(self.path, os.W_OK):
                raise FileError("it is read-only.")
            if overwrite or found in (None, self.data, data):
                foretype.write_atomically(self.path, [data])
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
