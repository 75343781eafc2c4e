"""Log-probabilities: of each token of a text, of a whole text, of many texts and of a test set.

`_score_block` is the one scorer. It gives columns, and the rest of this file reduces them.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from foretype.errors import SourceError, require, require_text
from foretype.lm.base import LanguageModel
from foretype.query.context import Context
from foretype.results import Progress, Report, Score, Tabular, Token, TokenScore, html_table, silent
from foretype.support.arrays import BLOCK, Flags, Floats, Ints, best, gather, in_parallel, run_heads
from foretype.text.stream import (
    EncodedTexts,
    Stream,
    encode_batches,
    read_texts,
    read_token_lists,
    sentence_tokens,
)
from foretype.text.tokenizers.base import END, START, Tokenizer
from foretype.text.vocabulary import (
    END_ID,
    FIRST_WORD,
    START_ID,
    UNKNOWN_ID,
    Vocabulary,
    last_sentence,
    sentence_blocks,
)

Result = TypeVar("Result")

_ONE_BLOCK = 1 << 15  # tokens
_PART = 500_000  # characters
_TOP = 5
_HISTORIES_KEPT = 1 << 18


class Columns(NamedTuple):
    """An entry for each position of a stream. `<s>` is not predicted, so its `logprob` is 0."""

    logprob: Floats
    order: Ints
    unknown: Flags


def _score_block(model: LanguageModel, ids: Ints, start: int, unknown: Flags) -> Columns:
    """The columns of a stream from `start` on, given which of those tokens are `unknown`."""
    probs, orders, _, unknown_prob = model.token_probs_from(ids, start)
    if model.open_vocabulary:
        # A new word is unknown the first time, when nothing but <unk> can account for it.
        unknown = unknown | (probs == 0) & (ids[start:] >= model.vocabulary.size)
        probs = np.where(probs > 0, probs, unknown_prob)
    return Columns(_logprobs(probs, ids[start:]), orders, unknown)


def score_ids(model: LanguageModel, found: Ints, start: int = 0) -> Columns:
    """`_score_block` for a stream of any length, with −1 for each word that the model lacks."""
    if start == len(found):
        return Columns(np.zeros(0), np.zeros(0, np.uint8), np.zeros(0, bool))
    ids, unknown = np.maximum(found, UNKNOWN_ID), _are_unknown(model, found[start:])
    parts = [
        _score_block(model, ids[: start + block.stop], start + block.start, unknown[block])
        for block in sentence_blocks(ids[start:], model.block_size(BLOCK))
    ]
    return parts[0] if len(parts) == 1 else Columns(*map(np.concatenate, zip(*parts, strict=True)))


@np.errstate(divide="ignore")
def _logprobs(probs: Floats, ids: Ints) -> Floats:
    probs[ids == START_ID] = 1
    return np.log2(probs, out=probs)


def _are_unknown(model: LanguageModel, found: Ints) -> Flags:
    """Marks the words that the model lacks. A literal `<unk>` is known if training saw it."""
    return found < UNKNOWN_ID if model.counts.saw_unknown else found <= UNKNOWN_ID


def perplexity(logprob: float, tokens: int) -> float | None:
    """2 to the power of the entropy, from the sum of base-2 log-probabilities."""
    if not tokens:
        return None
    entropy = -logprob / tokens
    return 2.0**entropy if entropy < 1000 else math.inf


# One text


class Scored(NamedTuple):
    """A `Score` before its totals, and without an object for each token."""

    fields: Sequence[Sequence[Any]]  # a column for each of `TokenScore`'s
    logprob: float
    zero: tuple[str, ...] | None


def _scored(
    model: LanguageModel, found: Ints, start: int, placed: Iterable[tuple[str, int, int]]
) -> Scored:
    """`placed` has each token from `start` on, but for `<s>`, with its place in the text."""
    predicted = (found[start:] != START_ID).nonzero()[0]
    columns = [each.take(predicted).tolist() for each in score_ids(model, found, start)]
    tokens, starts, ends = zip(*placed, strict=True) if len(predicted) else ((), (), ())
    total, zero = math.fsum(columns[0]), None
    if total == -math.inf:
        end = columns[0].index(total) + 1
        length = len(last_sentence(found[: start + predicted[end - 1] + 1].tolist())) - 1
        zero = (START, *tokens[end - length : end])[-model.order :]
    return Scored([tokens, *columns, starts, ends], total, zero)


def score(context: Context, text: str, finished: bool = True, before: str = "") -> Score:
    """Each token's score. The text `before` is not scored, but a model that adapts reads it."""
    with context.current():
        return score_tokens(context, marked_tokens(context.tokenizer, text, finished), before)[0]


