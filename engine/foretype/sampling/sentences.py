"""Draws ways to finish a sentence: many at once where the options allow, else one at a time."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from foretype.sampling.prompt import Endings
from foretype.sampling.tokens import TokenSampler, pick
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import END_ID, START_ID

LONGEST = 1000  # tokens; a text without sentence ends would never stop
LEAST_IN_BULK = 64  # sentences; fewer are drawn faster one at a time
_RAMBLING = 30  # tokens, after which a high temperature no longer holds back `</s>`
_ALPHABET = 1000  # a smaller vocabulary, unless it is of prose, is one of letters or symbols
_WALKS_FORWARD, _WALKS_BACKWARD = 8, 4
_BRIDGE = 6  # tokens on either side of a join


class Prefix:
    """A node in the tree of what has been drawn, which serves to draw without replacement."""

    def __init__(self) -> None:
        self.children: dict[int, Prefix] = {}
        self.left = 1.0  # the share of the sentences with this prefix that is not yet drawn

    def discount(self, words: Ints, weights: Floats) -> Floats:
        """Each next token's probability, less that of the sentences already drawn through it."""
        probs: Floats = weights / weights.sum()
        for word, child in self.children.items():
            probs[words == word] *= child.left
        return probs


# A prefix, the chance of the token drawn after it, and the chance left to all the other tokens.
Branch = tuple[Prefix, float, float]


def _take_out(last: Prefix, path: Sequence[Branch]) -> None:
    """Removes the sentence that ends at `last`, and updates each prefix on the way to it.

    What is left is summed afresh, because subtracting what is gone would never reach exactly 0.
    """
    last.left = left = 0.0
    for prefix, prob, others in reversed(path):
        prefix.left = left = others + prob * left


def loop_length(sampler: TokenSampler) -> int:
    """So many tokens in a row make a loop if they come twice in one sentence."""
    vocabulary = sampler.model.vocabulary
    if vocabulary.tokenizer.prose or vocabulary.size > _ALPHABET:
        return 3 if sampler.model.order > 2 else 2
    return 12


