"""Builds a sentence through a given word, by walking backward from it."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from foretype.sampling.sampler import Sampler
from foretype.text.vocabulary import END_ID, START_ID

_WALKS_FORWARD, _WALKS_BACKWARD = 8, 4
_BRIDGE = 6  # tokens on either side of a join


def contains(ids: Sequence[int], phrase: Sequence[int]) -> bool:
    return any([*ids[start : start + len(phrase)]] == [*phrase] for start in range(len(ids)))


def lead_up_to(
    sampler: Sampler, history: list[int], target: Sequence[int], room: int, whole: bool
) -> list[int] | None:
    """Tokens that follow `history` and end with `target`, after at most `room` others.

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


def _walk_forward(sampler: Sampler, history: list[int]) -> list[int]:
    drawn: list[int] = []
    while len(drawn) < _BRIDGE and (word := sampler.draw(history + drawn)) != END_ID:
        drawn.append(word)
    return drawn


def _walk_backward(sampler: Sampler, target: Sequence[int], steps: int) -> list[int]:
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
    sampler: Sampler, history: list[int], joins: Sequence[tuple[tuple[int, ...], tuple[int, ...]]]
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
    found = sampler.model.counts.matched(np.array(ids)).astype(int)
    shortfall = np.append(0, (order - found).cumsum())
    gaps = shortfall[ends] - shortfall[seams] + order * (found[seams] == 1)
    return int((gaps + sampler.random.random(len(joins))).argmin())
