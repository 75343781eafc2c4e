"""Trains `--smoothing mixture`: word classes, the parts, then their weights."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foretype.lm.base import Component
from foretype.mixture.caches import Cache, ClassCache, word_caches
from foretype.mixture.clustering import Neighbours
from foretype.mixture.factored import Factor, Factored
from foretype.mixture.gate import ComponentScores, fit_gate
from foretype.mixture.model import MAIN, Mixture, by_name
from foretype.ngram.smoothing import KneserNey
from foretype.pipeline.training_text import TrainingText
from foretype.query.scoring import encode_stream
from foretype.results import Progress, Report
from foretype.support.arrays import Floats, Ints, in_parallel
from foretype.text.stream import Stream
from foretype.text.vocabulary import START_ID

CLASS_COUNTS = (40, 150, 400, 900)
WORD = 0

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 100_000  # tokens; the weights gain nothing from more
_HELD_OUT_RUNS = 4


class View(NamedTuple):
    """A context as (distance, number of classes or WORD), most telling first, and the target."""

    name: str
    factors: tuple[tuple[int, int], ...]
    target: int = WORD

    def train(self, ids: Ints, classes: Mapping[int, Ints], base: Floats) -> Factored:
        factors = [Factor(distance, classes.get(count)) for distance, count in self.factors]
        return Factored.train(self.name, ids, factors, base, classes.get(self.target))


def _run(length: int, classes: int) -> tuple[tuple[int, int], ...]:
    return tuple((distance, classes) for distance in range(1, length + 1))


COARSE = View("class n-gram (40)", _run(4, 40), 40)
MEDIUM = View("class n-gram (150)", _run(4, 150), 150)
VIEWS = (
    MEDIUM,
    View("longer n-gram", _run(5, WORD)),
    View("class n-gram (400)", _run(3, 400), 400),
    View("class n-gram (900)", _run(3, 900), 900),
    View("classes → word", _run(3, 150)),
    View("word and classes → word", ((1, 150), (1, WORD), (2, 40), (3, 40))),
    View("words → class (150)", ((1, 400), (1, WORD), (2, 40), (2, WORD)), 150),
    View("words → class (400)", ((1, 40), (1, WORD), (2, 150)), 400),
    View("skip n-gram, last word as a class", ((1, 40), (2, 400), (2, WORD), (3, 40))),
    View("skip n-gram, second word left out", ((1, WORD), (3, WORD), (4, WORD))),
)


def train_mixture(text: TrainingText, order: int, tuning: Stream | None, report: Report) -> Mixture:
    """Without a `tuning` text, the weights are fitted on a slice, which then rejoins the rest."""
    if tuning is None:
        seen, held_out = _slice_off(text.ids)
    else:
        seen, held_out = text.ids, encode_stream(text.vocabulary, tuning)
    held_out = held_out[:_MOST_HELD_OUT]
    classes = _learn_classes(replace(text, ids=seen), report)
    report(Progress("Counting the parts", 0.0))
    parts, caches = _parts(replace(text, ids=seen), order, classes)
    report(Progress("Fitting the weights", 0.0))
    # An unknown word predicts nothing, so it has no say in the weights.
    judged = (np.bincount(seen, minlength=text.vocabulary.size) > 0)[held_out] & (
        held_out != START_ID
    )
    gate, adapting_gate = (
        fit_gate(each, ComponentScores.of(each.values(), held_out, text.vocabulary.size).at(judged))
        for each in (parts, parts | caches)
    )
    if seen is not text.ids:
        report(Progress("Counting the parts", 0.5))
        parts, caches = _parts(text, order, classes)
    return Mixture(
        text.name, text.vocabulary, parts, gate, caches=caches, adapting_gate=adapting_gate
    )


def _slice_off(ids: Ints) -> tuple[Ints, Ints]:
    """Holds out a few runs of whole sentences: runs, so that the caches see running text."""
    sentence = (ids == START_ID).cumsum() - 1
    along = sentence * _HELD_OUT_RUNS / (sentence[-1] + 1) % 1
    held = along >= 1 - min(_HELD_OUT_SHARE, _MOST_HELD_OUT / len(ids))
    return ids[~held], ids[held]


def _learn_classes(text: TrainingText, report: Report) -> dict[int, Ints]:
    report(Progress("Learning word classes", 0.0))
    neighbours = Neighbours(text.vocabulary, text.ids)
    counts = CLASS_COUNTS[::-1]
    classes: dict[int, Ints] = {}
    for count, found in zip(
        counts, in_parallel(lambda n: neighbours.cluster(n, seed=n), counts), strict=True
    ):
        classes[count] = found
        report(Progress("Learning word classes", sum(classes) / sum(counts)))
    return classes


def _parts(
    text: TrainingText, order: int, classes: Mapping[int, Ints]
) -> tuple[dict[str, Component], dict[str, Component]]:
    """The fixed parts, and the caches."""
    main = text.ngram(order, KneserNey())
    trained = {view: view.train(text.ids, classes, main.unigrams) for view in (*VIEWS, COARSE)}
    coarse, medium = trained.pop(COARSE), trained[MEDIUM]
    sentence = ClassCache(Cache("this sentence, by class", 100, in_sentence=True), coarse, 1.0)
    latest, _, pairs, triples = word_caches()  # the class caches do the work of "recent words"
    caches = [
        latest,
        pairs,
        triples,
        Cache("recent words after a class", 300, context=1, classes=coarse.classes),
        ClassCache(Cache("latest words, by class", 50), coarse, 0.1),
        ClassCache(Cache("recent words, by class", 400), medium, 0.3),
    ]
    return {MAIN: main, **by_name([*trained.values(), sentence])}, by_name(caches)
