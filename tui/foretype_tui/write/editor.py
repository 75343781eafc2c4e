"""The editing widget: Textual's TextArea on a marked document, with tints and ghost text."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import chain, islice
from operator import itemgetter
from typing import ClassVar

from rich.style import Style
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import DocumentNavigator, Edit, EditResult, Location, Selection

from foretype.document.document import Document
from foretype.document.marks import OTHER, TYPED, Marked
from foretype.document.prose import Span
from foretype_tui.widgets.tints import MUTED
from foretype_tui.write.rows import (
    CURSOR,
    Drawn,
    Row,
    ShownDocument,
    StyledSpan,
    Wrapping,
    letter_edges,
    rows_from,
    styled,
)

_GHOST = MUTED + Style(italic=True)
_MATCH = Style(bold=True, underline=True)
_LONGEST_LETTER = 32  # code points


class Editor(TextArea):
    """It draws its own rows: TextArea styles a whole paragraph again for each row of it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+home", "jump(False)", "Start of the text", show=False, id="edit.top"),
        Binding("ctrl+end", "jump(True)", "End of the text", show=False, id="edit.bottom"),
        Binding("ctrl+z", "undo", "Undo", show=False, id="edit.undo"),
        Binding("ctrl+y", "redo", "Redo", show=False, id="edit.redo"),
        Binding("f7", "select_all", "Select all", show=False, id="edit.select-all"),
    ]

    document: ShownDocument
    just_edited = False  # the cursor has not been moved since the last edit
    _run_start = 0
    ghost = ""
    sought = ""  # the last term that was searched for

    def __init__(self, source: Document) -> None:
        super().__init__(max_checkpoints=1000, highlight_cursor_line=False, classes="panel")
        self.set_reactive(TextArea.cursor_blink, False)
        self.source = source
        self.document = ShownDocument(source)
        self.wrapped_document = Wrapping(self.document)
        self.navigator = DocumentNavigator(self.wrapped_document)
        # Gives the styles of a part of the text.
        self.spans: Callable[[int, int], Iterable[StyledSpan]] = lambda start, end: ()
        self._matches: list[Span] = []
        self._strips: list[Strip] = []
        self._blank = Strip([])

    @property
    def cursor(self) -> int:
        return self.document.offset(self.cursor_location)

    @property
    def moment(self) -> tuple[int, int]:
        """Differs after any edit or cursor move."""
        return self.source.version, self.cursor

    @property
    def is_writing(self) -> bool:
        """False while the cursor only moves through a line, when the text should hold still."""
        return self.cursor_at_end_of_line or self.just_edited

    @property
    def typed_from(self) -> int:
        """Where the edits since the last cursor move began."""
        return min(self._run_start, self.cursor) if self.just_edited else self.cursor

    @property
    def selected(self) -> Span:
        start, end = sorted(map(self.document.offset, self.selection))
        return start, end

    def put(self, start: int, end: int, text: str, typed: bool = False) -> None:
        """Replace a part of the text, and leave the cursor after it."""
        new, location = self.source.mark(text, start, typed), self.source.location
        self.replace(new, location(start), location(end), maintain_selection_offset=False)

    def put_aside(self, start: int, end: int, text: str) -> None:
        """Replace a part of the text, and leave the cursor by the letters that it is at."""
        cursor, run_start = self.cursor, self.typed_from
        self.put(start, end, text, typed=True)
        shift = len(text) - (end - start)
        moved = cursor if cursor <= start else max(cursor, end) + shift
        self.move_cursor(self.source.location(moved))
        self._run_start, self.just_edited = (
            (run_start + shift if run_start >= end else run_start),
            True,
        )

    def reveal(self, start: int, end: int) -> None:
        """Select a part of the text. If it is out of view, it comes to the middle."""
        rows, location = self.rows(), self.source.location
        in_view = rows[0].start <= start and end <= rows[-1].end
        self.selection = Selection(location(start), location(end))
        self.scroll_cursor_visible(center=not in_view)

    def go_to_line(self, number: int) -> None:
        self.reveal(*[self.source.offset(max(number - 1, 0), 0)] * 2)

    def highlight(self, matches: list[Span]) -> None:
        """`matches` are in order."""
        self._matches = matches
        self.refresh()

    def paste(self, text: str, place: Span | None = None) -> None:
        self.history.checkpoint()
        self.put(*(place or self.selected), text)
        self.just_edited = False

    def mark_history_learned(self) -> None:
        """Or else undo and redo would bring the same sentences back as new."""
        for edit in chain.from_iterable(self.history.undo_stack):
            if isinstance(edit.text, Marked):
                edit.text.marks = edit.text.marks.replace(TYPED, OTHER)

    def edit(self, edit: Edit) -> EditResult:
        self._run_start = min(self.typed_from, self.document.offset(edit.top))
        result = super().edit(edit)
        self.scroll_cursor_visible()  # again, now that the text's new height is known
        self.just_edited = True
        return result

    def begin_revising(self) -> None:
        """As after an edit, ghost text shows inside a line and → may accept it."""
        self._run_start, self.just_edited = self.typed_from, True

    def on_resize(self) -> None:
        self.app.cursor_position = self.cursor_screen_offset  # where an input method opens

    def watch_selection(self) -> None:
        self.just_edited = False
        self.ghost = ""

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        # An undo that hides the scrollbar comes here with the cursor still on a removed line.
        if self.cursor_location[0] >= self.document.line_count:
            return Offset()
        return super().scroll_cursor_visible(center, animate)

    def find_matching_bracket(self, bracket: str, search_from: Location) -> None:
        """Not shown, and the search can run through the whole text."""

    def get_cursor_left_location(self) -> Location:
        row, column = self.cursor_location
        if column == 0:
            return super().get_cursor_left_location()
        start = max(column - _LONGEST_LETTER, 0)
        return (row, start + letter_edges(self.document[row][start:column])[-2])

    def get_cursor_right_location(self) -> Location:
        row, column = self.cursor_location
        if self.cursor_at_end_of_line:
            return super().get_cursor_right_location()
        ahead = self.document[row][column : column + _LONGEST_LETTER]
        return (row, column + letter_edges(ahead)[1])

    def action_paste(self) -> None:
        self.paste(self.app.clipboard)

    def action_jump(self, to_end: bool) -> None:
        self.move_cursor(self.document.end if to_end else self.document.start)

    def rows(self) -> list[Row]:
        """The rows in view."""
        rows = rows_from(self.scroll_offset.y, self.document, self.wrapped_document)
        return list(islice(rows, max(self.size.height, 1)))

    def render_lines(self, crop: Region) -> list[Strip]:
        self._strips = self._draw()
        self._blank = Strip.blank(self.size.width, self.rich_style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else self._blank

    def _draw(self) -> list[Strip]:
        width = self.scrollable_content_region.width
        rows: list[Drawn] = []
        pushed = Drawn()  # by the ghost text, off the end of the row above
        in_view = self.rows()
        muted = self.source.non_prose(in_view[0].start, in_view[-1].end)
        for row in in_view:
            drawn = self._drawn(row, muted)
            if pushed.text or len(drawn.text) > len(row.text) + row.ends_line:
                drawn, pushed = pushed.followed_by(drawn).cut(width)
            rows.append(drawn)
            while row.ends_line and pushed.text.strip():
                drawn, pushed = pushed.cut(width)
                rows.append(drawn)
            pushed = Drawn() if row.ends_line else pushed
        base = self.rich_style
        return [styled(*row, base, width) for row in rows]

    def _drawn(self, row: Row, muted: list[Span]) -> Drawn:
        start, end = row.start, row.end
        cursor, (first, last) = self.cursor, self.selected
        low, high = (bisect_left(self._matches, edge, key=itemgetter(1)) for edge in (start, end))
        spans = [(a, b, MUTED) for a, b in muted if a < end and start < b]
        spans += self.spans(start, end)
        spans += [(a, b, _MATCH) for a, b in self._matches[low : high + 1]]
        if first < last and first <= end and start < last:
            spans.append((first, last, self.get_component_rich_style("text-area--selection")))
        placed = tuple((a - start, b - start, style) for a, b, style in spans)
        drawn = Drawn(f"{row.text} " if row.ends_line else row.text, row.tab_widths, placed)
        if not start <= cursor < end + row.ends_line:
            return drawn
        column = cursor - start
        if self.ghost:
            before, after = drawn.split(column)
            ghost = Drawn(self.ghost, (), ((0, len(self.ghost), _GHOST),))
            drawn = before.followed_by(ghost).followed_by(after)
        if self.has_focus:
            drawn = drawn._replace(spans=(*drawn.spans, (column, column + 1, CURSOR)))
        return drawn
