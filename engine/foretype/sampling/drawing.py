"""Draws ways to finish a sentence: many at once where the options allow, else one at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from foretype.sampling.drawn import Drawn
from foretype.sampling.including import contains, lead_up_to
from foretype.sampling.options import pick
from foretype.sampling.request import LONGEST
from foretype.sampling.sampler import Sampler
from foretype.sampling.unseen import Branch, Prefix, take_out
from foretype.support.arrays import Ints
from foretype.text.vocabulary import END_ID, START_ID

LEAST_IN_BULK = 64  # sentences; fewer are drawn faster one at a time
_RAMBLING = 30  # tokens, after which a high temperature no longer holds back `</s>`
_ALPHABET = 1000  # a smaller vocabulary, unless it is of prose, is one of letters or symbols


def loop_length(sampler: Sampler) -> int:
    """So many tokens in a row make a loop if they come twice in one sentence."""
    vocabulary = sampler.model.vocabulary
    if vocabulary.tokenizer.prose or vocabulary.size > _ALPHABET:
        return 3 if sampler.model.order > 2 else 2
    return 12


class SentenceSampler:
    """A sentence stops at `most` + 1 tokens, so that its length shows that it did not end."""

    def __init__(
        self, sampler: Sampler, history: list[int], targets: list[list[int]], most: int | None
    ) -> None:
        self._sampler, self._history, self._targets = sampler, history, targets
        self._cut = LONGEST if most is None else min(most + 1, LONGEST)
        self._context = loop_length(sampler) - 1
        # Spread over a whole vocabulary, a high temperature leaves `</s>` almost no chance.
        options = sampler.options
        hot = options.smoothed and options.temperature > 1 and not options.certain
        self._rambling = min(_RAMBLING, self._cut // 2) if hot else LONGEST
        # Once it is set, `</s>` is withheld from a shorter sentence, which is a last resort.
        self.least: int | None = None
        self.unseen: Prefix | None = None  # once it is set, no sentence comes twice

    @property
    def in_bulk(self) -> bool:
        steered = self._targets or self.unseen or self.least is not None
        return self._sampler.unshaped and not steered

    @property
    def exhausted(self) -> bool:
        return self.unseen is not None and not self.unseen.left

    def draw(self, count: int) -> Drawn:
        if count >= LEAST_IN_BULK and self.in_bulk:
            return self._draw_in_bulk(count)
        drawn = [self._draw_one() for _ in range(count) if not self.exhausted]
        return Drawn.of([ids for ids in drawn if ids is not None])

    def _through_targets(self) -> list[int] | None:
        """The history, carried on through each phrase to include. None if one did not fit."""
        ids = list(self._history)
        for done, place in enumerate(self._sampler.random.permutation(len(self._targets)).tolist()):
            if not contains(ids, target := self._targets[place]):
                room = self._cut - 1 - len(ids) + len(self._history) - sum(map(len, self._targets))
                room //= len(self._targets) - done
                lead = lead_up_to(self._sampler, ids, target, room, whole=self.least is None)
                if lead is None:
                    return None
                ids += lead
        return ids

    def _draw_one(self) -> list[int] | None:
        if (ids := self._through_targets()) is None:
            return None
        given, prefix = len(self._history), self.unseen
        path: list[Branch] = []
        # The tokens that have followed each context in this sentence.
        taken: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for end in range(given, len(ids)):
            taken[tuple(ids[:end][-self._context :])].append(ids[end])
        while (length := len(ids) - given) < self._cut:
            followers = taken[tuple(ids[-self._context :])]
            banned = [END_ID] * (length < (self.least or 0)) + self._looping(ids, followers)
            if prefix is not None:
                word = self._draw_unseen(ids, banned, prefix, path)
                prefix = prefix.children.setdefault(word, Prefix())
            elif length >= self._rambling and END_ID not in banned and self._would_end(ids):
                word = END_ID
            else:
                word = self._sampler.draw(ids, banned)
            if word == END_ID:
                break
            followers.append(word)
            ids.append(word)
        if prefix is not None:
            take_out(prefix, path)
        return ids[given:]

    def _would_end(self, ids: Sequence[int]) -> bool:
        """A draw of `</s>` or not, at the chance that the model itself gives it."""
        distribution = self._sampler.model.with_fallback.next_distribution(ids)
        return self._sampler.random.random() < distribution.over(range(END_ID, END_ID + 1)).item()

    def _looping(self, ids: Sequence[int], followers: list[int]) -> list[int]:
        """The tokens to ban against a loop: those that followed this context before."""
        if not followers or not self._sampler.options.sharpened:
            return []
        words, _ = next(self._sampler.model.counts.neighbours(ids))
        # The corpus itself may say a thing twice.
        forced = (
            len(words) == 1 and followers.count(words[0]) < 2 and not self._sampler.options.smoothed
        )
        return [] if forced else followers

    def _draw_unseen(
        self, ids: Sequence[int], banned: list[int], prefix: Prefix, path: list[Branch]
    ) -> int:
        """An impolite sentence is turned down later, so no token needs to be judged here."""
        words, weights = self._sampler.choices(ids, banned)
        probs = prefix.discount(words, weights)
        place = pick(probs, self._sampler.random.random())
        probs[place] = 0
        path.append((prefix, float(weights[place] / weights.sum()), float(probs.sum())))
        return int(words[place])

    def _draw_in_bulk(self, count: int) -> Drawn:
        sampler = self._sampler
        states = np.full(count, -1)
        draw: Callable[[Ints], Ints]
        if sampler.options.smoothed:
            width, start = sampler.model.context_length, self._history
            draw = sampler.draw_smoothed
        else:
            width = sampler.model.order - 1
            start = [START_ID] * width + self._history
            draw = lambda rows: sampler.model.counts.draw_many(  # noqa: E731
                rows, sampler.random.random(len(rows)), states
            )
        width = max(width, 1)
        # A column for each sentence, so that a step appends one contiguous row.
        windows: Ints = np.array(start[-width:], np.int32)[:, None].repeat(count, 1)
        alive: Ints = np.arange(count)
        columns: list[tuple[Ints, Ints]] = []
        while len(alive) and len(columns) < self._cut:
            words = draw(windows.T)
            if len(going := (words != END_ID).nonzero()[0]) < len(alive):
                alive, words, states = alive.take(going), words.take(going), states.take(going)
                windows = windows.take(going, 1)
            windows = np.concatenate([windows, words[None]])[-width:]
            columns.append((alive, words))
        owners, tokens = map(np.concatenate, zip(*columns, strict=True))
        steps = np.arange(len(columns)).repeat([len(alive) for alive, _ in columns])
        lengths, ids = np.bincount(owners, minlength=count), np.empty(len(tokens), np.int64)
        ids[(lengths.cumsum() - lengths).take(owners) + steps] = tokens
        return Drawn(ids, lengths)
