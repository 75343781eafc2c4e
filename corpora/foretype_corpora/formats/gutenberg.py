"""Dropping the header and the licence that Project Gutenberg puts around a book."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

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
