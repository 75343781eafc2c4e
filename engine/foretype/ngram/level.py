"""One order of a smoothed model: its n-grams, and the weights that turn them into probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foretype.lm.distribution import Distribution, TermSum
from foretype.ngram.smoothing import Smoothing
from foretype.support.arrays import Flags, Floats, Ints, blocks, group, in_parallel, look_up
from foretype.text.vocabulary import END_ID, START_ID, last_sentence

_FEW, _RUN = 2048, 32  # keys: too few to sort before a search, and those compared in one step


@dataclass(frozen=True, eq=False, repr=False)
class NGramTable:
    """Each entry is `(context × vocab_size + word) << shift | count_row`.

    A context is an entry's number in the table one order down, so a key's size does not grow
    with the order. The count row points into the small arrays of counts, in which all n-grams
    with equal counts share a row. With a `shift` of 0, every entry has a row of its own.
    docs/architecture.md follows one trigram through these arrays.
    """

    keys: Ints
    vocab_size: int
    shift: int = 0

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, contexts: Ints, words: Ints, ascending: bool = False) -> Ints:
        """The number of each entry; `len(self)` stands for none. Say if the pairs are in order."""
        pairs = contexts * self._constants[0] + words
        return (
            self._search(pairs)[0] if ascending else look_up(lambda at: self._search(at)[0], pairs)
        )

    def search(self, contexts: Ints, words: Ints) -> tuple[Ints, Ints, Flags]:
        """`find`, with each entry's count row, and marks for the pairs that have neither."""
        pairs = contexts * self._constants[0] + words
        if len(pairs) < _FEW:
            return self._search(pairs)
        examples, member = group(pairs)
        entries, count_rows, _ = self._search(pairs.take(examples))
        entries = entries.take(member)
        return entries, count_rows.take(member), entries == len(self)

    def _search(self, pairs: Ints) -> tuple[Ints, Ints, Flags]:
        _, per_word, none = self._constants
        wanted = pairs * per_word
        # `_runs` reads the whole table, so it waits until enough short searches have come.
        if len(wanted) < _FEW and next(self._short_searches) > len(self.keys) // _FEW > 0:
            entries = self._search_by_runs(wanted)
        else:
            entries = self.keys.searchsorted(wanted)
        # The key of the very pair differs from what was wanted only by its count row.
        keys = self.keys.take(entries, mode="clip") if len(self.keys) else wanted + per_word
        rest = keys ^ wanted
        missing = rest >= per_word
        np.putmask(entries, missing, none)
        return entries, rest if self.shift else entries, missing

    def _search_by_runs(self, wanted: Ints) -> Ints:
        """Where each key would be. Most steps of a plain bisection would miss the CPU's cache."""
        last_keys, starts, runs = self._runs
        first = starts[last_keys.searchsorted(wanted)]
        places: Ints = first + (runs[first] < wanted[:, None]).argmin(1)
        return places

    @cached_property
    def _runs(self) -> tuple[Ints, Ints, Ints]:
        """The last key of each run of keys, where each run starts, and the run from any start."""
        starts = np.arange(0, len(self) + 1, _RUN).clip(max=len(self) - _RUN)
        return self.keys[_RUN - 1 :: _RUN].copy(), starts, sliding_window_view(self.keys, _RUN)

    @cached_property
    def _short_searches(self) -> Iterator[int]:
        return count()

    @cached_property
    def _constants(self) -> list[Ints]:
        """Numbers as arrays, which NumPy takes in half the time, and which make a key 64 bits."""
        numbers = self.vocab_size, 1 << self.shift, len(self)
        return [np.array(number, np.int64) for number in numbers]

    def find_one(self, context: int, word: int) -> int:
        wanted, none = context * self.vocab_size + word, len(self)
        place = int(self.keys.searchsorted(wanted << self.shift))
        return place if place < none and self.keys.item(place) >> self.shift == wanted else none

    def after(self, context: int, words: range) -> slice:
        """The entries that follow one context with a word in a range."""
        first = context * self.vocab_size
        edges = (first + words.start) << self.shift, (first + words.stop) << self.shift
        return slice(*self.keys.searchsorted(edges).tolist())

    def contexts(self, entries: Ints | slice = slice(None)) -> Ints:
        return self.keys[entries] // (self.vocab_size << self.shift)

    def words(self, entries: Ints | slice = slice(None)) -> Ints:
        keys = self.keys[entries] >> self.shift
        # NumPy vectorises `//` by a constant, but not `%`.
        keys -= keys // self.vocab_size * self.vocab_size
        return keys

    def count_rows(self, entries: Ints | slice = slice(None)) -> Ints:
        if self.shift:
            return self.keys[entries] & ((1 << self.shift) - 1)
        return np.arange(*entries.indices(len(self))) if isinstance(entries, slice) else entries

    def subset(self, live: Flags, numbers: Ints | None) -> "NGramTable":
        """Only the `live` entries. `numbers` has each context's new place, if any were dropped."""
        keys = self.keys[live]
        if numbers is not None:
            contexts = self.contexts()[live]
            keys -= (contexts - numbers[contexts]) * (self.vocab_size << self.shift)
        return replace(self, keys=keys)

    def state(self) -> dict[str, Any]:
        return {"keys": self.keys, "width": self.vocab_size, "shift": self.shift}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "NGramTable":
        return cls(state["keys"], state["width"], state["shift"])


