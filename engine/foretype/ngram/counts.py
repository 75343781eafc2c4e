"""An n-gram model's counts, as sampling and explaining need them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from foretype.lm.base import TrainingCounts
from foretype.ngram.fingerprint import Fingerprint
from foretype.ngram.level import Level, matches
from foretype.ngram.sampler import BatchSampler, weights_of
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID


class NGramCounts(TrainingCounts):
    def __init__(self, levels: list[Level], tokens: int, fingerprint: Fingerprint | None) -> None:
        self._levels, self._tokens, self._fingerprint = levels, tokens, fingerprint
        self._sampler = BatchSampler(levels)

    @property
    def tokens(self) -> int:
        return self._tokens

    @property
    def sizes(self) -> list[int]:
        return [len(level.table) for level in self._levels]

    @cached_property
    def saw_unknown(self) -> bool:
        if self._levels[0].occurrences is None:
            return any(level.has(UNKNOWN_ID) for level in self._levels[1:2])
        return bool(weights_of(self._levels[0], np.array([UNKNOWN_ID]))[0])

    def after(self, history: Sequence[int]) -> dict[int, int] | None:
        _, level, context = matches(self._levels, history)[-1]
        if level.occurrences is None:
            return None
        entries = level.table.after(context, range(level.table.vocab_size))
        counts = weights_of(level, entries).astype(int)
        return dict(zip(level.table.words(entries).tolist(), counts.tolist(), strict=True))

    def matched(self, ids: Ints) -> Ints:
        orders, entries = np.ones(len(ids), np.uint8), ids
        for order, level in enumerate(self._levels[1:], 2):
            entries = np.append(len(level.table), level.table.find(entries[:-1], ids[1:]))
            orders[entries < len(level.table)] = order
        return orders

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        if self._fingerprint is None:
            return None
        return self._fingerprint.recited(ids) if partly else self._fingerprint.seen(ids)

    def may_contain(self, ids: Ints) -> Flags:
        if self._fingerprint is None:
            return np.zeros(np.count_nonzero(ids == START_ID), bool)
        return self._fingerprint.may_contain(ids)

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        return self._sampler.draw_many(windows, rolls, states)

    def neighbours(
        self, ids: Sequence[int], backward: bool = False
    ) -> Iterator[tuple[Ints, Floats]]:
        return self._before(ids) if backward else self._following(ids)

    def _following(self, history: Sequence[int]) -> Iterator[tuple[Ints, Floats]]:
        """Neither `<unk>` nor `<s>` is ever drawn going forward: they are the ids below `</s>`."""
        for _, level, context in reversed(matches(self._levels, history)):
            entries = level.table.after(context, range(END_ID, level.table.vocab_size))
            if entries.start < entries.stop:
                yield level.table.words(entries), weights_of(level, entries)

    def _before(self, tail: Sequence[int]) -> Iterator[tuple[Ints, Floats]]:
        """The tokens seen just before the start of `tail`; `<s>` ends a walk backward."""
        found = []
        if len(self._levels) > 1:
            entries: Ints = np.flatnonzero(self._bigram_words == tail[0])
            words = self._levels[1].table.contexts(entries)
            entries, words = entries[words >= START_ID], words[words >= START_ID]
            found.append((words, weights_of(self._levels[1], entries)))
            for level, word in zip(self._levels[2:], tail[1:], strict=False):
                entries = level.table.find(entries, np.array(word))
                seen = entries < len(level.table)
                entries, words = entries[seen], words[seen]
                found.append((words, weights_of(level, entries)))
        for words, weights in reversed(found):
            if self._levels[0].occurrences is None:
                # An ARPA model lists P(tail | word), and Bayes' rule wants P(word) beside it.
                priors = weights_of(self._levels[0], np.where(words == START_ID, END_ID, words))
                weights = weights * priors
            if len(words):
                yield words, weights
        words, weights = next(self._following([]))
        yield np.where(words == END_ID, START_ID, words), weights

    @cached_property
    def _bigram_words(self) -> Ints:
        return self._levels[1].table.words().astype(np.int32)
