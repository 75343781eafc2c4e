"""Plain text, a part at a time, so that a file of any size needs little memory."""

import io
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from foretype_corpora.formats.gutenberg import without_boilerplate
from foretype_corpora.formats.item import Item, as_text

PART_BYTES = 2_000_000
_NEAR = 100_000
_WIDE_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)  # the first also starts UTF-32-LE's


def read(item: Item) -> Iterator[str]:
    return without_boilerplate(parts(item))


def parts(item: Item) -> Iterator[str]:
    """The whole text in order, cut only at line ends."""
    stream = item.stream
    block = stream.read(PART_BYTES)
    if block.startswith(_WIDE_MARKS) or (item.encoding and b"\0" in block):
        # UTF-16 and UTF-32 can't be cut at a byte.
        stream = io.BytesIO(item.decode(block + stream.read()).readable.encode())
        block, item = stream.read(PART_BYTES), replace(item, encoding="utf-8")
    settled, line = None, 1
    for part in _cut(block, stream):
        decoded = item.decode(part, settled, line)
        if decoded.bom or not decoded.text.isascii():
            settled = decoded.encoding  # a file has one, and its later parts may say less
        if decoded.damaged:
            item = replace(item, report=lambda note: None)  # the first such line is enough
        text = as_text(decoded)
        line += text.count("\n")
        yield text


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
