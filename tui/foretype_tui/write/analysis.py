"""What the model makes of the text at one moment."""

from collections.abc import Callable, Iterator

from foretype.document.accepting import default_choice, led_by
from foretype.document.document import Document
from foretype.results import Outlook
from foretype_tui.widgets.tints import UNDERLINE, Tints
from foretype_tui.write.rows import StyledSpan

SUGGESTIONS = 5


class Analysis:
    """`outlook` is None while the cursor is outside prose, and no staged name fits."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.outlook: Outlook | None = None
        self.highlighted: int | None = None
        self.moment: tuple[int, int] | None = None  # the document's version and the cursor
        self._half_typed_end: int | None = None
        self._cursor, self._rest, self._settled = 0, "", False
        # The list and highlight that are still on the screen, while a refined list awaits a frame.
        self._drawn: tuple[Outlook | None, int | None] | None = None

    def read(
        self, cursor: int, rest: str, on_refined: Callable[[Outlook], None], *, typing: bool
    ) -> None:
        """`rest` is what is left of a suggestion that is being taken a word at a time."""
        self._cursor, self._rest, self._settled, self._drawn = cursor, rest, False, None
        outlook = self._document.outlook(cursor, SUGGESTIONS, on_refined)
        self.refine(outlook or self._document.extra_outlook(cursor, SUGGESTIONS))
        half_typed = typing and self._document.prose[cursor - 1 : cursor].isalnum()
        self._half_typed_end = cursor if half_typed else None

    def refine(self, outlook: Outlook | None) -> None:
        if self._settled:
            return
        self.outlook, self.highlighted = outlook, None
        if outlook and self._rest:
            self.outlook = led_by(self._rest, outlook, self._cursor, SUGGESTIONS)
            self.highlighted = 0
        elif outlook:
            self.highlighted = default_choice(self._document.text, self._cursor, outlook)

    def await_drawing(self) -> None:
        self._drawn = self.outlook, self.highlighted

    def note_drawn(self, moment: tuple[int, int]) -> None:
        if moment == self.moment:
            self._drawn = None

    def keep_what_is_drawn(self) -> None:
        """A key that comes before the refined list is drawn was meant for the list before it."""
        if self._drawn:
            (self.outlook, self.highlighted), self._drawn = self._drawn, None

    @property
    def state(self) -> tuple[object, ...]:
        """Differs whenever the list must be drawn again."""
        return self.moment, self.outlook, self.highlighted

    def move_highlight(self, step: int) -> bool:
        """From now on the list stays as it is, even if a refined one arrives."""
        if not (self.outlook and self.outlook.suggestions):
            return False
        index = min(step, 0) if self.highlighted is None else self.highlighted + step
        self.highlighted, self._settled = index % len(self.outlook.suggestions), True
        return True

    def spans(self, start: int, end: int, tints: Tints) -> Iterator[StyledSpan]:
        for offset, token in self._document.scores.within(start, end):
            if offset + token.end != self._half_typed_end and (tint := tints.of(token)):
                yield offset + token.start, offset + token.end, tint
        for each in self.outlook.context if self.outlook else []:
            if each.start < end and start < each.end:
                yield each.start, each.end, UNDERLINE
