"""Learns word classes by exchange: each word moves to the class that best predicts its neighbours.

The objective is the likelihood of a class bigram model,  Σ N(c, d) log N(c, d) − 2 Σ N(c) log N(c),
where N(c, d) counts a word of class c before one of class d, and N(c) the words of class c.

Moving a word into a class adds its counts to that class's cells. Adding n to a cell N raises
N log N by about n (1 + log(N + n / e)), which is exact when N is 0. Say that `cat` occurs 4 times,
always after a determiner, and that two classes are equal in size and in what follows them. In the
one with N(determiner, class) = 100 it gains 4 (1 + log 101.5) = 22.5, and in the one with 1, only
4 (1 + log 2.5) = 7.6. So `cat` joins the words that follow determiners. The gains of many words for
all classes are one matrix product, and those words then move together.
"""

import math
from collections import Counter

import numpy as np

from foretype.support.arrays import Flags, Ints, narrowest, run_heads, tally
from foretype.text.vocabulary import END_ID, FIRST_WORD, START_ID, Vocabulary

_RARE = 3  # a word seen less often has too few neighbours to go by
_MOST_WORDS = 20_000
_PASSES = 6
_ROOM = 0.1  # of its size is what a class can take in at once
_CELLS_PER_BATCH = 300_000
_MARKER_CLASSES = 2


class Neighbours:
    """How often units stand side by side. A unit is a word, or all rare words of one look."""

    def __init__(self, vocabulary: Vocabulary, ids: Ints) -> None:
        self.unit_of = _units(vocabulary, np.bincount(ids, minlength=vocabulary.size))
        units = self.unit_of.take(ids)
        self.size = size = int(self.unit_of.max()) + 1
        self.counts = np.bincount(units, minlength=size)
        left, right = units[:-1], units[1:]
        # A unit's row lists what follows it and then, offset by `size`, what comes before it.
        keys, counts = tally(
            np.concatenate([left * 2 * size + right, right * 2 * size + size + left])
        )
        self.owners, self.others = np.divmod(keys, 2 * size)
        self.together = counts.astype(np.float32)
        self.starts = self.owners.searchsorted(np.arange(size + 1))

    def cluster(self, classes: int, seed: int) -> Ints:
        """A class for each word. `<s>` and `</s>` have one each, to themselves."""
        classes = min(classes + _MARKER_CLASSES, self.size)
        member = np.random.default_rng(seed).integers(_MARKER_CLASSES, classes, self.size)
        member[:classes] = np.arange(classes)
        sides = np.concatenate([member, member + classes])
        # Column c holds class c's counts with each class after it, then with each class before it.
        cells = sides[self.others] * classes + member[self.owners]
        table = np.bincount(cells, self.together, 2 * classes**2).astype(np.float32)
        table = table.reshape(-1, classes)
        totals = np.bincount(member, self.counts, classes)
        step = min(_CELLS_PER_BATCH // classes, len(self.owners) // 100 + 1)
        edges = np.unique(self.owners[self.starts[_MARKER_CLASSES] :: step]).tolist()
        for _ in range(_PASSES):
            for first, last in zip(edges, [*edges[1:], self.size], strict=True):
                self._exchange(first, last, sides, table, totals)
        return narrowest(np.unique(sides[: self.size], return_inverse=True)[1].take(self.unit_of))

    def _exchange(
        self, first: int, last: int, sides: Ints, table: np.ndarray, totals: np.ndarray
    ) -> None:
        """Moves each of a run of units to its best class, as if the others stayed."""
        classes = len(totals)
        pairs = slice(self.starts[first], self.starts[last])
        owners, others, together = self.owners[pairs], self.others[pairs], self.together[pairs]
        cells = np.bincount((owners - first) * 2 * classes + sides[others], together)
        filled = np.flatnonzero(cells)
        unit, row = np.divmod(filled, 2 * classes)
        n = cells[filled].astype(np.float32)
        old, counts = sides[first:last].copy(), self.counts[first:last]
        rows = table.take(row, axis=0)
        rows[np.arange(len(row)), old[unit]] -= n
        rows += (n / math.e)[:, None]
        weights = np.zeros((last - first, len(row)), np.float32)
        weights[unit, np.arange(len(row))] = n
        without = totals - counts[:, None] * (old[:, None] == np.arange(classes))
        gains = weights @ np.log(rows, out=rows)
        gains -= 2 * counts[:, None] * np.log(without + (counts[:, None] + 1e-9) / math.e)
        new = gains[:, _MARKER_CLASSES:].argmax(axis=1) + _MARKER_CLASSES
        moved = _without_herds(new != old, new, counts, totals)
        if not moved.any():
            return
        new = np.where(moved, new, old)
        changed = moved[owners - first]
        owners, others, together = owners[changed], others[changed], together[changed]
        # A pair of two moving units is listed twice, once from each side.
        partner = others % self.size - first
        together = together / (
            1 + (moved.take(partner, mode="clip") & (partner >= 0) & (partner < len(moved)))
        )
        for sign, members in ((-1, old), (1, new)):
            sides[first:last], sides[self.size + first : self.size + last] = (
                members,
                members + classes,
            )
            own, other = sides[owners], sides[others]
            mirrored = own + classes * (other < classes)
            cells = np.concatenate([other * classes + own, mirrored * classes + other % classes])
            np.add.at(table.reshape(-1), cells, np.tile(sign * together, 2).astype(np.float32))
            np.add.at(totals, members, sign * counts)


def _without_herds(moved: Flags, new: Ints, counts: Ints, totals: np.ndarray) -> Flags:
    """A small class attracts every unit at once. Those that would swamp it must wait."""
    movers = np.flatnonzero(moved)
    movers = movers[new[movers].argsort(kind="stable")]
    ahead = counts[movers].cumsum() - counts[movers]
    ahead -= np.maximum.accumulate(ahead * run_heads(new[movers]))
    moved[movers[ahead > _ROOM * totals[new[movers]]]] = False
    return moved


def _units(vocabulary: Vocabulary, counts: Ints) -> Ints:
    """Numbers the units, commonest first after `<s>` and `</s>`."""
    least = max(_RARE, int(np.sort(counts)[-_MOST_WORDS:][0]) + (vocabulary.size > _MOST_WORDS))
    rare = counts < least
    rare[[START_ID, END_ID]] = False
    rare_words = np.flatnonzero(rare).tolist()
    looks = [_look(vocabulary.form(word)) if word >= FIRST_WORD else "" for word in rare_words]
    often = Counter(looks)
    numbers = {"": 0}
    units = np.arange(vocabulary.size)
    units[rare_words] = [
        vocabulary.size
        + numbers.setdefault(look if often[look] >= 20 else look[:1].strip("a"), len(numbers))
        for look in looks
    ]
    sizes = np.bincount(units, counts + 1e-6)
    sizes[[START_ID, END_ID]] = np.inf
    ranks: Ints = np.argsort(np.argsort(-sizes, kind="stable")).take(units)
    return ranks


def _look(word: str) -> str:
    """A word's shape and ending, which say much about its part of speech."""
    if word[0].isdigit() or word[0].isupper():
        return "0" if word[0].isdigit() else "A"
    return "a" + word[-2 if word.isascii() else -1 :]
