"""What the model makes of the text at one moment."""

from collections.abc import Iterator

from foretype.personal.document.accepting import default_choice
from foretype.personal.document.document import Document
from foretype.results import Outlook
from foretype_tui.widgets.tints import UNDERLINE, Tints
from foretype_tui.write.rows import Span

SUGGESTIONS = 5


class Analysis:
    """`outlook` is None while the cursor is outside prose."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.outlook: Outlook | None = None
        self.highlighted: int | None = None
        self.moment: tuple[int, int] | None = None  # the document's version and the cursor
        self._half_typed_end: int | None = None

    def read(self, cursor: int, *, typing: bool) -> None:
        prose = self._document.prose
        self.outlook = self._document.outlook(cursor, SUGGESTIONS)
        self.highlighted = default_choice(prose, cursor, self.outlook) if self.outlook else None
        self._half_typed_end = cursor if typing and prose[cursor - 1 : cursor].isalnum() else None
        self.scores = self._document.scores

    def spans(self, start: int, end: int, tints: Tints) -> Iterator[Span]:
        for offset, token in self.scores.within(start, end):
            if offset + token.end != self._half_typed_end and (tint := tints.of(token)):
                yield offset + token.start, offset + token.end, tint
        for each in self.outlook.context if self.outlook else []:
            if each.start < end and start < each.end:
                yield each.start, each.end, UNDERLINE
