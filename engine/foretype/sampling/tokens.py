"""One draw: the possible tokens, shaped by the options, and a roll of the dice."""

import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from foretype.errors import GenerationError, require, require_no_table, require_whole
from foretype.lm.base import LanguageModel
from foretype.manners.rule import Manners, OwnWriting, manners_after
from foretype.support.arrays import Floats, Ints, best
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, Vocabulary

_BLOCK = 512
_TRIES = 12  # at drawing by rejection; then the whole distribution is worked out
_REMEMBERED = 2**23  # tokens, were every context followed by the whole vocabulary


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
        if self.top_k is not None:
            require_whole("top-k", self.top_k, 1)
        require(
            self.top_p is None or (isinstance(self.top_p, int | float) and 0 < self.top_p <= 1),
            f"top-p must be above 0 and at most 1, not {self.top_p}.",
        )

    @property
    def certain(self) -> bool:
        return self.greedy or self.temperature == 0 or self.top_k == 1

    @property
    def sharpened(self) -> bool:
        """Whether likely tokens are favoured, which leads a model round in loops."""
        return self.certain or self.temperature < 1 or bool(self.top_k) or (self.top_p or 1) < 1

    def shape(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """Temperature first, then top-k, then top-p of what is left."""
        return self._nucleus(*self._tempered(words, weights))

    def draw(self, words: Ints, weights: Floats, random: np.random.Generator) -> int:
        """A draw from `shape`. Turning down a token outside top-p spares sorting a vocabulary."""
        words, weights = self._tempered(words, weights)
        if self.top_p is not None and len(words) > _BLOCK:
            wanted = self.top_p * weights.sum() * (1 - 1e-12)
            for _ in range(_TRIES):
                place = pick(weights, random.random())
                before, after, own = weights[:place], weights[place:], weights[place]
                if before @ (before >= own) + after @ (after > own) < wanted:
                    return int(words[place])
        words, weights = self._nucleus(words, weights)
        return int(words[pick(weights, random.random())])

    def _tempered(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if self.certain:
            return words[[weights.argmax()]], np.ones(1)
        if self.top_k is not None:
            kept = best(weights, self.top_k)
            words, weights = words[kept], weights[kept]
        if self.temperature != 1:
            weights = weights * (1 / weights.max())
            weights **= 1 / self.temperature
        return words, weights

    def _nucleus(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if self.top_p is not None:
            wanted = self.top_p * weights.sum() * (1 - 1e-12)
            # Words so light that all of them together fit in what is cut need not be sorted.
            heavy = (weights >= (weights.sum() - wanted) / len(weights)).nonzero()[0]
            heavy = heavy[np.argsort(-weights[heavy], kind="stable")]
            heavy = heavy[: weights[heavy].cumsum().searchsorted(wanted) + 1]
            words, weights = words[heavy], weights[heavy]
        return words, weights


def pick(weights: Floats, roll: float) -> int:
    """Lays the weights end to end, and finds the one at a fraction `roll` of the way along."""
    if len(weights) > 8 * _BLOCK:  # sums of blocks are far quicker than a running sum
        sums = np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK))
        block = pick(sums, roll)
        within = (roll * sums.sum() - sums[:block].sum()) / sums[block]
        start = block * _BLOCK
        return start + pick(weights[start : start + _BLOCK], min(max(within, 0), 1 - 1e-12))
    running = weights.cumsum()
    return int(running.searchsorted(roll * running[-1], "right"))


def as_phrases(vocabulary: Vocabulary, words: Iterable[str]) -> dict[str, list[int]]:
    """The ids of each word or phrase, with −1 for an unknown token."""
    phrases = {}
    require_no_table(words)
    for text in [words] if isinstance(words, str) else words:
        whole = vocabulary.id_of(text)
        tokens = [token.text for found in vocabulary.tokenizer.sentences(text) for token in found]
        require(tokens, f"{text!r} holds no word to include or avoid.")
        phrases[text] = [whole] if whole > END_ID else vocabulary.encode(tokens)
    return phrases


class TokenSampler:
    def __init__(
        self,
        model: LanguageModel,
        options: SamplingOptions,
        avoid: Iterable[str],
        seed: int | None,
        asked_for: Iterable[str],
    ) -> None:
        """To manners, the texts `asked_for` are the user's own writing."""
        self.model, self.options = model, options
        self._written = OwnWriting(model.vocabulary, "\0".join(map(str, asked_for)))
        self.seed = int.from_bytes(os.urandom(3)) % 1_000_000 if seed is None else seed
        require_whole("The seed", self.seed, 0)
        self.random = np.random.default_rng(self.seed)
        phrases = [
            ids for ids in as_phrases(model.vocabulary, avoid).values() if min(ids) > UNKNOWN_ID
        ]
        self.avoided = {ids[0] for ids in phrases if len(ids) == 1}
        self.avoided_phrases = [ids for ids in phrases if len(ids) > 1]
        self._nearest = lru_cache(_REMEMBERED // model.vocabulary.size + 1)(
            lambda context, backward: next(model.counts.neighbours(context, backward))
        )

    def choices(
        self, ids: Sequence[int], banned: Collection[int] = (), backward: bool = False
    ) -> tuple[Ints, Floats]:
        """What may be drawn next to `ids`, as the options shape it."""
        return self.options.shape(*self._allowed(ids, banned, backward))

    def _allowed(
        self, ids: Sequence[int], banned: Collection[int], backward: bool
    ) -> tuple[Ints, Floats]:
        """A shorter context serves when all the tokens after a longer one are banned."""
        banned = [*banned, *self.avoided, *self._completing_a_phrase(ids, backward)]
        if self.options.smoothed and not backward:
            distribution = self.model.with_fallback.next_distribution(ids)
            probs = distribution.over(range(self.model.vocabulary.size))
            probs[[UNKNOWN_ID, START_ID, *banned]] = 0
            if probs.max() > 0:
                return self._every_word, probs
        for words, weights in self._neighbours(ids, backward):
            if banned:
                allowed = ~np.isin(words, banned)
                words, weights = words[allowed], weights[allowed]
            if weights.any():
                return words, weights
        raise GenerationError("Every word that could come next is to be avoided. Avoid fewer.")

    def _neighbours(self, ids: Sequence[int], backward: bool) -> Iterator[tuple[Ints, Floats]]:
        """Drawing again and again meets the same contexts, so the first answer is remembered."""
        width = max(self.model.order - 1, 1)
        yield self._nearest(tuple(ids[:width] if backward else ids[-width:]), backward)
        yield from islice(self.model.counts.neighbours(ids, backward), 1, None)

    def _completing_a_phrase(self, ids: Sequence[int], backward: bool) -> Iterator[int]:
        for phrase in self.avoided_phrases:
            if backward and list(ids[: len(phrase) - 1]) == phrase[1:]:
                yield phrase[0]
            elif not backward and list(ids[1 - len(phrase) :]) == phrase[:-1]:
                yield phrase[-1]

    @cached_property
    def _every_word(self) -> Ints:
        return np.arange(self.model.vocabulary.size)

    def draw(self, ids: Sequence[int], banned: Collection[int] = (), backward: bool = False) -> int:
        """Drawing again after a refusal is cheaper than judging every token first."""
        manners = self.manners([] if backward else ids)
        while True:
            word = self.options.draw(*self._allowed(ids, banned, backward), self.random)
            if manners.allows([self.model.vocabulary.token(word)]):
                return word
            banned = [*banned, word]

    def draw_many(self, histories: Ints, states: Ints) -> Ints:
        """An `unshaped` draw after each row. `states` are as for `TrainingCounts.draw_many`."""
        if not self.options.smoothed:
            return self.model.counts.draw_many(histories, self.random.random(len(states)), states)
        drawn, rows = np.zeros(len(histories), np.int64), np.arange(len(histories))
        if proposal := self.model.with_fallback.propose(histories):
            for _ in range(_TRIES):
                drawn[rows] = proposal.draw(rows, self.random)
                if not len(rows := rows[drawn[rows] < END_ID]):
                    break
        for row in rows.tolist():
            drawn[row] = self.draw(histories[row].tolist())
        return drawn

    def polite_choices(self, ids: Sequence[int]) -> tuple[Ints, Floats]:
        """`choices`, less the words that `draw` would refuse."""
        banned: list[int] = []
        manners, judged = self.manners(ids), np.zeros(self.model.vocabulary.size, bool)
        while True:
            words, weights = self.choices(ids, banned)
            words, weights = words[weights > 0], weights[weights > 0]
            new, token = words[~judged[words]].tolist(), self.model.vocabulary.token
            if not (refused := [word for word in new if not manners.allows([token(word)])]):
                return words, weights
            banned += refused
            judged[words] = True

    def manners(self, ids: Sequence[int]) -> Manners:
        return manners_after(self._written, map(self.model.vocabulary.token, ids))

    @property
    def unshaped(self) -> bool:
        """Whether tokens come as the model gives them, so that it can draw for a whole batch."""
        plain = SamplingOptions(smoothed=self.options.smoothed)
        return self.options == plain and not self.avoided and not self.avoided_phrases
