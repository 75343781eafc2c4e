"""Trains `--smoothing mixture`: word classes, the parts, then their weights."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from foretype.lm.base import Component
from foretype.mixture import components
from foretype.mixture.clustering import Neighbours
from foretype.mixture.fitting import fit_gate
from foretype.mixture.model import MAIN, Mixture, by_name
from foretype.mixture.scores import ComponentScores
from foretype.ngram.smoothing import KneserNey
from foretype.pipeline.training_text import TrainingText
from foretype.query.evaluation import encode_stream
from foretype.results import Progress, Report
from foretype.support.arrays import Ints, in_parallel
from foretype.text.stream import Stream
from foretype.text.vocabulary import START_ID

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 100_000  # tokens; the weights gain nothing from more
_HELD_OUT_RUNS = 4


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
    counts = components.CLASS_COUNTS[::-1]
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
    main = text.ngram(order, KneserNey())
    fixed, caches = components.train_parts(text.ids, classes, main.unigrams)
    return {MAIN: main, **by_name(fixed)}, by_name(caches)