def count_of_counts(table: NGramTable, counts: Ints) -> list[int]:
    """How many entries have each count from 0 to 7, and then any more. `counts` are by row."""
    small = counts.clip(0, 8).astype(np.intp)

    def of_block(block: slice) -> Ints:
        return np.bincount(small.take(table.count_rows(block)), minlength=9)

    return list(sum(in_parallel(of_block, blocks(len(table), 1 << 17)), np.zeros(9, int)).tolist())


_ZERO = np.array(0.0)
_NOTHING = np.zeros(0, np.intp), np.zeros(0)
_KEYS_IN_FILE = {
    "occurrences": "occurrences",
    "continuations": "continuations",
    "discounted": "kept",
    "context_rows": "profiles",
    "denominators": "denominators",
    "backoff_weight": "passed",
}


class Terms(NamedTuple):
    """The formula in `smoothing`, worked out for each position of a stream."""

    contexts: Ints
    entries: Ints
    missing: Flags
    denominators: Floats
    share: Floats
    backoff_weight: Floats
    lower: Floats
    prob: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    table: NGramTable
    # One entry for each count row. An ARPA model has its probabilities in `discounted`.
    occurrences: Ints | None
    continuations: Ints | None
    discounted: Floats
    # Each context's row of the two arrays below. One extra context stands for all unseen ones.
    context_rows: Ints
    denominators: Floats
    backoff_weight: Floats
    before_pruning: dict[str, list[int]] | None = None  # the `count_of_counts` that it had

    @cached_property
    def count_of_counts(self) -> dict[str, list[int]]:
        """Of the text's n-grams, by their "occurrences" and by the "contexts" before them."""
        assert self.occurrences is not None
        assert self.continuations is not None
        return self.before_pruning or {
            "occurrences": count_of_counts(self.table, self.occurrences),
            "contexts": count_of_counts(self.table, self.continuations),
        }

    def times_followed(self, entries: Ints) -> Ints:
        """How often a token came after each entry: C(h), whatever the next order has dropped."""
        assert self.occurrences is not None
        words = self.table.words(entries)
        # The unigram <s> is not counted, but it opens as many sentences as </s> ends.
        rows = self.table.count_rows(np.where(words == START_ID, END_ID, entries))
        return np.where(words == END_ID, 0, self.occurrences.take(rows))

    def terms(self, contexts: Ints, words: Ints, lower: Floats, smoothing: Smoothing) -> Terms:
        """The formula, worked out for each pair of a context and a word."""
        entries, count_rows, missing = self.table.search(contexts, words)
        rows = self.context_rows.take(contexts).astype(np.intp)
        denominators, weight = self.denominators[rows], self.backoff_weight[rows]
        discounted = self.discounted if len(self.discounted) else np.zeros(1)
        share = discounted.take(count_rows, mode="clip") / denominators
        np.putmask(share, missing, _ZERO)
        prob = smoothing.applied_weight(share, weight) * lower + share
        return Terms(contexts, entries, missing, denominators, share, weight, lower, prob)

    def following(self, context: int, words: range) -> tuple[Ints, Floats]:
        """The words seen after a context, as places in a range of ids, and their counts."""
        table = self.table
        if context == len(self.context_rows) - 1:
            return _NOTHING
        words = range(words.start, min(words.stop, table.vocab_size))
        entries = table.after(context, words)
        places = table.keys[entries] >> table.shift
        places -= context * table.vocab_size + words.start
        return places, self.discounted.take(table.count_rows(entries))

    def subset(self, live: Flags, live_contexts: Flags | None) -> "Level":
        """Only the `live` entries and, if some contexts were dropped, the `live_contexts`."""
        own_rows = () if self.table.shift else ("occurrences", "continuations", "discounted")
        counts = {name: getattr(self, name)[live] for name in own_rows}
        numbers, rows = None, self.context_rows
        if live_contexts is not None:
            numbers, rows = live_contexts.cumsum() - 1, rows[np.append(live_contexts, True)]
        return replace(self, table=self.table.subset(live, numbers), context_rows=rows, **counts)

    def passing_unseen(self) -> "Level":
        """The same level, but a context that was never seen passes all its probability down."""
        seen = np.bincount(self.table.contexts(), minlength=len(self.context_rows)) > 0
        return replace(
            self,
            context_rows=np.where(seen, self.context_rows, np.int64(len(self.backoff_weight))),
            denominators=np.append(self.denominators, 1.0),
            backoff_weight=np.append(self.backoff_weight, 1.0),
        )

    def state(self) -> dict[str, Any]:
        arrays = {key: getattr(self, name) for name, key in _KEYS_IN_FILE.items()}
        return {"table": self.table.state(), **arrays, "before_pruning": self.before_pruning}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "Level":
        arrays = {name: state[key] for name, key in _KEYS_IN_FILE.items()}
        table = NGramTable.restore(state["table"])
        return cls(table, **arrays, before_pruning=state.get("before_pruning"))


