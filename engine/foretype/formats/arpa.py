"""ARPA, the text format that KenLM, SRILM and IRSTLM share. Its logarithms are base 10."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from foretype.errors import ModelFileError, OptionError, require
from foretype.lm.base import LanguageModel
from foretype.ngram.counting import spell
from foretype.ngram.estimation import listed_probs, suffixes_by_order
from foretype.ngram.level import Level, NGramTable
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import MAX_ORDER, Additive, ArpaBackoff
from foretype.results import Progress, Report
from foretype.support.arrays import (
    BLOCK,
    Floats,
    Ints,
    argsort,
    blocks,
    fill,
    gather,
    in_parallel,
    runs,
)
from foretype.support.capacity import memory_limit
from foretype.support.files import write_atomically
from foretype.text.scanner import PieceIndex, Pieces, cut_at_spaces
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import END, START
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, Vocabulary

# ARPA separates tokens with white space, so a token that holds some spells it out.
_NEEDS_ESCAPE = re.compile(r"[\t-\r ]|<(?=U\+[0-9A-F]{4}>)")
_ESCAPE = re.compile(r"<U\+(000[9A-D]|0020|003C)>")


def escape(token: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"<U+{ord(found[0]):04X}>", token)


def unescape(token: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), token) if "<U+" in token else token


COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
_MAGIC = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_BLOCK_BYTES = 1 << 21
_TAIL = 1 << 16  # bytes at a block's end in which \end\ is looked for
_HEADING = re.compile(rb"(?m)^[ \t]*\\(?:end\\|(\d+)-grams:)[ \t\r]*(?:\n|\Z)")
# A preamble may describe the format, but only the real header has a number here.
_OPENING = re.compile(rb"\\data\\\s+ngram\s+1\s*=\s*\d")
_FIRST_ENTRY = re.compile(rb"\\1-grams:\s+-?\d")
_CONVERT = "Convert it with `compile-lm --text=yes FILE model.arpa`."
_SNIFFED_BYTES = 1 << 18
# IRSTLM's own formats. The first two look like ARPA, but their numbers mean something else.
_IRSTLM = re.compile(rb"\s*([iq]ARPA)\b[ \d]*\s+\\data\\|(Q?blmt)I? +\d+ +\d")


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        head = file.read(6)
    opener = next((module.open for magic, module in _MAGIC.items() if head.startswith(magic)), open)
    opened: IO[bytes] = opener(path, "rb")
    return opened


def looks_like_arpa(path: Path) -> bool:
    try:
        with _open(path) as file:
            head = file.read(_SNIFFED_BYTES)
    except READ_ERRORS:
        return False  # the reader of text files will say what is wrong
    if _IRSTLM.match(head):
        return True
    if not (opening := _OPENING.search(head)):
        return False
    if not head[: opening.start()].removeprefix(BOM_UTF8).strip():
        return True
    # An article that quotes a model goes on after it.
    model, _, after = head[opening.start() :].partition(b"\\end\\")
    return bool(_FIRST_ENTRY.search(model)) and not after.strip()


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    while block := file.read(_BLOCK_BYTES):
        block += file.readline(_BLOCK_BYTES)
        if len(block) == 2 * _BLOCK_BYTES or (len(block) >= _BLOCK_BYTES and block.isspace()):
            raise ValueError("it has a line, or a gap, of over 2 MB")
        yield block


def _header(path: Path, head: bytes) -> tuple[list[int], bytes]:
    """The number of n-grams that a file's first block lists for each order, and its rest."""
    if found := _IRSTLM.match(head):
        name = (found[1] or found[2]).decode()
        quantised = name[0] in "qQ"
        fix = "Give the ARPA file that it was made from." if quantised else _CONVERT
        raise ModelFileError(f"{path} is in IRSTLM's {name} format, not ARPA. {fix}")
    opening = _OPENING.search(head)
    after_data = head[opening.start() :].removeprefix(b"\\data\\") if opening else b""
    header, backslash, rest = after_data.partition(b"\\")
    counts = {int(order): int(count) for order, count in _COUNT.findall(header)}
    if not counts or sorted(counts) != list(range(1, len(counts) + 1)):
        raise ValueError("it has no \\data\\ header that lists orders 1 and up")
    if len(counts) > MAX_ORDER:
        raise ValueError(f"it has order {len(counts)}, and the limit is {MAX_ORDER}")
    return [counts[order] for order in sorted(counts)], backslash + rest


