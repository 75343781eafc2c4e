"""One draw: the possible tokens, shaped by the options, and a roll of the dice."""

import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foretype.errors import GenerationError, require
from foretype.lm.base import LanguageModel
from foretype.query.sampling.polite import PoliteSampling
from foretype.support.arrays import Floats, Ints, best
from foretype.text.vocabulary import END_ID, UNKNOWN_ID, Vocabulary


@dataclass(frozen=True)
class SamplingOptions:
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float | None = None
    greedy: bool = False
    smoothed: bool = False

    def __post_init__(self) -> None:
        require(
            isinstance(self.temperature, int | float) and 0 <= self.temperature < math.inf,
            f"The temperature must be 0 or more, not {self.temperature}.",
        )
        require(
            self.top_k is None or (isinstance(self.top_k, int) and self.top_k >= 1),
            f"top-k must be a whole number, 1 or more, not {self.top_k}.",
        )
        require(
            self.top_p is None or (isinstance(self.top_p, int | float) and 0 < self.top_p <= 1),
            f"top-p must be above 0 and at most 1, not {self.top_p}.",
        )

    @property
    def certain(self) -> bool:
        return self.greedy or self.temperature == 0 or self.top_k == 1

    def shape(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """Temperature first, then top-k, then top-p of what is left."""
        if self.certain:
            return words[[weights.argmax()]], np.ones(1)
        if self.temperature != 1:
            weights = (weights / weights.max()) ** (1 / self.temperature)
        if self.top_k is not None:
            kept = best(weights, self.top_k)
            words, weights = words[kept], weights[kept]
        if self.top_p is not None:
            wanted = self.top_p * weights.sum() * (1 - 1e-12)
            # Words so light that all of them together fit in what is cut need not be sorted.
            heavy = (weights >= (weights.sum() - wanted) / len(weights)).nonzero()[0]
            heavy = heavy[np.argsort(-weights[heavy], kind="stable")]
            heavy = heavy[: weights[heavy].cumsum().searchsorted(wanted) + 1]
            words, weights = words[heavy], weights[heavy]
        return words, weights


def as_phrases(vocabulary: Vocabulary, words: Iterable[str]) -> dict[str, list[int]]:
    """The ids of each word or phrase, with −1 for an unknown token."""
    phrases = {}
    for text in [words] if isinstance(words, str) else words:
        whole = vocabulary.id_of(text)
        tokens = [token.text for found in vocabulary.tokenizer.sentences(text) for token in found]
        require(tokens, f"{text!r} holds no word to include or avoid.")
        phrases[text] = [whole] if whole > END_ID else vocabulary.encode(tokens)
    return phrases


class Sampler:
    def __init__(
        self, model: LanguageModel, options: SamplingOptions, avoid: Iterable[str], seed: int | None
    ) -> None:
        require(
            seed is None or (isinstance(seed, int) and seed >= 0),
            f"The seed must be a whole number, 0 or more, not {seed!r}.",
        )
        self.model, self.options = model, options
        self.manners = PoliteSampling(model.vocabulary)
        self.seed = int.from_bytes(os.urandom(3)) % 1_000_000 if seed is None else seed
        self.random = np.random.default_rng(self.seed)
        phrases = [
            ids for ids in as_phrases(model.vocabulary, avoid).values() if min(ids) > UNKNOWN_ID
        ]
        self.avoided = {ids[0] for ids in phrases if len(ids) == 1}
        self.avoided_phrases = [ids for ids in phrases if len(ids) > 1]

    def choices(
        self, ids: Sequence[int], banned: Collection[int] = (), backward: bool = False
    ) -> tuple[Ints, Floats]:
        """What may be drawn next to `ids`. A shorter context serves when all are banned."""
        banned = [*banned, *self.avoided, *self._completing_a_phrase(ids, backward)]
        for words, weights in self._possible(ids, backward):
            if banned:
                allowed = ~np.isin(words, banned)
                words, weights = words[allowed], weights[allowed]
            if weights.any():
                return self.options.shape(words, weights)
        raise GenerationError("Every word that could come next is to be avoided. Avoid fewer.")

    def _completing_a_phrase(self, ids: Sequence[int], backward: bool) -> Iterator[int]:
        for phrase in self.avoided_phrases:
            if backward and list(ids[: len(phrase) - 1]) == phrase[1:]:
                yield phrase[0]
            elif not backward and list(ids[1 - len(phrase) :]) == phrase[:-1]:
                yield phrase[-1]

    def _possible(self, ids: Sequence[int], backward: bool) -> Iterator[tuple[Ints, Floats]]:
        if self.options.smoothed and not backward:
            words = range(END_ID, self.model.vocabulary.size)
            distribution = self.model.with_fallback.next_distribution(ids)
            yield np.arange(words.start, words.stop), distribution.over(words)
        yield from self.model.counts.neighbours(ids, backward)

    def draw(self, ids: Sequence[int], banned: Collection[int] = (), backward: bool = False) -> int:
        """Drawing again after a refusal is cheaper than judging every token first."""
        while True:
            words, weights = self.choices(ids, banned, backward)
            word = int(words[pick(weights, self.random.random())])
            if not self.manners.refused([] if backward else ids, [word]):
                return word
            banned = [*banned, word]

    def polite_choices(self, ids: Sequence[int]) -> tuple[Ints, Floats]:
        """`choices`, less the words that `draw` would refuse."""
        banned: list[int] = []
        while True:
            words, weights = self.choices(ids, banned)
            if not (refused := self.manners.refused(ids, words.tolist())):
                return words, weights
            banned += refused

    @property
    def unshaped(self) -> bool:
        """Whether no option is set, so that the model can draw for a whole batch at once."""
        return self.options == SamplingOptions() and not self.avoided and not self.avoided_phrases


def pick(weights: Floats, roll: float) -> int:
    """Lays the weights end to end, and finds the one at a fraction `roll` of the way along."""
    running = weights.cumsum()
    return int(running.searchsorted(roll * running[-1], "right"))