class Match(NamedTuple):
    """The end of a history, found as a context of one level."""

    order: int
    level: Level
    context: int


def matches(levels: Sequence[Level], ids: Sequence[int] | Ints) -> list[Match]:
    """One for each order from 1 up, as far as the history reaches."""
    found = [Match(1, levels[0], 0)]
    history = last_sentence([int(word) for word in ids[-len(levels) :]])
    for order in range(2, min(len(levels), len(history) + 1) + 1):
        entry, *rest = history[1 - order :]
        for level, word in zip(levels[1:], rest, strict=False):
            entry = level.table.find_one(entry, word)
        found.append(Match(order, levels[order - 1], entry))
    return found


def feature_names(contexts: int) -> list[str]:
    """For contexts of 1 token and up: how often each was seen, and its back-off weight."""
    return [f"{name} {n}" for n in range(1, contexts + 1) for name in ("total", "back-off")]


class NGramDistribution(Distribution):
    """`Level.terms` for every next word at once.

    It is a scaled copy of `base`, plus a few more terms for the words seen after each context.
    `matches` come shortest first. The first `unused` of them only report which n-grams exist.
    """

    def __init__(
        self, matches: Sequence[Match], base: Floats, smoothing: Smoothing, unused: int = 0
    ) -> None:
        self._matches, self._base, self._smoothing = matches, base, smoothing
        self._scales = [0.0] * len(matches)
        self._base_weight = 1.0
        features: list[float] = []
        for place in reversed(range(unused, len(matches))):
            _, level, context = matches[place]
            row = level.context_rows.item(context)
            denominator, weight = level.denominators.item(row), level.backoff_weight.item(row)
            self._scales[place] = self._base_weight / denominator
            self._base_weight *= weight
            features[:0] = denominator, weight
        self.features = features

    def add_to(self, terms: TermSum, weight: float) -> None:
        base_weight = self._base_weight * weight
        terms.add_everywhere(self._base, base_weight)
        below: list[tuple[Ints, Floats]] = []

        def backed_off(places: Ints) -> Floats:
            probs = self._base[terms.words.start :].take(places) * base_weight
            for lower_places, lower_probs in below:
                at = lower_places.searchsorted(places)
                same = lower_places.take(at, mode="clip") == places
                probs += lower_probs.take(at, mode="clip") * same
            return probs

        for (order, level, context), scale in zip(self._matches, self._scales, strict=True):
            places, counts = level.following(context, terms.words)
            if len(places):
                shares = counts * (scale * weight)
                below.append((places, self._smoothing.surplus(shares, partial(backed_off, places))))
                terms.add_at(*below[-1], order)
