"""An n-gram model's counts, as sampling and explaining need them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from foretype.lm.base import TrainingCounts
from foretype.lm.proposals import CumulativeTable
from foretype.ngram.counting import all_suffix_entries
from foretype.ngram.fingerprint import Fingerprint
from foretype.ngram.level import Level, matches
from foretype.ngram.proposals import by_context, contexts_of
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID


def weights_of(level: Level, entries: Ints | slice) -> Floats:
    """Counts, or an ARPA model's listed probabilities."""
    values = level.discounted if level.occurrences is None else level.occurrences
    return values.take(level.table.count_rows(entries)).astype(float)


class NGramCounts(TrainingCounts):
    def __init__(self, levels: list[Level], tokens: int, fingerprint: Fingerprint | None) -> None:
        self._levels, self.tokens, self._fingerprint = levels, tokens, fingerprint
        self._tables: dict[int, CumulativeTable] = {}  # by order
        self.sizes = [len(level.table) for level in levels]
        if levels[0].occurrences is None:  # ARPA always lists <unk>, so look for a word after it
            self.saw_unknown = len(levels) > 1 and UNKNOWN_ID in levels[1].table.contexts(slice(1))
        else:
            self.saw_unknown = bool(weights_of(levels[0], np.array([UNKNOWN_ID]))[0])

    def after(self, history: Sequence[int]) -> dict[int, int] | None:
        _, level, context = matches(self._levels, history)[-1]
        if level.occurrences is None:
            return None
        entries = level.table.after(context, range(level.table.vocab_size))
        counts = weights_of(level, entries).astype(int)
        return dict(zip(level.table.words(entries).tolist(), counts.tolist(), strict=True))

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        if self._fingerprint is None:
            return None
        return self._fingerprint.recited(ids) if partly else self._fingerprint.seen(ids)

    def may_contain(self, ids: Ints) -> Flags:
        if self._fingerprint is None:
            return np.zeros(np.count_nonzero(ids == START_ID), bool)
        return self._fingerprint.may_contain(ids)

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        """`states` hold each row's context at the highest order, to spare searching for it."""
        top = len(self._levels)
        if len(lost := (states < 0).nonzero()[0]):
            states[lost] = contexts_of(self._levels, windows[lost], top)
        table = self._table(top)
        if (seen := table.filled.take(states)).all():  # as is usual
            words, states[:] = self._outcomes.take(table.draw(states, rolls), axis=0).T
            return np.asarray(words)
        drawn, entries = np.zeros(len(rolls), np.int64), table.draw(states[seen], rolls[seen])
        drawn[seen], states[seen] = self._outcomes.take(entries, axis=0).T
        waiting = (~seen).nonzero()[0]
        states[waiting] = -1
        for order in range(top - 1, 0, -1):
            table, contexts = self._table(order), contexts_of(self._levels, windows[waiting], order)
            seen = table.filled.take(contexts)
            entries = table.draw(contexts[seen], rolls[waiting[seen]])
            drawn[waiting[seen]] = self._levels[order - 1].table.words(entries)
            if not len(waiting := waiting[~seen]):
                break
        return drawn

    @cached_property
    def _outcomes(self) -> Ints:
        """For each n-gram of the highest order, its word and the context that it leaves."""
        tables = [level.table for level in self._levels]
        contexts = [np.zeros(len(tables[0]), np.int32), *all_suffix_entries(tables)][-1]
        return np.stack([tables[-1].words(), contexts], axis=1, dtype=np.int32)

    def _table(self, order: int) -> CumulativeTable:
        if order not in self._tables:
            level = self._levels[order - 1]
            weights = np.where(level.table.words() >= END_ID, weights_of(level, slice(None)), 0)
            counted = level.occurrences is not None
            self._tables[order] = by_context(level, weights.astype(int if counted else float))
        return self._tables[order]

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
