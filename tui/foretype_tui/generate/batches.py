"""Samples batches, from the live model or from its corpus at each order. Runs in a thread."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import foretype
from foretype import Model, Sentence
from foretype.errors import Error
from foretype.results import Report, Score
from foretype_tui.generate.options import DEFAULTS, Values, repeat_command

ORDERS = (1, 2, 3, 4)
STARTING: Values = {"original": True, "min_length": 5}


@dataclass(frozen=True)
class Batch:
    sentences: tuple[Sentence, ...] = ()
    scores: tuple[Score, ...] = ()
    prompt: str = ""
    command: str = ""
    problem: str = ""  # why there are no sentences
    started: Values = field(default_factory=dict)  # the starting settings that it could meet


class BatchSampler:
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