def score_tokens(
    context: Context, sentences: Sequence[Sequence[Token]], before: str = ""
) -> tuple[Score, Ints]:
    """The score, and the stream of ids that the model read."""
    (fields, logprob, zero), stream = _score_sentences(context, sentences, before)
    return with_totals(list(map(TokenScore, *fields)), logprob, len(fields[0]), zero), stream


def _score_sentences(
    context: Context, sentences: Sequence[Sequence[Token]], before: str = ""
) -> tuple[Scored, Ints]:
    ids = []
    for sentence in sentences:
        ended = bool(sentence) and sentence[-1].start == sentence[-1].end
        words = context.encode([token.text for token in sentence[: len(sentence) - ended]])
        ids += [START_ID, *words, END_ID] if ended else [START_ID, *words]
    stream = context.stream(before, ids)
    start, found = len(stream) - len(ids), stream.astype(np.intp)
    found[start:][found[start:] != ids] = -1  # the context read these as <unk>
    return _scored(context.model, found, start, chain(*sentences)), stream


def with_totals(
    tokens: list[TokenScore], logprob: float, count: int, zero: tuple[str, ...] | None
) -> Score:
    entropy = 0.0 - logprob / count if count else None
    return Score(tokens, perplexity(logprob, count), entropy, logprob, zero)


def score_in_parts(context: Context, text: str) -> Iterator[Scored]:
    """`score` for megabytes: runs of whole lines, which are read in bulk as for training."""
    model, vocabulary, tokenizer = context.model, context.vocabulary, context.tokenizer
    if context.personal:  # it gives ids to new words as it reads
        with context.current():
            yield _score_sentences(context, marked_tokens(tokenizer, text))[0]
        return
    lines = tokenizer.join_lines(text).replace("\n", "\r")  # which is never joined again
    most = len(lines) + 1 if model.text_gap else _PART  # it looks back past a line's start
    for part in re.finditer(rf".{{1,{most}}}[^\r]*", lines):
        stream = read_texts([part[0]], tokenizer)
        tokens = np.array(stream.spellings, object)[stream.ids[stream.ids != START_ID]]
        try:
            placed = list(_placed(tokens.tolist(), lines, *part.span()))
        except ValueError:  # the tokenizer respelled a token, and only its rules can place that
            sentences = tokenizer.joined_sentences(part[0], part.start())
            placed = [token for each in sentences for token in (*each, end_after(each))]
        yield _scored(model, vocabulary.ids_of(stream.spellings).take(stream.ids), 0, placed)


def _placed(tokens: list[str], text: str, end: int, limit: int) -> Iterator[tuple[str, int, int]]:
    """Each token with its place, when they are sought one after another."""
    for token in tokens:
        written = "" if token == END else token
        start = text.index(written, end, limit)
        end = start + len(written)
        yield token, start, end


def marked_tokens(tokenizer: Tokenizer, text: str, finished: bool = True) -> list[list[Token]]:
    """Each sentence with its `</s>`, less what is still being typed."""
    require_text(text)
    sentences = tokenizer.sentences(text)
    for sentence in sentences if finished else sentences[:-1]:
        sentence.append(end_after(sentence))
    if sentences and not finished:
        start = tokenizer.typed_prefix(text, sentences[-1])
        sentences[-1] = [token for token in sentences[-1] if token.end <= start]
    return sentences


def end_after(sentence: Sequence[Token]) -> Token:
    """The `</s>` of a sentence, which has no width."""
    place = sentence[-1].end if sentence else 0
    return Token(END, place, place)


def logprob(model: LanguageModel, text: str | Sequence[Any]) -> float:
    """The total of `score`, with no object for each token. A list of tokens is one sentence."""
    vocabulary = model.vocabulary
    if isinstance(text, str):
        tokens = vocabulary.tokenizer.counted_tokens(text)
    else:
        is_list = isinstance(text, list | tuple) or getattr(text, "ndim", 0) == 1
        require(is_list, f"Expected a text or a list of tokens, not {type(text).__name__}.")
        _refuse_texts_as_tokens(vocabulary, words := sentence_tokens(text))
        tokens = [START, *vocabulary.tokenizer.normalise_all(words), END] if words else []
    ids = np.fromiter(map(vocabulary.index.get, tokens, repeat(UNKNOWN_ID)), np.intp, len(tokens))
    if 0 < len(ids) <= _ONE_BLOCK:  # the other columns would cost a fifth
        return float(np.add.reduce(_logprobs(model.probs(ids), ids)))
    return float(score_ids(model, ids).logprob.sum())


