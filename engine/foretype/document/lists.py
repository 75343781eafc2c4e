"""What Enter, Tab and Shift+Tab do in Markdown's lists and quotations, and in indented text."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple, Self

from foretype.document.accepting import LINE_OPENING, Replacement
from foretype.document.document import Document

_RULE = re.compile(r"\s*([-*])(\s+\1){2,}\s*")  # * * *
_LONGEST_LIST = 200  # lines that are searched for an item's parent


class Opening(NamedTuple):
    """What stands before a line's words: `> `, then `  `, then `1. `, then `[x] `."""

    quote: str
    indent: str
    marker: str
    checkbox: str

    @classmethod
    def of(cls, line: str) -> Self:
        match = LINE_OPENING.match(line)
        assert match  # every part is optional
        quote, indent, marker, checkbox = match.groups("")
        return cls(quote, indent, *(("", "") if _RULE.fullmatch(line) else (marker, checkbox)))

    @property
    def text(self) -> str:
        return "".join(self)

    @property
    def hanging(self) -> str:
        """The opening of a later line of the same item."""
        return self.quote + self.indent + " " * len(self.marker)

    def following(self) -> Self:
        marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), self.marker)
        return self._replace(marker=marker, checkbox=self.checkbox and "[ ] ")


def new_line(document: Document, cursor: int) -> Replacement:
    """Opens the next line as this one opens. On an empty item, it ends the list instead."""
    row, column = document.location(cursor)
    line = document.line(row)
    opening, kind = Opening.of(line), document.kind
    if kind is None or column < len(opening.text):
        return Replacement(cursor, cursor, "\n")
    if kind == "mail" and opening.quote:  # a reply follows, unless the quotation is being split
        return Replacement(cursor, cursor, "\n" + (opening.quote if line[column:].strip() else ""))
    if opening.text and not document.is_prose(cursor - column + 1):  # in a block of code
        return Replacement(cursor, cursor, "\n" if opening.quote else "\n" + opening.indent)
    if line and line == opening.text:
        ended = opening.quote.rstrip() + "\n" + opening.quote if opening.marker else "\n"
        moved = opening.indent and shifted(document, cursor, outwards=True)
        return moved or Replacement(cursor - column, cursor, ended)
    if opening.indent and not opening.marker:
        item = next((each for each in _above(document, row) if each.text != opening.text), opening)
        opening = item if item.hanging == opening.text else opening
    spaces = len(line[column:]) - len(line[column:].lstrip(" ")) if opening.text else 0
    return Replacement(cursor, cursor + spaces, "\n" + opening.following().text)


def shifted(document: Document, cursor: int, *, outwards: bool) -> Replacement | None:
    """Moves an item a level in or out. None unless the cursor is straight after its marker."""
    row, column = document.location(cursor)
    opening = Opening.of(document.line(row))
    if not opening.marker or column != len(opening.text):
        return None
    items = [each for each in _above(document, row) if each.marker]
    depth = len(opening.indent)
    if outwards:
        parent = next((each for each in items if len(each.indent) < depth), None)
        moved = parent.following() if parent else opening._replace(indent="")
    elif deeper := list(takewhile(lambda each: len(each.indent) > depth, items)):
        moved = min(deeper, key=lambda each: len(each.indent)).following()
    else:
        step = "\t" if "\t" in opening.indent else " " * len((items or [opening])[0].marker)
        moved = opening._replace(
            indent=opening.indent + step, marker=re.sub(r"\d+", "1", opening.marker)
        )
    return Replacement(cursor - column, cursor, moved._replace(checkbox=opening.checkbox).text)


def repeated_marker(document: Document, cursor: int) -> Replacement | None:
    """For a space: habit types a marker that Enter has already written, and one is enough."""
    row, column = document.location(cursor)
    typed = document.line(row)[:column] + " "
    opening = Opening.of(typed)
    if opening.marker and typed == opening.text + opening.marker:
        return Replacement(cursor + 1 - len(opening.marker), cursor, "")
    return None


def _above(document: Document, row: int) -> Iterator[Opening]:
    """The openings of the lines above, the nearest first, as far as the list may go."""
    for line in map(document.line, range(row - 1, max(row - _LONGEST_LIST, -1), -1)):
        opening = Opening.of(line)
        if line and not opening.text:
            return
        yield opening
