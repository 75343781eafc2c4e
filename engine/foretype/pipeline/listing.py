"""Lists a text's n-grams with their counts."""

from dataclasses import dataclass

import numpy as np

from foretype.errors import require, require_whole
from foretype.ngram.counting import count_ngrams
from foretype.ngram.smoothing import check_order
from foretype.pipeline.training_text import choose_vocabulary
from foretype.results import Report, Rows, Tabular, silent
from foretype.support.arrays import Ints
from foretype.support.capacity import check_capacity
from foretype.text.language import Languages
from foretype.text.language_learning import LanguageReader
from foretype.text.sources import ReadOptions, Source
from foretype.text.tokenizers.base import START
from foretype.text.vocabulary import END_ID, FIRST_WORD, START_ID, depths_in_sentence


@dataclass(frozen=True, slots=True)
class NGram:
    tokens: tuple[str, ...]
    count: int


@dataclass(frozen=True, slots=True)
class CountOfCounts:
    """`ngrams` different n-grams occur `count` times each: the textbook's N_c and c."""

    count: int
    ngrams: int
    good_turing: float | None  # c* = (c + 1) N_{c+1} / N_c; None where N_{c+1} is 0


@dataclass(frozen=True)
class Listing(Tabular):
    ngrams: list[NGram]
    tokens: int  # in the text, without markers
    types: int
    total: int  # n-grams in the text, with repeats
    seen: int  # different n-grams
    possible: int
    count_of_counts: list[CountOfCounts]  # of all the text's n-grams, from c = 0 up


def ngrams(
    source: Source,
    n: int = 2,
    *,
    padded: bool = False,
    in_order: bool = False,
    context: str | None = None,
    limit: int | None = None,
    tokenizer: str | None = None,
    language: Languages | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Listing:
    """Most frequent first or, `in_order`, as a window slides over each sentence.

    `padded` adds n−1 `<s>` and one `</s>`. `context` keeps the n-grams that begin with it.
    """
    check_order(n)
    require_whole("The limit", limit or 0, 0)
    reader = LanguageReader(source, ReadOptions(encoding, field, report=report))
    rules = reader.tokenizer(tokenizer, language)
    vocabulary, ids = choose_vocabulary(reader.stream(rules), rules)
    check_capacity(len(ids), vocabulary.size, n)
    starts = np.flatnonzero(ids == START_ID)
    depths = depths_in_sentence(ids)
    ends = np.flatnonzero(depths > 0 if padded else (depths >= n) & (ids != END_ID))

    def column(positions: Ints, place: int) -> Ints:
        return ids[positions - np.minimum(n - 1 - place, depths[positions])]

    numbers = _ngram_numbers(ids, vocabulary.size, n, depths)[ends]
    counts = np.bincount(numbers)
    seen, total = int(np.count_nonzero(counts)), len(ends)
    if context is not None:
        markers = [START_ID] * context.count(START)
        words = rules.sentences(context.replace(START, ""))
        wanted = markers + vocabulary.encode(token.text for found in words for token in found)
        require(
            len(wanted) <= n,
            f"The context has {len(wanted)} tokens, so it needs n of {len(wanted) + 1}, not {n}.",
        )
        require(padded or not markers, "Only padded n-grams hold <s>. Add --padded.")
        for place, word in enumerate(wanted):
            matching = column(ends, place) == word
            ends, numbers = ends[matching], numbers[matching]
    if not in_order:
        first = np.full(len(counts), -1)
        first[numbers[::-1]] = np.arange(len(numbers))[::-1]
        chosen = np.sort(first[first >= 0])
        chosen = chosen[np.argsort(-counts[numbers[chosen]], kind="stable")]
        ends, numbers = ends[chosen], numbers[chosen]
    ends, numbers = ends[:limit], numbers[:limit]
    forms = vocabulary.forms
    rows = zip(*(forms[column(ends, place)].tolist() for place in range(n)), strict=True)
    types = vocabulary.size - FIRST_WORD + int((ids == 0).any())
    possible = sum(types**length for length in range(n)) * (types + 1) if padded else types**n
    listed = Rows(map(NGram, rows, counts[numbers].tolist()))
    tokens = len(ids) - 2 * len(starts)
    return Listing(
        listed, tokens, types, total, seen, possible, _count_of_counts(counts, possible - seen)
    )


def _count_of_counts(counts: Ints, unseen: int) -> list[CountOfCounts]:
    values, times = np.unique(counts[counts > 0], return_counts=True)
    n = {0: unseen} | dict(zip(values.tolist(), times.tolist(), strict=True))
    return Rows(
        CountOfCounts(c, n[c], (c + 1) * n[c + 1] / n[c] if c + 1 in n else None) for c in n if n[c]
    )


def _ngram_numbers(ids: Ints, width: int, n: int, depths: Ints) -> Ints:
    """A number for the padded n-gram that ends at each position; equal n-grams get the same."""
    entries: Ints = ids.astype(np.int64)
    numbers, used = entries, width
    tables = [level.table for level in count_ngrams(ids, width, n)]
    for depth, table in enumerate(tables[1:], 1):
        entries = np.append(len(table), table.find(entries[:-1], ids[1:]))
        numbers = np.where(depths >= depth, entries + used, numbers)
        used += len(table)
    return numbers