def _refuse_texts_as_tokens(vocabulary: Vocabulary, tokens: list[str]) -> None:
    """A list of texts looks like a list of tokens, and would score as so many unknown words."""
    if " " in "".join(tokens) and not vocabulary.has_spaced_tokens:
        for text in (token for token in tokens if " " in token.strip()):
            raise SourceError(
                f"Expected a token, not the text {text[:40]!r}. "
                "Give several texts to `score_many`, as one flat list."
            )


# Many texts


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with one entry for each text. Iterating gives a dict for each."""

    logprob: Floats
    tokens: Ints  # with each </s>
    unknown: Ints
    perplexity: Floats  # NaN where there are no tokens

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[dict[str, float]]:
        columns = [column.tolist() for column in vars(self).values()]
        return (dict(zip(vars(self), row, strict=True)) for row in zip(*columns, strict=True))

    @property
    def rows(self) -> list[dict[str, float]]:
        return list(self)

    def to_dict(self) -> dict[str, Floats | Ints]:
        """The arrays by name, as pandas, Polars, Arrow and `datasets.map` take them."""
        return dict(vars(self))

    def _repr_html_(self) -> str:
        shown = zip(*(column[:100].tolist() for column in vars(self).values()), strict=True)
        return html_table(f"Scores of {len(self):,} texts", list(vars(self)), shown)


class TextTotals:
    """Scores a batch of texts, and adds up any figure of their tokens text by text."""

    def __init__(self, texts: EncodedTexts) -> None:
        self.ids, self._texts, self._count = texts
        self._starts = np.flatnonzero(self.ids[0] == START_ID)
        lengths = np.diff(self._starts, append=len(self.ids[0])) - 1
        self.tokens = np.bincount(self._texts, lengths, self._count).astype(np.int64)

    def columns(self, model: LanguageModel, found: Ints) -> Columns:
        """`score_ids`, with no text affected by the one before it."""
        if not model.text_gap:
            return score_ids(model, found)
        gaps = self._starts[run_heads(self._texts)].repeat(model.text_gap)
        columns = score_ids(model, np.insert(found, gaps, START_ID))
        return Columns._make(np.delete(each, gaps + np.arange(len(gaps))) for each in columns)

    def of(self, values: Floats) -> Floats:
        sums = np.add.reduceat(values, self._starts)
        return np.bincount(self._texts, sums, self._count).astype(float)

    def count(self, marks: Flags) -> Ints:
        sums = np.add.reduceat(marks, self._starts, dtype=np.int32)
        return np.bincount(self._texts, sums, self._count).astype(np.int64)

    @np.errstate(invalid="ignore", over="ignore")
    def perplexity(self, logprob: Floats) -> Floats:
        """Each text's, which is NaN if it has no tokens."""
        return np.exp2(-logprob / self.tokens)


def map_batches(
    reduce: Callable[[TextTotals], Result],
    models: Sequence[LanguageModel],
    batches: Iterable[Sequence[Any]],
    token_lists: bool = False,
) -> Iterator[Result]:
    """What `reduce` gives for each batch of texts, in order. It runs on threads."""
    vocabularies = [model.vocabulary for model in models]
    encode = _encode_token_lists if token_lists else encode_batches
    return in_parallel(lambda texts: reduce(TextTotals(texts)), encode(batches, vocabularies))


def _encode_token_lists(
    batches: Iterable[Sequence[Any]], vocabularies: Sequence[Vocabulary]
) -> Iterator[EncodedTexts]:
    for batch in batches:
        stream, filled = read_token_lists(batch)
        _refuse_texts_as_tokens(vocabularies[0], stream.spellings)
        ids = [each.ids_of(stream.spellings).take(stream.ids) for each in vocabularies]
        yield EncodedTexts(ids, filled, len(batch))


def score_batches(
    model: LanguageModel, batches: Iterable[Sequence[Any]], token_lists: bool = False
) -> Iterator[Scores]:
    def reduce(texts: TextTotals) -> Scores:
        logprobs, _, unknown = texts.columns(model, texts.ids[0])
        total = texts.of(logprobs)
        return Scores(total, texts.tokens, texts.count(unknown), texts.perplexity(total))

    return map_batches(reduce, [model], batches, token_lists)


