"""Reads an ARPA file into a model."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foretype.errors import ModelFileError
from foretype.formats.arpa import unescape
from foretype.formats.arpa.lines import READ_ERRORS, sections
from foretype.ngram.level import Level
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import MAX_ORDER, ArpaBackoff
from foretype.ngram.trie import NGramTable
from foretype.results import Progress, Report
from foretype.support.arrays import BLOCK, Floats, Ints, argsort, fill, gather, in_parallel
from foretype.support.capacity import memory_limit
from foretype.text.scanner import PADDING, Grouped, PieceIndex, Pieces, cut_at_spaces
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import END, START
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, Vocabulary

_MISSING_UNKNOWN = -100.0  # KenLM's log-probability for <unk> when a file has none
_LONGEST_NUMBER = PADDING
_COUNT = re.compile(rb"ngram\s+(\d+)\s*=\s*(\d+)")


class _Entries(NamedTuple):
    words: Ints  # a row for each n-gram
    logprobs: Floats
    backoffs: Floats

    @classmethod
    def room_for(cls, count: int, order: int) -> "_Entries":
        if count * (4 * order + 48) > memory_limit():
            raise ValueError(f"its {count:,} {order}-grams would not fit in memory")
        return cls(np.zeros((count, order), np.int32), np.zeros(count), np.zeros(count))


def read_arpa(path: Path, tokenizer: str, report: Report) -> NGramModel:
    rules = tokenizer_named(tokenizer)
    try:
        spellings, orders = _parse(path, report)
        tokens = [unescape(spelling) for spelling in spellings]
        for marker in (START, END):
            if marker not in tokens:
                raise ValueError(f"it has no {marker}")
        if rules.folds_case and rules.normalise_all(tokens) != tokens:
            raise ModelFileError(
                f"{path} has capitals, which the {tokenizer} tokenizer ignores. "
                "Use --tokenizer nltk or whitespace."
            )
        # Some writers spell it in capitals.
        tokens = [
            "<unk>" if token == "<UNK>" and "<unk>" not in tokens else token for token in tokens
        ]
        vocabulary = Vocabulary.of(rules, tokens, {})
        levels = _levels(orders, vocabulary.find_all(tokens), vocabulary.size)
    except UnicodeDecodeError as error:
        raise ModelFileError(f"{path} is damaged, or is not in UTF-8. Convert it.") from error
    except (ValueError, *READ_ERRORS) as error:
        raise ModelFileError(f"{path} is not a sound ARPA file: {error}.") from error
    return NGramModel(path.name, vocabulary, levels, ArpaBackoff())


def _parse(path: Path, report: Report) -> tuple[list[str], list[_Entries]]:
    declared: dict[int, int] = {}
    ended = False

    def blocks() -> Iterator[tuple[int, bytes]]:
        nonlocal ended
        for heading, block in sections(path):
            if heading == "data\\":
                declared.update((int(order), int(count)) for order, count in _COUNT.findall(block))
            elif heading.endswith("-grams:"):
                if (order := int(heading.partition("-")[0])) not in declared:
                    raise ValueError(f"its header does not list the {order}-grams")
                if not 1 <= order <= MAX_ORDER:
                    raise ValueError(f"it has order {order}, and the limit is {MAX_ORDER}")
                yield order, block
            elif heading:
                ended = True
                return

    index = PieceIndex()
    parts: dict[int, _Entries] = {}
    counted: dict[int, int] = defaultdict(int)
    words = 0
    for order, grouped, logprobs, backoffs in in_parallel(_parse_block, blocks()):
        numbers = index.number(grouped).take(grouped.member).reshape(-1, order)
        if order == 1:
            words = len(index.pieces)
        elif len(index.pieces) > words:
            raise ValueError(f"{index.pieces[-1][:40]!r} is in a {order}-gram but is no 1-gram")
        rows = slice(counted[order], counted[order] + len(logprobs))
        counted[order] = rows.stop
        if counted[order] > declared[order]:
            break
        if order not in parts:
            parts[order] = _Entries.room_for(declared[order], order)
        for column, values in zip(parts[order], (numbers, logprobs, backoffs), strict=True):
            # Rows left untouched, such as the highest order's back-off weights, take no memory.
            if values.any():
                column[rows] = values
        report(
            Progress(f"Reading {path.name}", sum(counted.values()) / (sum(declared.values()) or 1))
        )
    if not declared or sorted(declared) != list(range(1, len(declared) + 1)):
        raise ValueError("it has no \\data\\ header that lists orders 1 and up")
    for order, count in declared.items():
        if counted[order] != count or order not in parts:
            found = "more" if counted[order] > count else f"{counted[order]:,}"
            raise ValueError(f"its header lists {count:,} {order}-grams, and it holds {found}")
    if not ended:
        raise ValueError("it stops before \\end\\")
    return index.pieces, [parts[order] for order in sorted(parts)]


def _parse_block(numbered: tuple[int, bytes]) -> tuple[int, Grouped, Floats, Floats]:
    order, block = numbered
    cut = cut_at_spaces(block)
    first = cut.line_starts()
    first[:1] = True
    lines = np.flatnonzero(first)
    fields = np.diff(lines, append=len(first))
    weighted = fields == order + 2
    if len(wrong := np.flatnonzero(~weighted & (fields != order + 1))):
        line = cut.pick(slice(lines[wrong[0]], lines[wrong[0]] + min(fields[wrong[0]], 12)))
        raise ValueError(
            f"{' '.join(line.strings())[:60]!r} is not a {order}-gram with its weights"
        )
    logprobs, backoffs = _numbers(cut.pick(lines)), np.zeros(len(lines))
    backoffs[weighted] = _numbers(cut.pick(lines[weighted] + order + 1))
    if not ((logprobs <= 1e-5).all() and (backoffs < 100).all()):
        raise ValueError(f"a {order}-gram has a probability above 1, or a weight that is no number")
    words = cut.pick(np.add.outer(lines, np.arange(1, order + 1)).ravel())
    return order, Grouped.of(words), logprobs, backoffs


def _numbers(cut: Pieces) -> Floats:
    longest = int(cut.lengths.max(initial=1))
    if longest > _LONGEST_NUMBER:
        raise ValueError("a weight is not a number")
    columns = [cut.eight_bytes(cut.starts + at, cut.lengths - at) for at in range(0, longest, 8)]
    try:
        return np.column_stack(columns).view(f"S{8 * len(columns)}").ravel().astype(float)
    except ValueError:
        raise ValueError("a weight is not a number") from None


def _levels(orders: list[_Entries], ids: Ints, vocab_size: int) -> list[Level]:
    words, logprobs, backoffs = orders.pop(0)
    if len(words) != len(set(ids.tolist())):
        raise ValueError("a 1-gram is listed twice")
    probs = np.zeros(vocab_size)
    backoff_weights: Floats = np.ones(vocab_size)
    probs[UNKNOWN_ID] = 10**_MISSING_UNKNOWN
    probs[ids[words[:, 0]]], backoff_weights[ids[words[:, 0]]] = 10**logprobs, 10**backoffs
    probs[START_ID] = 0
    levels = [_level(NGramTable(np.arange(vocab_size), vocab_size), probs, np.zeros(1))]
    while orders:
        words, logprobs, backoffs = orders.pop(0)
        keys = _keys(words, ids, levels)
        rows = argsort(keys)
        keys = gather(keys, rows)
        reachable = keys.searchsorted(len(levels[-1].table) * vocab_size)
        rows, keys = rows[:reachable], keys[:reachable]
        if (keys[1:] == keys[:-1]).any():
            raise ValueError(f"a {len(levels) + 1}-gram is listed twice")
        levels.append(
            _level(NGramTable(keys, vocab_size), _powers_of_ten(logprobs, rows), backoff_weights)
        )
        if orders:
            backoff_weights = _powers_of_ten(backoffs, rows)
    return levels


def _keys(numbers: Ints, ids: Ints, levels: list[Level]) -> Ints:
    """An n-gram that no sentence can reach, such as IRSTLM's `<s> <s>`, gets a missing context."""

    def compute(block: slice) -> Ints:
        columns = [ids.take(column) for column in numbers[block].T]
        contexts: Ints = columns[0].astype(np.int64)
        for level, words in zip(levels[1:], columns[1:], strict=False):
            contexts = level.table.find(contexts, words)
        reachable = np.ones(len(contexts), bool)
        for earlier, later in pairwise(columns):
            reachable &= (earlier != END_ID) & (later != START_ID)
        if (reachable & (contexts == len(levels[-1].table))).any():
            raise ValueError(f"a {len(columns)}-gram's context is not listed")
        contexts[~reachable] = len(levels[-1].table)
        keys: Ints = contexts * levels[0].table.vocab_size + columns[-1]
        return keys

    return fill(np.empty(len(numbers), np.int64), compute, BLOCK // 2)


def _powers_of_ten(logs: Floats, rows: Ints) -> Floats:
    return fill(
        np.empty(len(rows)), lambda at: np.exp(np.log(10) * logs.take(rows[at])), BLOCK // 4
    )


def _level(table: NGramTable, probs: Floats, backoff_weights: Floats) -> Level:
    context_rows = np.arange(len(backoff_weights) + 1, dtype=np.uint32)
    return Level(
        table,
        None,
        None,
        probs,
        context_rows,
        np.ones(len(context_rows)),
        np.append(backoff_weights, 1.0),
    )
