"""What a reader is given: an open file, the limits on its size, and one error for its damage."""

import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from foretype_corpora.corpus import ReadOptions, unify_line_ends
from foretype_corpora.decoding import Decoded, decode
from foretype_corpora.errors import CorpusError, TooLargeError
from foretype_corpora.progress import Progress

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

MAX_BYTES = 2_000_000_000
# Prose shrinks about 4 times and logs about 30. Small archives may expand to the floor regardless.
MAX_EXPANSION = 200
EXPANSION_FLOOR = 50_000_000
MAX_RECORD_BYTES = 100_000_000
MAX_NESTING = 4
MAX_NOTES = 5  # of one kind, about one source


class Allowance:
    """The bytes that one file on disk may still expand to, shared by the archives inside it."""

    def __init__(self, size: int) -> None:
        check_size(size)
        self._limit = min(MAX_BYTES, max(EXPANSION_FLOOR, MAX_EXPANSION * size))
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._limit:
            raise TooLargeError(
                f"It expands past {self._limit // 10**6:,} MB, the limit for an archive of its "
                "size. If you trust it, unpack it and give the files."
            )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(
            f"Larger than the limit of {MAX_BYTES // 10**6:,} MB. Use a part of it."
        )


def check_record_size(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise TooLargeError(
            f"A line or record runs past the limit of {MAX_RECORD_BYTES // 10**6:,} MB. "
            "Check its line ends and quotes."
        )


def drain(stream: IO[bytes]) -> bytes:
    """All of a pipe, which may be endless."""
    blocks, size = [], 0
    while block := stream.read(1 << 20):
        blocks.append(block)
        size += len(block)
        check_size(size)
    return b"".join(blocks)


@dataclass(frozen=True)
class Item:
    """An open file, on disk or inside an archive, with the user's options."""

    name: str
    stream: IO[bytes]
    options: ReadOptions
    allowance: Allowance
    depth: int = 0
    """How many archives it is inside."""

    def text(self) -> str:
        return self.decode(self.stream.read())

    def decode(self, data: bytes, declared: str | None = None) -> str:
        """Decode some of the file, and tell the user of a guess or of damage."""
        decoded = decode(data, self.options.encoding, declared=declared)
        if note := decoded.guessed or decoded.damaged:
            self.note(note, doubts_encoding=True)
        return as_text(decoded)

    def note(self, note: str, *, doubts_encoding: bool = False, unread: bool = False) -> None:
        named = f"{self.name or 'The unpacked text'}: {note}"
        self.options.report(Progress(named, None, doubts_encoding, unread))


def as_text(decoded: Decoded) -> str:
    text = unify_line_ends(decoded.readable)
    return text.replace("\0", "") if b"\0" in decoded.data else text


DAMAGED = "The archive is damaged, cut short or locked."
# zipfile raises RuntimeError for a password or a compression method that it lacks.
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, zstd.ZstdError),
)


@contextmanager
def unpacking(problem: str = DAMAGED, *also: type[Exception]) -> Iterator[None]:
    """Turn the many errors of a damaged archive into one."""
    errors: tuple[type[Exception], ...] = (*_DAMAGE, *also)
    try:
        yield
    except errors as error:
        raise CorpusError(f"{problem} Get a new copy, or give the text itself.") from error