def score_many(model: LanguageModel, texts: Iterable[Any], field: str | None) -> Scores:
    from foretype.text.sources import Texts

    given = Texts(texts, field)
    batches = score_batches(model, given.batches(), given.are_token_lists)
    columns = zip(*(each.to_dict().values() for each in batches), strict=True)
    return Scores(*map(np.concatenate, columns))


# A test set


@dataclass(frozen=True, slots=True)
class Evaluation(Tabular):
    tokens: int
    unknown: int
    entropy: float
    perplexity: float
    perplexity_known: float
    unknown_rate: float
    sentences: int
    matched: dict[int, int]  # order → tokens whose longest n-gram had that length
    seen_sentences: int | None  # also in the training text; None without a fingerprint
    zero: tuple[str, ...] | None = None
    top1: float | None = None
    top5: float | None = None


def encode_stream(vocabulary: Vocabulary, stream: Stream) -> Ints:
    """A stream in a vocabulary's ids, with `<unk>` for each word that it lacks."""
    return gather(np.maximum(vocabulary.ids_of(stream.spellings), UNKNOWN_ID), stream.ids)


def evaluate(
    model: LanguageModel,
    stream: Stream,
    accuracy: bool = False,
    report: Report = silent,
    end: bool = True,
) -> Evaluation:
    whole = encode_stream(model.vocabulary, stream)
    scored = slice(None) if end else whole != END_ID
    ids, written = whole[scored], stream.ids[scored]
    unknown_spellings = _are_unknown(model, model.vocabulary.ids_of(stream.spellings))
    zeros: list[int] = []

    def sums(block: slice) -> list[float]:
        """The known and unknown tokens' log-probabilities, the unknown, and each order's tokens."""
        marks = unknown_spellings.take(written[block])
        logprobs, orders, unknown = _score_block(model, ids[: block.stop], block.start, marks)
        zeros.extend(np.flatnonzero(np.isinf(logprobs))[:1] + block.start)
        # A cache may find more than the n-gram could.
        orders = orders[ids[block] != START_ID].clip(max=model.order)
        matched = np.bincount(orders, minlength=model.order + 1)[1:]
        return [logprobs[~unknown].sum(), logprobs[unknown].sum(), unknown.sum(), *matched]

    parts, done = [], 0.0
    for part in model.map_blocks(sums, len(ids)):
        parts.append(part)
        report(Progress("Scoring", (done := done + sum(part[3:])) / len(ids)))
    known, of_unknown, unknowns, *matched = map(math.fsum, zip(*parts, strict=True))
    tokens, logprob = round(sum(matched)), known + of_unknown
    recognised = in_parallel(
        lambda at: model.counts.recognise(whole[at], False), sentence_blocks(whole, BLOCK // 4)
    )
    seen = [int(marks.sum()) for marks in recognised if marks is not None]
    first_zero = last_sentence(written[: min(zeros, default=-1) + 1][-model.order :].tolist())
    top1, top5 = _top_accuracy(model, whole, report) if accuracy else (None, None)
    return Evaluation(
        tokens=tokens,
        unknown=round(unknowns),
        entropy=0.0 - logprob / tokens,
        perplexity=perplexity(logprob, tokens) or math.nan,
        perplexity_known=perplexity(known, tokens - round(unknowns)) or math.nan,
        unknown_rate=unknowns / tokens,
        sentences=int(np.count_nonzero(ids == START_ID)),
        matched=dict(enumerate(map(round, matched), 1)),
        seen_sentences=sum(seen) if seen else None,
        zero=tuple(stream.spellings[number] for number in first_zero) or None,
        top1=top1,
        top5=top5,
    )


def _top_accuracy(model: LanguageModel, ids: Ints, report: Report) -> tuple[float, float]:
    """How often the next token is the first suggestion, and among the first five."""
    model, words = model.with_fallback, range(FIRST_WORD, model.vocabulary.size)

    @lru_cache(_HISTORIES_KEPT if model.context_length < model.order else 0)  # long ones differ
    def leaders(history: tuple[int, ...]) -> list[int]:
        return [words[at] for at in best(model.next_distribution(history).over(words), _TOP)]

    top1 = top5 = 0
    positions = np.flatnonzero((ids != START_ID) & (ids != END_ID)).tolist()
    for done, position in enumerate(positions):
        if done % 2000 == 0:
            report(Progress("Ranking next words", done / len(positions)))
        found = leaders(tuple(ids[max(position - model.context_length, 0) : position].tolist()))
        top1 += ids.item(position) in found[:1]
        top5 += ids.item(position) in found
    return top1 / len(positions), top5 / len(positions)
