"""Samples batches, from the live model or from its corpus at each order. Runs in a thread."""

from dataclasses import dataclass

import foretype
from foretype import Model
from foretype.errors import Error
from foretype.results import Report, Score, Sentence
from foretype_tui.generate.options import Values, repeat_command

ORDERS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Batch:
    sentences: tuple[Sentence, ...] = ()
    scores: tuple[Score, ...] = ()
    prompt: str = ""
    command: str = ""
    problem: str = ""  # why there are no sentences


class BatchSampler:
    def __init__(self, model: Model, specs: list[str], options: Values, *, cache: bool) -> None:
        self.model = model
        self._specs, self._options, self._cache = specs, options, cache
        self._at_order: dict[int, Model] = {}

    def batch(self, values: Values) -> Batch:
        return self._sample(self.model, self._options, values)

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
        try:
            sentences = tuple(model.generate(**values))
        except Error as error:
            return Batch(problem=str(error))
        scores = tuple(sentence.score for sentence in sentences)
        command = repeat_command(self._specs, options, values)
        return Batch(sentences, scores, values["prompt"], command)
