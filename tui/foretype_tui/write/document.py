"""The text under the editor. Textual's own document rewrites line ends and form feeds."""

from itertools import pairwise
from typing import Literal, overload

from rich.cells import cell_len
from textual.geometry import Size
from textual.widgets.text_area import DocumentBase, EditResult, Location, WrappedDocument

from foretype.document.document import Document
from foretype.document.marks import Marked
from foretype_tui.display import visible


class ShownDocument(DocumentBase):
    """`source` has what the user wrote; `lines`, which Textual measures, are safe to show."""

    def __init__(self, source: Document) -> None:
        self.source = source
        self._lines = _shown(source.text).split("\n")

    @property
    def text(self) -> str:
        return self.source.text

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
        return self.source.offset(*location)

    def replace_range(self, start: Location, end: Location, text: str) -> EditResult:
        source = self.source
        first, last = sorted((self.offset(start), self.offset(end)))
        top, bottom = source.location(first)[0], source.location(last)[0]
        replaced = Marked(self.text[first:last], source.marks[first:last])
        new = source.mark(text, first)
        source.replace(first, last, new)
        new_end = source.location(first + len(new))
        self._lines[top : bottom + 1] = map(_shown, map(source.line, range(top, new_end[0] + 1)))
        return EditResult(new_end, replaced)

    def get_text_range(self, start: Location, end: Location) -> str:
        first, last = sorted((self.offset(start), self.offset(end)))
        return self.text[first:last]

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
