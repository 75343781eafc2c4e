"""What the network expects at the end of a text: the class model's words, then the search's."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.neural.classes import WordProbs
from foretype.neural.lookahead import OTHER_CASE, Guess, Search
from foretype.neural.network import Network
from foretype.neural.part import NEURAL, neural_gate
from foretype.support.arrays import Floats, best

_SEEDS = 10  # words, beyond the number of suggestions


class Expectation(NamedTuple):
    probs: Floats  # of every id, from its class
    guesses: list[Guess]  # with probabilities on the counts' scale
    weight: float  # the gate's, for the network


class Guesser:
    def __init__(self, network: Network, model: LanguageModel) -> None:
        self._network, self._vocabulary = network, model.vocabulary
        with network.lock:
            self._classes = network.classes(model)
            self._ends = self._classes.ends
        self._latest: tuple[str, Floats, WordProbs] | None = None

    def expect(
        self,
        before: str,
        prefix: str,
        counted: Floats,
        offered: Iterable[str],
        k: int,
        checkpoint: Callable[[], None],
    ) -> Expectation:
        """`counted` is the counts' distribution after `before`, and `offered` are words to try."""
        network, gap = self._network, " " * before.endswith(" ")
        with network.lock:
            network.read(network.pieces.before_a_word(before), checkpoint)
            latest = self._latest
            if not latest or latest[0] != before or not np.may_share_memory(latest[1], counted):
                words = self._classes.word_probs(network.tree.after(), counted, gap)
                latest = self._latest = before, counted, words
            words = latest[2]
            seeds = dict.fromkeys(offered) | self._seeds(words, prefix, k + _SEEDS)
            search = Search(network.tree, network.pieces, self._ends, gap, prefix, seeds)
            guesses = search.run(checkpoint)
        gate = neural_gate()
        weights = gate.weights(np.array(words.features)[:, None], np.zeros((2, 1), bool))
        probs, is_word = counted.copy(), self._classes.is_word
        np.copyto(probs[: len(is_word)], words.by_spelling.sum(axis=0), where=is_word)
        return Expectation(
            probs,
            [guess._replace(prob=guess.prob * words.scale) for guess in guesses],
            weights.item(gate.parts.index(NEURAL)),
        )

    def _seeds(self, words: WordProbs, prefix: str, count: int) -> dict[str, float]:
        span = self._vocabulary.span(prefix)
        probs = words.by_spelling[:, span.start : span.stop]
        cases = [OTHER_CASE if prefix[:1].isupper() else 1, OTHER_CASE if prefix.islower() else 1]
        places = best((probs * np.array(cases)[:, None]).ravel(), count)
        return {
            self._classes.spellings[row][span[column]]: probs.item(row, column) / words.scale
            for row, column in (divmod(place, len(span)) for place in places)
        }
