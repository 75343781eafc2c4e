"""Plain text without Project Gutenberg's licence, a part at a time, so as to need little memory."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from foretype_corpora.authors import Text
from foretype_corpora.decoding import decode
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import Item, as_text

PART_BYTES = 2_000_000
_NEAR = 100_000
_MAY_BE_STAMPED = re.compile(r"\s*+.{0,20}\d\W.{0,2}\d")  # spares other text an import
_DISCORD_TEXT = re.compile(r"={20,}\nGuild: .*\nChannel: ")
_WIDE_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)  # the first also starts UTF-32-LE's


def read(item: Item) -> Iterator[Text]:
    texts = parts(item)
    first = next(texts)
    if _DISCORD_TEXT.match(first):
        raise CorpusError("Foretype can't read a Discord export in text. Export it again as JSON.")
    if _MAY_BE_STAMPED.match(first):
        from foretype_corpora.formats import whatsapp

        if whatsapp.is_chat(first, item.name):
            return whatsapp.messages(chain([first], texts))
    return without_boilerplate(chain([first], texts))


def parts(item: Item) -> Iterator[str]:
    """The whole text in order, cut only at line ends."""
    stream, encoding = item.stream, item.options.encoding
    block = stream.read(PART_BYTES)
    if block.startswith(_WIDE_MARKS) or (encoding and b"\0" in block):
        # UTF-16 and UTF-32 can't be cut at a byte.
        stream = io.BytesIO(item.decode(block + stream.read()).readable.encode())
        block, encoding = stream.read(PART_BYTES), "utf-8"
    yield from map(PartDecoder(item, encoding).text, _cut(block, stream))


class PartDecoder:
    """Decodes the parts of one file in order."""

    def __init__(self, item: Item, encoding: str | None) -> None:
        self.line = 1
        self._encoding = encoding
        self._item = item
        self._damaged = False  # the first such line is enough to report

    def text(self, part: bytes) -> str:
        decoded = decode(part, self._encoding, first_line=self.line)
        if not self._damaged and (note := decoded.guessed or decoded.damaged):
            self._item.note(note, doubts_encoding=True)
        if decoded.bom or not decoded.text.isascii():
            self._encoding = decoded.encoding  # a file has one, and its later parts may say less
        self._damaged |= bool(decoded.damaged)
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


_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")
# In the 1990s the licence came first, as "small print", and nothing else marked the book's start.
_SMALL_PRINT_END = re.compile(
    r"""^ ?(?:\*END[* ]+THE SMALL PRINT!|\["Small Print" V\.).*""", re.MULTILINE
)
_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|\n[* ]{0,9}(?i:(?:The )?End of (?:the |this )?(?:Project Gutenberg|Etext))"
)
_HEADER_LENGTH = 20_000


def without_boilerplate(parts: Iterable[str]) -> Iterator[str]:
    """Keep what lies between each book's markers. Text that opens with no header stays whole."""
    parts = iter(parts)
    first = next(parts, "")
    if not (start := _start_marker(first[:_HEADER_LENGTH])):
        yield first
        yield from parts
        return
    inside = False
    for part in chain([first], parts):
        position = 0
        while marker := (_END if inside else start).search(part, position):
            if inside:
                yield part[position : marker.start()]
            position, inside = marker.end(), not inside
        if inside:
            yield part[position:]


def _start_marker(head: str) -> re.Pattern[str] | None:
    if "GUTENBERG" not in head and "Gutenberg" not in head:
        return None
    if _START.search(head):
        return _START
    # Small print that follows the end of a short book is no header.
    found = _SMALL_PRINT_END.search(head)
    return _SMALL_PRINT_END if found and not _END.search(head, 0, found.start()) else None
