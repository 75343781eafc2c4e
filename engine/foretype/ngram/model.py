"""The n-gram model: one level for each order, each backing off to the one below.

Imports inside methods keep a start from loading what only training and sampling need.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foretype.errors import require
from foretype.lm.base import (
    Breakdown,
    Candidates,
    History,
    LanguageModel,
    State,
    Summary,
    TokenProbs,
    TrainingCounts,
)
from foretype.lm.proposals import Proposal
from foretype.ngram.distribution import NGramDistribution, feature_names, likely_words
from foretype.ngram.fingerprint import Fingerprint
from foretype.ngram.level import Level, Terms, matches
from foretype.ngram.proposals import Orders, contexts_of
from foretype.ngram.smoothing import (
    ALIASES,
    Additive,
    ArpaBackoff,
    BackOff,
    FallbackMLE,
    Smoothing,
    check_order,
    smoothing_named,
)
from foretype.results import Parameter
from foretype.support.arrays import BLOCK, Flags, Floats, Ints, blocks, fill, in_parallel, tally
from foretype.text.vocabulary import (
    START_ID,
    Vocabulary,
    depths_in_sentence,
    last_sentence,
    sentence_blocks,
)


@dataclass(eq=False, repr=False)
class NGramModel(LanguageModel):
    name: str
    vocabulary: Vocabulary
    levels: list[Level]
    smoothing: Smoothing
    tokens: int = 0
    fingerprint: Fingerprint | None = None

    def __post_init__(self) -> None:
        self.method = self.smoothing.name
        self.feature_names = feature_names(self.order - 1)
        self.uniform = 1 / (self.vocabulary.size - 1)  # <s> is never predicted
        self._orders: dict[int, Orders] = {}  # for proposals, by the lowest order that takes part

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def context_length(self) -> int:
        return self.order - 1

    @cached_property
    def unigrams(self) -> Floats:
        """The probability of each word at the lowest order."""
        return self._unigram_terms(np.arange(self.vocabulary.size)).prob

    @cached_property
    def uniform_probs(self) -> Floats:
        return np.where(np.arange(self.vocabulary.size) == START_ID, 0.0, self.uniform)

    def _unigram_terms(self, ids: Ints) -> Terms:
        lower = self.uniform_probs.take(ids)
        return self.levels[0].terms(ids * 0, ids, lower, self.smoothing, ascending=True)

    def _terms(
        self,
        words: Ints,
        contexts: Callable[[int, Ints], Ints],
        depths: Callable[[], Ints],
        ascending: bool = False,
    ) -> Iterator[Terms]:
        """The calculation at orders 2 and up.

        `contexts` gets an order and the entries found one order down. `depths` counts the tokens
        before each word in its sentence.
        """
        entries, probs, smoothing = words, self.unigrams.take(words), self.smoothing
        for order, level in enumerate(self.levels[1:], 2):
            lower = smoothing.lower(probs, self.uniform)
            in_order = ascending and order == self.order
            terms = level.terms(contexts(order, entries), words, lower, smoothing, in_order)
            probs = smoothing.near_start(terms.prob, probs, lambda: depths() >= order - 1)  # noqa: B023
            entries = terms.entries
            yield terms if probs is terms.prob else terms._replace(prob=probs)

    def _stream_terms(self, ids: Ints) -> Iterator[Terms]:
        def contexts(order: int, entries: Ints) -> Ints:
            """A token's context is the n-gram that ends just before it."""
            shifted = np.empty_like(entries)
            shifted[:1], shifted[1:] = len(self.levels[order - 2].table), entries[:-1]
            return shifted

        return self._terms(ids, contexts, lambda: depths_in_sentence(ids))

    def terms_by_order(self, ids: Ints) -> list[Terms]:
        """The calculation for each token of a stream, from the unigram up."""
        return [self._unigram_terms(ids), *self._stream_terms(ids)]

    def _collect(self, ids: Ints, calculation: Iterator[Terms]) -> TokenProbs:
        order, features, probs = np.ones(len(ids), np.uint8), [], None
        for length, terms in enumerate(calculation, 2):
            np.maximum(order, ~terms.missing * np.uint8(length), out=order)
            features += [terms.denominators, terms.backoff_weight]
            probs = terms.prob
        return TokenProbs(self.unigrams.take(ids) if probs is None else probs, order, features)

    def token_probs(self, ids: Ints) -> TokenProbs:
        return self._collect(ids, self._stream_terms(ids))

    def probs(self, ids: Ints) -> Floats:
        terms = list(self._stream_terms(ids))
        return terms[-1].prob if terms else self.unigrams.take(ids)

    def _window_probs(self, columns: Sequence[Ints]) -> TokenProbs:
        """`token_probs` for the last token of n-grams in ascending order, a column a place."""

        def contexts(order: int, _: Ints) -> Ints:
            entries = columns[-order]
            for level, words in zip(self.levels[1:], columns[1 - order : -1], strict=False):
                entries = level.table.find(entries, words, ascending=order == self.order)
            return entries

        def depths() -> Ints:
            padding: Ints = np.maximum(sum(column == START_ID for column in columns), 1)
            return self.order - padding

        return self._collect(columns[-1], self._terms(columns[-1], contexts, depths, True))

    def summarise(
        self, ids: Ints, marks: Flags, summary: Callable[[TokenProbs, Flags, Floats], Summary]
    ) -> Iterator[tuple[float, Summary]]:
        """Scores each distinct n-gram once, which saves a third of the time on a large text."""

        def of_windows(windows: Windows) -> tuple[float, Summary]:
            columns, marked, times = windows.unpack()
            return windows.done, summary(self._window_probs(columns), marked, times)

        found = distinct_windows(ids, marks, self.order, self.vocabulary.size)
        return in_parallel(of_windows, found) if found else super().summarise(ids, marks, summary)

    def block_size(self, tokens: int) -> int:
        return min(BLOCK, tokens // 2 + 4096)

    def next_distribution(self, history: History) -> NGramDistribution:
        found = matches(self.levels, history)
        lowest = self.smoothing.orders(len(found)).start
        base = self.unigrams if lowest == 1 else self.uniform_probs
        distribution = NGramDistribution(found[1:], base, self.smoothing, max(lowest - 2, 0))
        unseen = [1.0] * (len(self.feature_names) - len(distribution.features))
        distribution.features = [*distribution.features, *unseen]
        return distribution

    def propose(self, histories: Ints) -> Proposal:
        used = self.smoothing.orders(min(self.order, histories.shape[1] + 1))
        first = max(used.start, 2)
        if used.start not in self._orders:
            base = self.unigrams if used.start == 1 else self.uniform_probs
            backs_off = isinstance(self.smoothing, BackOff)
            self._orders[used.start] = Orders(self.levels[first - 1 :], base, backs_off)
        contexts = [contexts_of(self.levels, histories, n) for n in range(first, used.stop)]
        found = self._orders[used.start].propose(contexts, len(histories))
        unseen = [np.ones(len(histories))] * (len(self.feature_names) - len(found.features))
        return found._replace(features=[*found.features, *unseen])

    def likely_words(self, ids: Ints, positions: Ints, floors: Floats) -> Candidates | None:
        if isinstance(self.smoothing, Additive) and self.uniform >= floors.min():
            return None  # then any word may be likely enough
        contexts = [terms.contexts.take(positions) for terms in self._stream_terms(ids)]
        levels = zip(self.levels[:0:-1], contexts[::-1], strict=True)
        return likely_words(levels, self.unigrams, self.smoothing, floors)

    def breakdown(self, ids: Ints) -> Breakdown:
        from foretype.ngram.steps import step  # only explaining pays for it

        window = np.array(last_sentence(ids[-self.order :].tolist()))
        words = tuple(map(self.vocabulary.form, window.tolist()))
        terms = self.terms_by_order(window)
        return Breakdown(
            [
                step(self.levels, terms[n - 1], words[-n:-1], self.smoothing)
                for n in self.smoothing.orders(len(window))
            ]
        )

    @cached_property
    def counts(self) -> TrainingCounts:
        from foretype.ngram.counts import NGramCounts

        return NGramCounts(self.levels, self.tokens, self.fingerprint)

    @cached_property
    def with_fallback(self) -> "NGramModel":
        if self.smoothing.unseen_backoff_weight:
            return self
        levels = [self.levels[0], *(level.passing_unseen() for level in self.levels[1:])]
        return replace(self, levels=levels, smoothing=FallbackMLE())

    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> "NGramModel":
        from foretype.ngram.counting import OrderCounts
        from foretype.ngram.estimation import cut_short, estimate

        order = self.order if order is None else order
        check_order(order)
        require(
            order <= self.order,
            f"The model holds counts up to order {self.order}. Train again for order {order}.",
        )
        name = ALIASES.get(smoothing or "", smoothing or self.method)
        same = name == self.method and parameter is None
        chosen = self.smoothing if same else smoothing_named(name, parameter)
        if (chosen, order) == (self.smoothing, self.order):
            return self
        levels = self.levels[:order]
        counts = [
            OrderCounts(level.table, level.occurrences, level.continuations)
            for level in levels
            if level.occurrences is not None and level.continuations is not None
        ]
        require(
            len(counts) == order,
            f"{self.name} came from an ARPA file, so it has no counts to reuse.",
        )
        if order <= self._whole_orders:
            levels = estimate(counts, chosen, self.vocabulary.size - 1)
        else:
            require(
                chosen == self.smoothing and levels[-1].before_pruning,
                f"{self.name} is pruned, so it lacks the counts for {chosen.name} at order "
                f"{order}. Train it again that way.",
            )
            levels = cut_short(levels, chosen)
        return replace(self, levels=levels, smoothing=chosen)

    @cached_property
    def _whole_orders(self) -> int:
        from foretype.ngram.estimation import whole_orders

        return whole_orders(self.levels)

    def state(self) -> State:
        return {
            "kind": "ngram",
            "name": self.name,
            "lexicon": self.vocabulary.state(),
            "levels": [level.state() for level in self.levels],
            "smoothing": self.method,
            "parameter": self.smoothing.parameter,
            "tokens": self.tokens,
            "fingerprint": self.fingerprint and vars(self.fingerprint),
        }

    def part_state(self) -> State:
        # Stored unigrams are ready at once, and stay the very array that other parts rest on.
        return self.state() | {"unigrams": self.unigrams}

    @classmethod
    def restore(cls, state: State, vocabulary: Vocabulary) -> "NGramModel":
        method, parameter = state["smoothing"], state["parameter"]
        model = cls(
            state["name"],
            vocabulary,
            [Level.restore(level) for level in state["levels"]],
            ArpaBackoff() if method == ArpaBackoff.name else smoothing_named(method, parameter),
            state["tokens"],
            state["fingerprint"] and Fingerprint(**state["fingerprint"]),
        )
        if "unigrams" in state:
            model.unigrams = state["unigrams"]
        return model


_AT_ONCE = 1 << 25  # tokens


class Windows(NamedTuple):
    codes: Ints  # the n-gram's ids as digits to base `vocab_size`, then one bit for its mark
    counts: Ints
    order: int
    vocab_size: int
    done: float  # the fraction of the text up to here

    def unpack(self) -> tuple[list[Ints], Flags, Floats]:
        """A column of ids for each place, the marks, and how often each n-gram is predicted."""
        columns: list[Ints] = [self.codes >> 1]
        for _ in range(self.order - 1):
            heads = columns[0] // self.vocab_size
            columns[:1] = heads, columns[0] - heads * self.vocab_size
        return columns, (self.codes & 1).astype(bool), self.counts * (columns[-1] != START_ID) * 1.0


def distinct_windows(
    ids: Ints, marks: Flags, order: int, vocab_size: int
) -> Iterator[Windows] | None:
    """None if an n-gram is too wide for 63 bits."""

    def find() -> Iterator[Windows]:
        for part in sentence_blocks(ids, _AT_ONCE):
            codes, counts = tally(_codes(ids[part], marks[part], order, vocab_size))
            for block in blocks(len(codes), min(BLOCK // 2, len(codes) // 2 + 4096)):
                done = part.start + (part.stop - part.start) * block.stop / len(codes)
                yield Windows(codes[block], counts[block], order, vocab_size, done / len(ids))

    return find() if 2 * vocab_size**order < 2**63 else None


def _codes(ids: Ints, marks: Flags, order: int, vocab_size: int) -> Ints:
    """Of the n-gram that ends at each position, padded with `<s>`."""
    padded = np.concatenate([np.full(order - 1, START_ID, ids.dtype), ids])

    def compute(block: slice) -> Ints:
        columns = [ids[block]]
        for back in range(1, order):
            columns.append(padded[order - 1 - back :][block].copy())
            columns[-1][columns[-2] == START_ID] = START_ID
        codes = columns.pop().astype(np.int64)
        while columns:
            codes *= vocab_size
            codes += columns.pop()
        codes <<= 1
        codes |= marks[block]
        return codes

    return fill(np.empty(len(ids), np.int64), compute, BLOCK // 16)
