"""Plain text without Project Gutenberg's licence, a part at a time, so as to need little memory."""

import re
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from foretype_corpora.corpus import Text
from foretype_corpora.decoding import byte_order_mark, decode, shows_utf8
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import Item, as_text, check_size, unpacking

Limit = Callable[[int], None]

PART_BYTES = 2_000_000
_NEAR = 100_000
_MAY_BE_STAMPED = re.compile(r"\s*+.{0,20}\d\W.{0,2}\d")  # spares other text an import
_DISCORD_TEXT = re.compile(r"={20,}\nGuild: .*\nChannel: ")


def read(item: Item) -> Iterator[Text]:
    texts = parts(item)
    first = next(texts)
    if _DISCORD_TEXT.match(first):
        raise CorpusError("Foretype can't read a Discord export in text. Export it again as JSON.")
    if _MAY_BE_STAMPED.match(first):
        from foretype_corpora.formats import whatsapp

        if whatsapp.is_chat(first, item):
            return whatsapp.messages(chain([first], texts))
    return without_boilerplate(chain([first], texts))


def parts(item: Item) -> Iterator[str]:
    """The whole text in order, cut only at line ends."""
    _, codec = byte_order_mark(item.stream.read(4), item.options.encoding)
    item.stream.seek(0)
    return (part.text for part in stored_parts(item, codec, PART_BYTES, check_size))


class FilePart(NamedTuple):
    data: bytes
    text: str
    first_line: int


def stored_parts(item: Item, codec: str | None, size: int, limit: Limit) -> Iterator[FilePart]:
    """The rest of a file in one or more parts of about `size` bytes. `limit` checks long lines."""
    line, damaged = 1, False  # the first damaged line is enough to report
    named = codec
    for data in _cut(item.stream, wide_codec(codec) or "latin-1", size, limit):
        if not named and codec not in (None, "utf-8") and shows_utf8(data):
            codec = "utf-8"  # the guess came of a damaged byte amid ASCII
        decoded = decode(data, codec, first_line=line)
        if not damaged and (note := decoded.guessed or decoded.damaged):
            item.note(note, doubts_encoding=True)
        if not decoded.text.isascii():
            codec = decoded.encoding  # a file has one, and its later parts may say less
        yield (part := FilePart(data, as_text(decoded), line))
        line, damaged = line + part.text.count("\n"), damaged or bool(decoded.damaged)


def wide_codec(codec: str | None) -> str | None:
    """The codec if it is UTF-16 or UTF-32, which have line ends' bytes inside other characters."""
    return codec if codec and codec.startswith(("utf-16", "utf-32")) else None


def _cut(stream: IO[bytes], codec: str, size: int, limit: Limit) -> Iterator[bytes]:
    decoder, rest = getincrementaldecoder(codec)("surrogatepass"), ""
    with unpacking("It is damaged or cut short."):
        while len(block := stream.read(wanted := max(size, len(rest)))) == wanted:
            text = rest + decoder.decode(block)
            end = _last_break(text)
            rest = text[end:]
            limit(len(rest))
            if end:
                yield text[:end].encode(codec, "surrogatepass")
        yield rest.encode(codec, "surrogatepass") + decoder.getstate()[0] + block


def _last_break(text: str) -> int:
    """The end of a blank line near the end of the text, or else of the last line."""
    # A carriage return in the last place may be half of a line end.
    line_end, end = ("\n", len(text)) if "\n" in text else ("\r", len(text) - 1)
    for blank_line in (line_end * 2, "\n\r\n"):
        if (at := text.rfind(blank_line, -_NEAR, end)) >= 0:
            return at + len(blank_line)
    return text.rfind(line_end, 0, end) + 1


_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*"
    r'|\*END[* ]+THE SMALL PRINT!.*|\["Small Print" V\..*'  # as the header ended in the 1990s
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
    start = _START.search(first, 0, _HEADER_LENGTH)
    # Small print that follows the end of a short book is no header.
    if not start or _END.search(first, 0, start.start()):
        yield first
        yield from parts
        return
    inside = False
    for part in chain([first], parts):
        position = 0
        while marker := (_END if inside else _START).search(part, position):
            if inside:
                yield part[position : marker.start()]
            position, inside = marker.end(), not inside
        if inside:
            yield part[position:]