def _sections(blocks: Iterable[bytes], orders: int) -> Iterator[tuple[int, bytes]]:
    """Blocks of lines up to `\\end\\`, each with the order of the heading that it comes under."""
    order = 0
    for block in blocks:
        may_have_one = b"-grams:" in block or b"\\end\\" in block[-_TAIL:]
        lines, *headed = _HEADING.split(block) if may_have_one else [block]
        if order:
            yield order, lines
        for heading, lines in zip(headed[::2], headed[1::2], strict=True):
            if heading is None:
                return
            if not 1 <= (order := int(heading)) <= orders:
                raise ValueError(f"its header does not list the {order}-grams")
            yield order, lines
    raise ValueError("it stops before \\end\\")


_LN_10 = np.log(10)  # NumPy vectorises `exp`, but not powers
_MISSING_UNKNOWN = -100.0  # KenLM's log-probability for <unk> when a file has none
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
        with _open(path) as file:
            spellings, orders = _parse(path, _blocks(file), report)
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


def _parse(path: Path, blocks: Iterator[bytes], report: Report) -> tuple[list[str], list[_Entries]]:
    """The words, in the order of their numbers, and the entries of each order."""
    declared, rest = _header(path, next(blocks, b"").removeprefix(BOM_UTF8))
    parts = [_Entries.room_for(count, order) for order, count in enumerate(declared, 1)]
    index, counted, words = PieceIndex(), [0] * len(declared), 0
    sections = _sections(chain([rest], blocks), len(declared))
    for order, pieces, hashes, logprobs, backoffs in in_parallel(_parse_block, sections):
        numbers = index.numbers(pieces, hashes).reshape(-1, order)
        if order == 1:
            words = len(index.pieces)
        elif len(index.pieces) > words:
            raise ValueError(f"{index.pieces[-1][:40]!r} is in a {order}-gram but is no 1-gram")
        rows = slice(counted[order - 1], counted[order - 1] + len(logprobs))
        counted[order - 1] = rows.stop
        if rows.stop > declared[order - 1]:
            break
        for column, values in zip(parts[order - 1], (numbers, logprobs, backoffs), strict=True):
            # Rows left untouched, such as the highest order's back-off weights, take no memory.
            if values.any():
                column[rows] = values
        report(Progress(f"Reading {path.name}", sum(counted) / (sum(declared) or 1)))
    for order, (count, held) in enumerate(zip(declared, counted, strict=True), 1):
        if held != count:
            found = "more" if held > count else f"{held:,}"
            raise ValueError(f"its header lists {count:,} {order}-grams, and it holds {found}")
    return index.pieces, parts


def _parse_block(numbered: tuple[int, bytes]) -> tuple[int, Pieces, Ints, Floats, Floats]:
    """The order of some lines, their words with hashes, and their two columns of weights."""
    order, block = numbered
    cut = cut_at_spaces(block)
    line_ends = cut.starts.searchsorted(np.flatnonzero((cut.data == 10) | (cut.data == 13)))
    edges, _ = runs(np.concatenate([[0], line_ends, [len(cut.starts)]]))
    lines, fields = edges[:-1], np.diff(edges)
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
    return order, words, words.hashes(), logprobs, backoffs


def _numbers(cut: Pieces) -> Floats:
    """The pieces as numbers. Those like -1.2345, nearly all, are read eight digits at a time."""
    digits = cut._replace(data=cut.data ^ ord("0"))
    negative = cut.data.take(cut.starts) == ord("-")
    units = cut.starts + negative
    decimals = cut.lengths - negative - 2
    values: Floats = digits.data.take(units).astype(float)
    usual = (values < 10) & (decimals <= 16)
    usual &= (cut.data.take(units + 1) == ord(".")) | (decimals == -1)
    for done in range(0, min(decimals.max(initial=0), 16), 8):
        eight = digits.eight_bytes(units + 2 + done, decimals - done)
        # Adding 0x76 sets the top bit of any byte above 9.
        usual &= (eight | eight + 0x7676767676767676) & 0x8080808080808080 == 0
        # Neighbouring digits join into pairs, pairs into fours, and those into the number.
        eight = eight * (10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF
        eight = eight * (100 << 16 | 1) >> 16 & 0x0000FFFF0000FFFF
        values += (eight * (10_000 << 32 | 1) >> 32).view(np.int64) / 10.0 ** (done + 8)
    np.negative(values, out=values, where=negative)
    others = np.flatnonzero(~usual)
    try:
        values[others] = list(map(float, cut.pick(others).strings() if len(others) else ()))
    except ValueError:
        raise ValueError("a weight is not a number") from None
    return values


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
            _level(
                NGramTable(keys, vocab_size),
                np.exp(_LN_10 * gather(logprobs, rows)),
                backoff_weights,
            )
        )
        if orders:
            backoff_weights = np.exp(_LN_10 * gather(backoffs, rows))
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


