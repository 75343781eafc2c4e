"""Batches of sentences: how they are sampled, and the list that their tokens stream into."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from rich.text import Text

import foretype
from foretype import Model, Sentence
from foretype.errors import Error
from foretype.results import Progress, Report, Score
from foretype_tui.display import number
from foretype_tui.generate.options import DEFAULTS, Values, repeat_command
from foretype_tui.widgets.lines import Page, Pane, clickable, spread
from foretype_tui.widgets.tints import MUTED, tints

ORDERS = (1, 2, 3, 4)
STARTING: Values = {"original": True, "min_length": 5}
_FRAME = 1 / 30  # seconds
_MOST_FRAMES = 36
_RECITED = "❝"


@dataclass(frozen=True)
class Batch:
    sentences: tuple[Sentence, ...] = ()
    scores: tuple[Score, ...] = ()
    prompt: str = ""
    command: str = ""
    problem: str = ""  # why there are no sentences
    started: Values = field(default_factory=dict)  # the starting settings that it could meet


class BatchSampler:
    """Samples from the live model, or from its corpus at each order. It runs in a thread."""

    def __init__(self, model: Model, specs: list[str], options: Values, *, cache: bool) -> None:
        self.model = model
        self._specs, self._options, self._cache = specs, options, cache
        self._at_order: dict[int, Model] = {}

    def batch(self, values: Values) -> Batch:
        """Of the options that `values` lacks, as many take `STARTING` as the model can meet."""
        names = [name for name in STARTING if name not in values]
        if "min_length" in names and not self._has_long_sentences:
            names.remove("min_length")
        for size in range(len(names), 0, -1):
            for chosen in combinations(names, size):
                started = {name: STARTING[name] for name in chosen}
                batch = self._sample(self.model, self._options, {**started, **values})
                texts = {sentence.text for sentence in batch.sentences}
                if texts and len(texts) == len(batch.sentences):
                    return replace(batch, started=started)
        return self._sample(self.model, self._options, values)

    @cached_property
    def _has_long_sentences(self) -> bool:
        """If not, a least length could be met only by running sentences together."""
        try:
            sample = self.model.generate(prompt="", count=20, seed=0)
        except Error:
            return False  # the batch itself will say why
        return any(len(each.score.tokens) > STARTING["min_length"] for each in sample)

    def side_by_side(self, values: Values, report: Report) -> list[Batch]:
        options = dict(self._options)
        if options.get("smoothing") == "mixture":
            del options["smoothing"]
        batches = []
        for order in reversed(ORDERS):
            options["order"] = order
            try:
                model = self._at_order.get(order) or self._build(order, options, report)
            except Error as error:
                batches.append(Batch(problem=str(error)))
            else:
                self._at_order[order] = model
                batches.append(self._sample(model, options, values))
        return batches[::-1]

    def _build(self, order: int, options: Values, report: Report) -> Model:
        """Cuts down a higher order where there is one, which needs no counting."""
        higher = self._at_order.get(order + 1, self.model.plain)
        if higher.order >= order:
            return higher.reestimate(order)
        return foretype.load_blend(self._specs, **options, cache=self._cache, report=report)

    def _sample(self, model: Model, options: Values, values: Values) -> Batch:
        values = {**DEFAULTS, **values}
        try:
            sentences = tuple(model.generate(**values, distinct=True))
        except Error as error:
            return Batch(problem=str(error))
        scores = tuple(sentence.score for sentence in sentences)
        command = repeat_command(self._specs, options, values)
        return Batch(sentences, scores, values["prompt"], command)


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
            if whole and sentence.recited:
                text.append(f" {_RECITED}", styles.accent)
            return [clickable(row, index) for row in self.wrap(text, width)]
        rows = self.wrap(text, width - len(" ❝ 9,999.9"))
        if whole:
            mark = (_RECITED if sentence.recited else "", styles.accent)
            figure = (number(score.perplexity).rjust(8), MUTED)
            rows[0] = spread(rows[0], Text.assemble(mark, figure), width)
        return [clickable(row, index) for row in rows]
