"""Plain text, a part at a time, so that a file of any size needs little memory."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from foretype_corpora.authors import Text
from foretype_corpora.corpus import Report
from foretype_corpora.decoding import decode
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.gutenberg import without_boilerplate
from foretype_corpora.formats.item import Item, as_text

PART_BYTES = 2_000_000
_NEAR = 100_000
_MAY_BE_STAMPED = re.compile(
    r"\s*+.{0,20}\d\W.{0,2}\d"
)  # spares other text the chat reader's import
_DISCORD_TEXT = re.compile(r"={20,}\nGuild: .*\nChannel: ")
_WIDE_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)  # the first also starts UTF-32-LE's


def read(item: Item) -> Iterator[Text]:
    texts = parts(item)
    first = next(texts)
    if _DISCORD_TEXT.match(first):
        raise CorpusError("Foretype can't read a Discord export in text. Export it again as JSON.")
    if _MAY_BE_STAMPED.match(first):
        from foretype_corpora.formats.chats import whatsapp

        if whatsapp.is_chat(first, item.name):
            return whatsapp.messages(chain([first], texts))
    return without_boilerplate(chain([first], texts))


def parts(item: Item) -> Iterator[str]:
    """The whole text in order, cut only at line ends."""
    stream = item.stream
    block = stream.read(PART_BYTES)
    if block.startswith(_WIDE_MARKS) or (item.encoding and b"\0" in block):
        # UTF-16 and UTF-32 can't be cut at a byte.
        stream = io.BytesIO(item.decode(block + stream.read()).readable.encode())
        block, item = stream.read(PART_BYTES), replace(item, encoding="utf-8")
    yield from map(PartDecoder(item.encoding, item.note).text, _cut(block, stream))


class PartDecoder:
    """Decodes the parts of one file in order."""

    def __init__(self, encoding: str | None, report: Report) -> None:
        self.line = 1
        self._encoding = encoding
        self._report: Report | None = report

    def text(self, part: bytes) -> str:
        decoded = decode(part, self._encoding, first_line=self.line)
        if self._report and (note := decoded.guessed or decoded.damaged):
            self._report(note)
        if decoded.bom or not decoded.text.isascii():
            self._encoding = decoded.encoding  # a file has one, and its later parts may say less
        if decoded.damaged:
            self._report = None  # the first such line is enough
        text = as_text(decoded)
        self.line += text.count("\n")
        return text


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
