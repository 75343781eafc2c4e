"""Plain text, a part at a time, so that a file of any size needs little memory."""

import io
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from typing import IO

from foretype_corpora.decoding import decode
from foretype_corpora.formats.gutenberg import without_boilerplate
from foretype_corpora.formats.item import Item, as_text

PART_BYTES = 2_000_000
_NEAR = 100_000


def read(item: Item) -> Iterator[str]:
    return without_boilerplate(parts(item))


def parts(item: Item) -> Iterator[str]:
    """The whole text in order, cut only at line ends."""
    stream, encoding = item.stream, item.encoding
    block = stream.read(PART_BYTES)
    if block.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or (encoding and b"\0" in block):
        # UTF-16 can't be cut at a byte.
        stream = io.BytesIO(decode(block + stream.read(), encoding).text.encode())
        block, encoding = stream.read(PART_BYTES), "utf-8"
    for part in _cut(block, stream):
        if encoding is None and not part.isascii():
            encoding = decode(part).encoding  # a file has one, and its later parts may say less
        yield as_text(part, encoding or "ascii")


def _cut(block: bytes, stream: IO[bytes]) -> Iterator[bytes]:
    pending: list[bytes | memoryview] = []
    while following := stream.read(PART_BYTES):
        if end := _last_break(block):
            yield b"".join([*pending, memoryview(block)[:end]])
            pending.clear()
        pending.append(block[end:])
        block = following
    yield b"".join([*pending, block])


def _last_break(block: bytes) -> int:
    for blank_line in (b"\n\n", b"\n\r\n", b"\r\r"):
        if (at := block.rfind(blank_line, -_NEAR, -1)) >= 0:
            return at + len(blank_line)
    # A carriage return in the last byte may be half of a line end.
    return block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
