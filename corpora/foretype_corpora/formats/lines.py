"""Reading a stream once, in lines that keep their bytes beside their text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from foretype_corpora.corpus import Report
from foretype_corpora.decoding import byte_order_mark
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.archives import unpacking
from foretype_corpora.formats.limits import check_record_size
from foretype_corpora.formats.plain import PartDecoder

BATCH_BYTES = 1_000_000


@dataclass(frozen=True)
class Lines:
    first_line: int
    raw: list[bytes]
    texts: list[str]
    """Without their line ends."""


class _Resumed(io.RawIOBase):
    """A stream with its first bytes put back, which a pipe can't do by seeking."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def peeked(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    head = stream.read(16)
    return head, io.BufferedReader(_Resumed(head, stream))


def read_lines(
    stream: IO[bytes], encoding: str | None, report: Report
) -> tuple[bytes, Iterator[Lines]]:
    """The byte-order mark, and the lines that follow it."""
    with unpacking():
        head, stream = peeked(stream)
        mark, codec = byte_order_mark(head, encoding)
        stream.read(len(mark))
    return mark, _lines(stream, codec, report)


def _lines(stream: IO[bytes], codec: str | None, report: Report) -> Iterator[Lines]:
    decoder = PartDecoder(codec, report)
    wide = codec if codec and codec.startswith(("utf-16", "utf-32")) else None
    for raw in _split_wide(stream, wide) if wide else _split(stream):
        first_line = decoder.line
        texts = decoder.text(b"".join(raw)).split("\n")
        if len(texts) not in (len(raw), len(raw) + 1):
            raise CorpusError("Its encoding hides its line ends. Save it as UTF-8.")
        yield Lines(first_line, raw, texts[: len(raw)])


def _split(stream: IO[bytes]) -> Iterator[list[bytes]]:
    rest = b""
    with unpacking():
        while block := stream.read(max(BATCH_BYTES, len(rest))):
            # The last line may go on, even if it ends in a carriage return.
            *lines, rest = (rest + block).splitlines(keepends=True)
            check_record_size(len(rest))
            if lines:
                yield lines
    if rest:
        yield [rest]


def _split_wide(stream: IO[bytes], codec: str) -> Iterator[list[bytes]]:
    """UTF-16 and UTF-32 have line ends' bytes inside other characters."""
    with unpacking(f"It is cut short, or not valid {codec}."):
        text = io.TextIOWrapper(stream, codec, "surrogatepass", newline="")
        while lines := text.readlines(BATCH_BYTES):
            yield [line.encode(codec, "surrogatepass") for line in lines]