class SentenceSampler:
    """A sentence stops at `most` + 1 tokens, so that its length shows that it did not end."""

    def __init__(
        self, sampler: TokenSampler, history: list[int], targets: list[list[int]], most: int | None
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

    def draw(self, count: int) -> Endings:
        if count >= LEAST_IN_BULK and self.in_bulk:
            return self._draw_in_bulk(count)
        drawn = [self._draw_one() for _ in range(count) if not self.exhausted]
        return Endings.of([ids for ids in drawn if ids is not None])

    def _through_targets(self) -> list[int] | None:
        """The history, carried on through each phrase to include. None if one did not fit."""
        ids = list(self._history)
        for done, place in enumerate(self._sampler.random.permutation(len(self._targets)).tolist()):
            if not contains(ids, target := self._targets[place]):
                room = self._cut - 1 - len(ids) + len(self._history) - sum(map(len, self._targets))
                room //= len(self._targets) - done
                lead = _lead_up_to(self._sampler, ids, target, room, whole=self.least is None)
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
            banned = self._looping(ids, followers)
            if length < (self.least or 0):
                banned = [END_ID, *banned]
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
            _take_out(prefix, path)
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

    def _draw_in_bulk(self, count: int) -> Endings:
        sampler, smoothed = self._sampler, self._sampler.options.smoothed
        width = max(sampler.model.context_length if smoothed else sampler.model.order - 1, 1)
        start = self._history if smoothed else [START_ID] * width + self._history
        states = np.full(count, -1)
        # A column for each sentence, so that a step appends one contiguous row.
        windows: Ints = np.array(start[-width:], np.int32)[:, None].repeat(count, 1)
        alive: Ints = np.arange(count)
        columns: list[tuple[Ints, Ints]] = []
        while len(alive) and len(columns) < self._cut:
            words = sampler.draw_many(windows.T, states)
            if len(going := (words != END_ID).nonzero()[0]) < len(alive):
                alive, words, states = alive.take(going), words.take(going), states.take(going)
                windows = windows.take(going, 1)
            windows = np.concatenate([windows, words[None]])[-width:]
            columns.append((alive, words))
        owners, tokens = map(np.concatenate, zip(*columns, strict=True))
        steps = np.arange(len(columns)).repeat([len(alive) for alive, _ in columns])
        lengths, ids = np.bincount(owners, minlength=count), np.empty(len(tokens), np.int64)
        ids[(lengths.cumsum() - lengths).take(owners) + steps] = tokens
        return Endings(ids, lengths)


def contains(ids: Sequence[int], phrase: Sequence[int]) -> bool:
    return any([*ids[start : start + len(phrase)]] == [*phrase] for start in range(len(ids)))


def _lead_up_to(
    sampler: TokenSampler, history: list[int], target: Sequence[int], room: int, whole: bool
) -> list[int] | None:
    """Tokens that follow `history` and end with `target`, after at most `room` others.

    They come from walks backward from the target, joined to walks forward from the history.
    If they must be `whole`, a walk backward that finds no `<s>` in that room gives None.
    """
    if history == [START_ID]:
        first, *rest = _walk_backward(sampler, target, max(room, 0) + 1)
        return None if whole and first != START_ID else rest
    heads: set[tuple[int, ...]] = {()}
    heads.update(*(_beginnings(_walk_forward(sampler, history)) for _ in range(_WALKS_FORWARD)))
    tails = {tuple(target)}
    for _ in range(_WALKS_BACKWARD):
        walk = _walk_backward(sampler, target, _BRIDGE)
        tails.update(tuple(walk[start:]) for start in range(1, len(walk) - len(target)))
    joins = [
        (head, tail)
        for head, tail in product(sorted(heads), sorted(tails))
        if len(head) + len(tail) - len(target) <= max(room, 0)
    ]
    head, tail = joins[_smoothest(sampler, history, joins)]
    return [*head, *tail]


def _beginnings(ids: list[int]) -> set[tuple[int, ...]]:
    return {tuple(ids[:end]) for end in range(1, len(ids) + 1)}


def _walk_forward(sampler: TokenSampler, history: list[int]) -> list[int]:
    drawn: list[int] = []
    while len(drawn) < _BRIDGE and (word := sampler.draw(history + drawn)) != END_ID:
        drawn.append(word)
    return drawn


def _walk_backward(sampler: TokenSampler, target: Sequence[int], steps: int) -> list[int]:
    """Ends at `<s>`, or after `steps` tokens."""
    ids = list(target)
    while ids[0] != START_ID and len(ids) < len(target) + steps:
        # Where likely tokens are favoured, a cycle would go on and on.
        if sampler.options.certain:
            banned = ids
        else:
            again = [at for at in range(1, len(ids)) if ids[at : at + 2] == ids[:2]]
            banned = [ids[at - 1] for at in again if sampler.options.sharpened]
        ids.insert(0, sampler.draw(ids, banned, backward=True))
    return ids


def _smoothest(
    sampler: TokenSampler,
    history: list[int],
    joins: Sequence[tuple[tuple[int, ...], tuple[int, ...]]],
) -> int:
    """The index of a join across which the model finds the longest n-grams; ties are random."""
    order = sampler.model.order
    context_length = max(order - 1, 1)
    ids: list[int] = []
    seams, ends = [], []
    for head, tail in joins:
        ids += [END_ID, *(*history[-context_length:], *head)[-context_length:]]
        seams.append(len(ids))
        ids += tail[:context_length]
        ends.append(len(ids))
    found = sampler.model.plain.token_probs(np.array(ids)).order.clip(max=order).astype(int)
    shortfall = np.append(0, (order - found).cumsum())
    gaps = shortfall[ends] - shortfall[seams] + np.where(found[seams] == 1, order, 0)
    return int((gaps + sampler.random.random(len(joins))).argmin())
