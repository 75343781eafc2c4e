"""How large a file may be, and how far an archive may expand."""

from typing import IO

from foretype_corpora.errors import TooLargeError

MAX_BYTES = 2_000_000_000
# Prose shrinks about 4 times and logs about 30. Small archives may expand to the floor regardless.
MAX_EXPANSION = 200
EXPANSION_FLOOR = 50_000_000
MAX_RECORD_BYTES = 100_000_000
MAX_NESTING = 4
MAX_MAIL_NESTING = 100
MAX_MARKDOWN_NESTING = 100  # a quotation counts once, and a list twice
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
