"""The text under the editor, and how it becomes styled rows of the screen."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rich.cells import chop_cells
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset
from textual.strip import Strip
from textual.widgets import text_area as area
from textual.widgets.text_area import EditResult, Location, WrappedDocument

from foretype.document.document import Document
from foretype.document.marks import Marked
from foretype_tui.display import visible

StyledSpan = tuple[int, int, Style]
CURSOR = Style(reverse=True, dim=False)


class ShownDocument(area.Document):
    """`source` has what the user wrote; `lines`, which Textual measures, are safe to show.

    Textual's own document would rewrite line ends and form feeds.
    """

    def __init__(self, source: Document) -> None:
        super().__init__("")
        self.source = source
        self.lines[:] = _shown(source.text).split("\n")

    @property
    def text(self) -> str:
        return self.source.text

    def offset(self, location: Location) -> int:
        return self.source.offset(*location)

    def replace_range(self, start: Location, end: Location, text: str) -> EditResult:
        source = self.source
        first, last = sorted((self.offset(start), self.offset(end)))
        top, bottom = source.location(first)[0], source.location(last)[0]
        replaced = Marked(self.text[first:last], source.marks[first:last])
        new = source.mark(text, first)
        source.replace(first, last, new)
        new_end = source.location(first + len(new))
        self.lines[top : bottom + 1] = map(_shown, map(source.line, range(top, new_end[0] + 1)))
        return EditResult(new_end, replaced)

    def get_text_range(self, start: Location, end: Location) -> str:
        first, last = sorted((self.offset(start), self.offset(end)))
        return self.text[first:last]


class Wrapping(WrappedDocument):
    def get_sections(self, line_index: int) -> list[str]:
        """Plain slices: the base class builds a rich text for each row, at every cursor move."""
        line = self.document[line_index]
        cuts = [0, *self.get_offsets(line_index), len(line)]
        return [line[start:end] for start, end in pairwise(cuts)]


def _shown(text: str) -> str:
    return str(visible(text, multiline=True))


class Row(NamedTuple):
    text: str
    start: int  # in the document
    ends_line: bool
    tab_widths: tuple[int, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Drawn(NamedTuple):
    """A row with its styles, which ghost text may lengthen."""

    text: str = ""
    tab_widths: tuple[int, ...] = ()
    spans: tuple[StyledSpan, ...] = ()

    def followed_by(self, other: "Drawn") -> "Drawn":
        at = len(self.text)
        spans = [(a, min(b, at), style) for a, b, style in self.spans]
        spans += [(max(a, 0) + at, b + at, style) for a, b, style in other.spans]
        return Drawn(self.text + other.text, self.tab_widths + other.tab_widths, tuple(spans))

    def split(self, at: int) -> tuple["Drawn", "Drawn"]:
        tabs = self.text.count("\t", 0, at)
        later = tuple((a - at, b - at, style) for a, b, style in self.spans if b > at)
        return (
            Drawn(self.text[:at], self.tab_widths[:tabs], self.spans),
            Drawn(self.text[at:], self.tab_widths[tabs:], later),
        )

    def cut(self, width: int) -> tuple["Drawn", "Drawn"]:
        """What fits in a row, and the rest. The cursor's cell stays in its row."""
        line, line_end, _ = self.text.partition("\n")
        at = len(chop_cells(line, max(width - sum(self.tab_widths), 2))[0]) if line else 0
        if at == len(line):
            head, rest = self.split(at + len(line_end))
            return head._replace(text=head.text.replace("\n", " ")), rest
        cursor = max((a for a, _, style in self.spans if style is CURSOR), default=0)
        return self.split(line.rfind(" ", max(cursor, 0), at) + 1 or at)


def rows_from(top: int, document: ShownDocument, wrapping: WrappedDocument) -> Iterator[Row]:
    """The screen's rows, from the `top`th down."""
    first_line, column = wrapping.offset_to_location(Offset(0, top))
    first_section = bisect_right(wrapping.get_offsets(first_line), column)
    for index in range(first_line, document.line_count):
        line, offset = document[index], document.offset((index, 0))
        cuts = [0, *wrapping.get_offsets(index), len(line)]
        tabs = line.count("\t", 0, cuts[first_section])
        for section in range(first_section, len(cuts) - 1):
            text = line[cuts[section] : cuts[section + 1]]
            widths = wrapping.get_tab_widths(index)[tabs : tabs + text.count("\t")]
            tabs += len(widths)
            yield Row(text, offset + cuts[section], section == len(cuts) - 2, tuple(widths))
        first_section = 0


def letter_edges(text: str) -> list[int]:
    """Where each letter starts, and the end. A letter holds its accents; an emoji, its joiners."""
    if text.isascii():
        return list(range(len(text) + 1))
    import regex

    return [0, *accumulate(map(len, regex.findall(r"\X", text)))]


@lru_cache(maxsize=512)
def styled(
    text: str, tab_widths: tuple[int, ...], spans: tuple[StyledSpan, ...], base: Style, width: int
) -> Strip:
    """Later spans lie over earlier ones. No span splits a letter."""
    edges = letter_edges(text)
    styles = [base] * (len(edges) - 1)
    for start, end, style in spans:
        for index in range(bisect_left(edges, start), min(bisect_left(edges, end), len(styles))):
            styles[index] += style
    tabs = iter(tab_widths)
    segments, position = [], 0
    for style, run in groupby(styles):
        stop = position + len(list(run))
        first, *rest = text[edges[position] : edges[stop]].split("\t")
        shown = first + "".join(" " * next(tabs, 1) + part for part in rest)
        segments.append(Segment(shown, style))
        position = stop
    return Strip(segments).adjust_cell_length(width, base)
