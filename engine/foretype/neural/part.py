"""The network as a component, so that scoring, explaining and evaluating can include it."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np

from foretype.lm.base import Component, History, LanguageModel, Summary, TokenProbs
from foretype.lm.distribution import Dense, Distribution, Weighted
from foretype.mixture.gate import Gate
from foretype.mixture.model import MAIN, Mixture
from foretype.neural.classes import WordClasses
from foretype.neural.network import Network
from foretype.neural.window import window_start
from foretype.support.arrays import Floats, Ints, blocks
from foretype.text.case import with_first_capital
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, known

NEURAL = "neural"
WEIGHT = 0.9  # of the network, from benchmarks/tune_neural.py; the counts have the rest
_BLOCK = 256  # tokens; see `window_start`
_SPACING_CONTEXT = 40  # tokens; enough to tell an opening quote from a closing one


@dataclass(eq=False)
class NeuralPart(Component):
    """It is given ids like any other part, and writes them out as text for the network."""

    network: Network
    counts: LanguageModel
    classes: WordClasses
    form: Callable[[int], str]

    name = NEURAL
    open_vocabulary = True

    @property
    def context_length(self) -> int:
        return sys.maxsize  # the window is counted from the stream's start

    def next_distribution(self, history: History) -> Distribution:
        ids = np.asarray(history, np.intp)
        [(counted, probs)] = self._predictions(ids, [len(ids)])
        return Weighted([(1.0, self.counts.next_distribution(ids)), (1.0, Dense(probs - counted))])

    def token_probs(self, ids: Ints) -> TokenProbs:
        return self.token_probs_from(ids, 0)

    def token_probs_from(self, ids: Ints, start: int) -> TokenProbs:
        counted = self.counts.token_probs_from(ids, start)
        probs, is_word = counted.prob.copy(), self.classes.is_word
        places = (start + np.flatnonzero(is_word[known(ids[start:], len(is_word))])).tolist()
        for place, (_, found) in zip(places, self._predictions(ids, places), strict=True):
            probs[place - start] = found[ids[place]]
        return counted._replace(prob=probs, features=[])

    def _predictions(self, ids: Ints, places: list[int]) -> Iterator[tuple[Floats, Floats]]:
        """The counts' distribution and this part's, at each of some ascending places."""
        closed = range(len(self.classes.is_word))
        for first, group in groupby(places, partial(window_start, block=_BLOCK)):
            wanted = [place - first for place in group]
            pieces, lengths, gaps = self._written(ids[first : first + wanted[-1]].tolist())
            rows = self.network.along(pieces, [lengths[at] for at in wanted])
            for at, row in zip(wanted, rows, strict=True):
                counted = self.counts.next_distribution(ids[: first + at]).over(closed)
                yield counted, self.classes.word_probs(row, counted, gaps[at]).probs

    def _written(self, ids: list[int]) -> tuple[list[int], list[int], list[str]]:
        """The ids as pieces. For each place: the pieces before it, and the gap before a word."""
        tokenizer = self.counts.vocabulary.tokenizer
        pieces: list[int] = []
        sentence: list[str] = []
        lengths, gaps = [0], [""]
        for word in ids:
            if word in (START_ID, END_ID):
                text, sentence = "\n" if word == END_ID else "", []
            else:
                forms = with_first_capital(
                    ["…" if word == UNKNOWN_ID else self.form(word)], sentence
                )
                text, sentence = tokenizer.write(forms, sentence), [*sentence, *forms]
                del sentence[:-_SPACING_CONTEXT]
            pieces += self.network.pieces.of_word(text)
            lengths.append(len(pieces))
            gaps.append(tokenizer.write(["x"], sentence)[:-1])
        return pieces, lengths, gaps


class NeuralMixture(Mixture):
    def map_blocks(self, work: Callable[[slice], Summary], tokens: int) -> Iterator[Summary]:
        """On one thread, since each block goes on from the last one's cache."""
        return map(work, blocks(tokens, _BLOCK // 4))


def with_neural(
    model: LanguageModel,
    network: Network,
    base: LanguageModel | None = None,
    form: Callable[[int], str] | None = None,
) -> Mixture:
    """A model mixed with a network. If it adds a user's words to a `base`, `form` spells them."""
    counts = model.with_fallback
    part = NeuralPart(
        network, counts, network.classes(base or model), form or model.vocabulary.form
    )
    gate = Gate.fixed({MAIN: 1 - WEIGHT, NEURAL: WEIGHT})
    return NeuralMixture(model.name, model.vocabulary, {MAIN: counts, NEURAL: part}, gate)