_NEVER = -99.0  # the custom for <s>, which is never predicted
_LINES = 1 << 16


def export(model: LanguageModel, path: str | os.PathLike[str]) -> None:
    if not isinstance(model, NGramModel):
        raise OptionError(
            f"{model.name} is a {model.method} of several models, and ARPA holds only one. "
            "Name a .foretype file, or export one plain n-gram: "
            "a single -m, with --smoothing kneser-ney."
        )
    require(
        not model.smoothing.gives_zeros,
        f"ARPA can't express {model.method} where it gives zeros, which have no logarithm. "
        "Choose another --smoothing or --parameter.",
    )
    chunks = (text.encode(errors="surrogatepass") for text in _text(model))
    if compressor := COMPRESSORS.get(Path(path).suffix.lower()):
        # All three formats allow streams end to end.
        chunks = (compressor.compress(chunk) for chunk in chunks)
    try:
        write_atomically(path, chunks, owner_only=model.vocabulary.private)
    except OSError as error:
        raise ModelFileError(f"Can't write {path}: {error.strerror}.") from error


def _weights(model: NGramModel) -> Iterator[tuple[Floats, Floats | None]]:
    """For each order, the probability of each n-gram and its back-off weight as a context."""
    levels, smoothing = model.levels, model.smoothing
    probs: Floats = np.array([model.uniform])
    opening = np.arange(model.vocabulary.size) == START_ID
    for order, suffixes in enumerate(suffixes_by_order(levels), 1):
        probs = listed_probs(levels[order - 1], smoothing, probs, suffixes)
        if order == model.order:
            yield probs, None
            return
        backoff_weight = levels[order].backoff_weight[levels[order].context_rows[:-1]]
        if isinstance(smoothing, Additive):
            # Add-γ uses its lower orders only at a sentence's start; elsewhere they are uniform.
            opening = opening[levels[order - 1].table.contexts()] if order > 1 else opening
            probs = np.where(opening, probs, model.uniform)
            backoff_weight = np.where(opening | (order + 1 == model.order), backoff_weight, 1.0)
        yield probs, backoff_weight


def _logs(values: Floats) -> list[float]:
    with np.errstate(divide="ignore"):
        return list(np.where(values > 0, np.log10(values), _NEVER).tolist())


def _text(model: NGramModel) -> Iterator[str]:
    tokens = np.array([escape(token) for token in model.vocabulary.tokens], object)
    tables = [level.table for level in model.levels]
    # KenLM loads nothing below order 2, and an empty order changes no probability.
    sizes = model.counts.sizes if model.order > 1 else [*model.counts.sizes, 0]
    yield "\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))
    for order, (probs, backoff_weight) in enumerate(_weights(model), 1):
        yield f"\n\\{order}-grams:\n"
        if order == 1:
            probs = np.where(np.arange(len(probs)) == START_ID, 0.0, probs)
        line = (
            "%.7f\t" + " ".join(["%s"] * order) + ("\n" if backoff_weight is None else "\t%.7f\n")
        )
        for block in blocks(len(probs), _LINES):
            words = tokens[spell(tables[:order], np.arange(block.start, block.stop))].T.tolist()
            weights = [] if backoff_weight is None else [_logs(backoff_weight[block])]
            rows = zip(_logs(probs[block].clip(max=1)), *words, *weights, strict=True)
            yield "".join(map(line.__mod__, rows))
    yield "\n\\2-grams:\n\n\\end\\\n" if model.order == 1 else "\n\\end\\\n"
