"""Dropping the header and the licence that Project Gutenberg puts around a book."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")
_END = re.compile(
    r"(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|\nEnd of (?:the |this )?Project Gutenberg)"
)
_HEADER_LENGTH = 20_000


def without_boilerplate(parts: Iterable[str]) -> Iterator[str]:
    """Keep what lies between each book's markers. Text that opens with no header stays whole."""
    parts = iter(parts)
    first = next(parts, "")
    if not _START.search(first, 0, _HEADER_LENGTH):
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
