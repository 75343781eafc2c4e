"""The text under the editor. Textual's own document rewrites line ends and form feeds."""

from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Literal, overload

from rich.cells import cell_len
from textual.geometry import Size
from textual.widgets.text_area import DocumentBase, EditResult, Location, WrappedDocument

from foretype_tui.display import visible
from foretype_tui.write.marks import LINE_ENDS, OTHER, Marked


class MarkedDocument(DocumentBase):
    """`text` is what the user wrote; `lines`, which Textual measures, are safe to show."""

    def __init__(self, text: Marked) -> None:
        self._text = str(text)
        self.marks = text.marks
        self.version = 0
        self._lines = _shown(text).split("\n")
        self._starts: list[int] | None = None

    @property
    def text(self) -> str:
        return self._text

    @property
    def marked(self) -> Marked:
        return Marked(self._text, self.marks)

    @property
    def lines(self) -> list[str]:
        return self._lines

    @property
    def newline(self) -> Literal["\n"]:
        return "\n"

    @property
    def line_count(self) -> int:
        return len(self._lines)

    @property
    def start(self) -> Location:
        return (0, 0)

    @property
    def end(self) -> Location:
        return (len(self._lines) - 1, len(self._lines[-1]))

    def offset(self, location: Location) -> int:
        row, column = min(location, self.end)
        return self._line_starts()[row] + min(column, len(self._lines[row]))

    def location(self, offset: int) -> Location:
        starts = self._line_starts()
        row = bisect_right(starts, offset) - 1
        return (row, offset - starts[row])

    def _line_starts(self) -> list[int]:
        if self._starts is None:
            self._starts = [0, *accumulate([len(line) + 1 for line in self._lines[:-1]])]
        return self._starts

    def mark(self, text: str, mark: str, offset: int) -> Marked:
        """Ready `text` for insertion: its lines end as the line at `offset` does."""
        nearest = self._text.find("\n", offset)
        nearest = self._text.rfind("\n") if nearest < 0 else nearest
        return Marked.of(text, mark, "\n" if nearest < 0 else LINE_ENDS[self.marks[nearest]])

    def replace_range(self, start: Location, end: Location, text: str) -> EditResult:
        first, last = sorted((self.offset(start), self.offset(end)))
        (top, left), (bottom, right) = self.location(first), self.location(last)
        new = text if isinstance(text, Marked) else self.mark(text, OTHER, first)
        replaced = Marked(self._text[first:last], self.marks[first:last])
        self._text = self._text[:first] + new + self._text[last:]
        self.marks = self.marks[:first] + new.marks + self.marks[last:]
        lines = (self._lines[top][:left] + _shown(new)).split("\n")
        new_end = (top + len(lines) - 1, len(lines[-1]))
        lines[-1] += self._lines[bottom][right:]
        self._lines[top : bottom + 1] = lines
        self._starts = None
        self.version += 1
        return EditResult(new_end, replaced)

    def get_text_range(self, start: Location, end: Location) -> str:
        first, last = sorted((self.offset(start), self.offset(end)))
        return self._text[first:last]

    def get_line(self, index: int) -> str:
        return self._lines[index]

    def get_size(self, indent_width: int) -> Size:
        width = max(cell_len(line.expandtabs(indent_width)) for line in self._lines)
        return Size(width, len(self._lines))

    @overload
    def __getitem__(self, line_index: int) -> str: ...
    @overload
    def __getitem__(self, line_index: slice) -> list[str]: ...
    def __getitem__(self, line_index: int | slice) -> str | list[str]:
        return self._lines[line_index]


class Wrapping(WrappedDocument):
    def get_sections(self, line_index: int) -> list[str]:
        """Plain slices: the base class builds a rich text for each row, at every cursor move."""
        line = self.document[line_index]
        cuts = [0, *self.get_offsets(line_index), len(line)]
        return [line[start:end] for start, end in pairwise(cuts)]


def _shown(text: str) -> str:
    return str(visible(text, multiline=True))
