"""What the model makes of the text at one moment."""

from collections.abc import Iterator
from dataclasses import replace

from foretype.results import Outlook, Token
from foretype_tui.live import LiveModel
from foretype_tui.widgets.tints import MUTED, UNDERLINE, Tints
from foretype_tui.write.accepting import default_choice
from foretype_tui.write.rows import Span
from foretype_tui.write.running_score import MEMORY_SPAN, RunningScore

SUGGESTIONS = 5


class Analysis:
    """Offsets here are the document's. `outlook` is None while the cursor is in a comment."""

    def __init__(self, live: LiveModel) -> None:
        self._scorer = live.scorer
        self.scores = RunningScore(live.scorer, live.model)
        self.outlook: Outlook | None = None
        self.highlighted: int | None = None
        self.moment: tuple[int, int] | None = None  # the document's version and the cursor
        self._half_typed_end: int | None = None

    def read(self, prose: str, cursor: int, *, in_comment: bool, typing: bool) -> None:
        self.outlook = None if in_comment else self._look(prose, cursor)
        self.highlighted = default_choice(prose, cursor, self.outlook) if self.outlook else None
        self._half_typed_end = cursor if typing and prose[cursor - 1 : cursor].isalnum() else None
        # The line ends after the cursor don't finish the sentence that is being typed.
        self.scores.update(prose if prose[cursor:].lstrip()[:1] else prose[:cursor])

    def _look(self, prose: str, cursor: int) -> Outlook:
        base = max(cursor - MEMORY_SPAN, 0)
        outlook = self._scorer.outlook(prose[base:cursor], SUGGESTIONS)
        return replace(
            outlook,
            suggestions=[replace(each, start=each.start + base) for each in outlook.suggestions],
            context=[Token(text, start + base, end + base) for text, start, end in outlook.context],
        )

    def spans(self, start: int, end: int, tints: Tints) -> Iterator[Span]:
        for offset, token in self.scores.within(start, end):
            if offset + token.end != self._half_typed_end and (tint := tints.of(token)):
                yield offset + token.start, offset + token.end, tint
        for each in self.outlook.context if self.outlook else []:
            if each.start < end and start < each.end:
                yield each.start, each.end, UNDERLINE


def comment_spans(comments: list[tuple[int, int]], start: int, end: int) -> Iterator[Span]:
    return ((first, last, MUTED) for first, last in comments if first < end and start < last)
