"""A batch on screen: its tokens stream in, each tinted by its surprise."""

import asyncio
import math
from collections.abc import Callable

from rich.text import Text

from foretype.results import Progress
from foretype_tui.display import number
from foretype_tui.generate.batches import Batch
from foretype_tui.widgets.lines import Page, Pane, clickable, spread
from foretype_tui.widgets.tints import MUTED, tints

_FRAME = 1 / 30  # seconds
_MOST_FRAMES = 36
_RECITED = "❝"


class SentenceList(Pane):
    def __init__(self, picked: Callable[[int], None], *, perplexities: bool) -> None:
        super().__init__(picked)
        self._perplexities = perplexities
        self.shown = Batch()
        self.selected: int | None = None
        self.progress: Progress | None = None
        self._arrived = self._total = 0  # tokens, counted through the whole batch
        self._wrapped: dict[tuple[int, int], list[Text]] = {}
        self._look: object = None

    def show(self, batch: Batch) -> None:
        self.shown, self._wrapped = batch, {}
        self._total = sum(len(score.tokens) for score in batch.scores)
        self._arrived = self._total if self.app.animation_level == "none" else 0
        self.rewind()
        self.run_worker(self._stream(batch))

    async def _stream(self, batch: Batch) -> None:
        while self.shown is batch and self._arrived < self._total:
            self._arrived += math.ceil(self._total / _MOST_FRAMES)
            self.refresh()
            await asyncio.sleep(_FRAME)

    def page(self, width: int) -> Page:
        if self.progress and self.progress.message:
            return Page([tints(self.app).waiting(self.progress)])
        if self.shown.problem:
            return Page(self.problem(self.shown.problem, width))
        styles = tints(self.app)
        if self._look != (look := (width, styles)):
            self._look, self._wrapped = look, {}
        lines: list[Text] = []
        chosen, left = range(0), self._arrived
        for index, score in enumerate(self.shown.scores):
            if left <= 0:
                break
            key = (index, min(left, len(score.tokens)))
            if key not in self._wrapped:
                self._wrapped[key] = self._rows(*key, width - 2)
            first, *rest = self._wrapped[key]
            if index == self.selected:
                chosen = range(len(lines), len(lines) + 1 + len(rest))
            marker = ("▸ ", styles.accent) if index == self.selected else ("· ", MUTED)
            lines += [Text.assemble(marker, first), *(Text.assemble("  ", row) for row in rest)]
            left -= len(score.tokens)
        return Page(lines, chosen)

    def _rows(self, index: int, tokens: int, width: int) -> list[Text]:
        sentence, score = self.shown.sentences[index], self.shown.scores[index]
        styles = tints(self.app)
        text = styles.paint(sentence.text, score.tokens)
        whole = tokens == len(score.tokens)
        if not whole:
            text = text[: max(score.tokens[tokens - 1].end, len(self.shown.prompt))]
        if not self._perplexities:
            text.append(f" {_RECITED}" * bool(whole and sentence.recited), styles.accent)
            return [clickable(row, index) for row in self.wrap(text, width)]
        rows = self.wrap(text, width - len(" ❝ 9,999.9"))
        if whole:
            mark = (_RECITED * bool(sentence.recited), styles.accent)
            figure = (number(score.perplexity).rjust(8), MUTED)
            rows[0] = spread(rows[0], Text.assemble(mark, figure), width)
        return [clickable(row, index) for row in rows]
