"""The network as a component, so that scoring, explaining and evaluating can include it."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from foretype.lm.base import Component, History, LanguageModel, Summary, TokenProbs
from foretype.lm.distribution import Dense, Distribution, Weighted
from foretype.mixture.gate import Gate, tuned_gate
from foretype.mixture.model import MAIN, Mixture
from foretype.neural.classes import FEATURES, WordProbs
from foretype.neural.network import Network
from foretype.neural.window import window_start
from foretype.support.arrays import Floats, Ints, blocks
from foretype.text.case import with_first_capital
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID

NEURAL = "neural"
WEIGHTS = Path(__file__).with_name("gate.json")  # from benchmarks/tune_neural.py
_BLOCK = 256  # tokens; see `window_start`
_SPACING_CONTEXT = 40  # tokens; enough to tell an opening quote from a closing one


class NeuralPart(Component):
    """It is given ids like any other part, and writes them out as text for the network."""

    name = NEURAL
    feature_names = FEATURES
    open_vocabulary = True

    def __init__(self, network: Network, counts: LanguageModel, form: Callable[[int], str]) -> None:
        self._network, self._counts, self._form = network, counts, form
        self._classes = network.classes(counts)

    @property
    def context_length(self) -> int:
        return sys.maxsize  # the window is counted from the stream's start

    def next_distribution(self, history: History) -> Distribution:
        ids = np.asarray(history, np.intp)
        [(counted, words)] = self._predictions(ids, [len(ids)])
        moved = words.by_spelling.sum(axis=0) - counted * self._classes.is_word
        found = Weighted([(1.0, self._counts.next_distribution(ids)), (1.0, Dense(moved))])
        found.features = words.features
        return found

    def token_probs(self, ids: Ints) -> TokenProbs:
        return self.token_probs_from(ids, 0)

    def token_probs_from(self, ids: Ints, start: int) -> TokenProbs:
        counted = self._counts.token_probs_from(ids, start)
        probs, features = counted.prob.copy(), np.ones((len(FEATURES), len(ids) - start))
        is_word = self._classes.is_word
        places = [
            at for at in range(start, len(ids)) if ids[at] < len(is_word) and is_word[ids[at]]
        ]
        for place, (_, words) in zip(places, self._predictions(ids, places), strict=True):
            probs[place - start] = words.by_spelling[:, ids[place]].sum()
            features[:, place - start] = words.features
        return counted._replace(prob=probs, features=list(features))

    def _predictions(self, ids: Ints, places: list[int]) -> Iterator[tuple[Floats, WordProbs]]:
        """The counts' distribution and this part's, at each of some ascending places."""
        closed = range(len(self._classes.is_word))
        for first, group in groupby(places, partial(window_start, block=_BLOCK)):
            wanted = [place - first for place in group]
            pieces, lengths, gaps = self._written(ids[first : first + wanted[-1]].tolist())
            rows = self._network.along(pieces, [lengths[at] for at in wanted])
            for at, row in zip(wanted, rows, strict=True):
                counted = self._counts.next_distribution(ids[: first + at]).over(closed)
                yield counted, self._classes.word_probs(row, counted, gaps[at])

    def _written(self, ids: list[int]) -> tuple[list[int], list[int], list[str]]:
        """The ids as pieces. For each place: the pieces before it, and the gap before a word."""
        tokenizer = self._counts.vocabulary.tokenizer
        pieces: list[int] = []
        sentence: list[str] = []
        lengths, gaps = [0], [""]
        for word in ids:
            if word in (START_ID, END_ID):
                text, sentence = "\n" * (word == END_ID), []
            else:
                forms = with_first_capital(
                    ["…" if word == UNKNOWN_ID else self._form(word)], sentence
                )
                text, sentence = tokenizer.write(forms, sentence), [*sentence, *forms]
                del sentence[:-_SPACING_CONTEXT]
            pieces += self._network.pieces.of_word(text)
            lengths.append(len(pieces))
            gaps.append(tokenizer.write(["x"], sentence)[:-1])
        return pieces, lengths, gaps


class NeuralMixture(Mixture):
    def map_blocks(self, work: Callable[[slice], Summary], tokens: int) -> Iterator[Summary]:
        """On one thread, since each block goes on from the last one's cache."""
        return map(work, blocks(tokens, _BLOCK // 4))


def neural_gate() -> Gate:
    return tuned_gate(NEURAL, WEIGHTS)


def with_neural(
    model: LanguageModel, network: Network, form: Callable[[int], str] | None = None
) -> Mixture:
    """`form` spells the ids, if they may lie beyond the model's vocabulary."""
    counts = model.with_fallback
    part = NeuralPart(network, counts, form or model.vocabulary.form)
    return NeuralMixture(model.name, model.vocabulary, {MAIN: counts, NEURAL: part}, neural_gate())
