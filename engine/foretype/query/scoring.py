"""Log-probabilities: of each token of a text, of a whole text, and of many texts at once.

`score_ids` is the one scorer. It gives columns, and the rest of this file reduces them.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from foretype.errors import SourceError, require, require_text
from foretype.lm.base import LanguageModel
from foretype.query.context import Context
from foretype.results import Score, Token, TokenScore, html_table
from foretype.support.arrays import BLOCK, Flags, Floats, Ints, blocks, in_parallel, run_heads
from foretype.text.stream import (
    EncodedTexts,
    Stream,
    encode_batches,
    read_texts,
    read_token_lists,
    sentence_tokens,
)
from foretype.text.tokenizers.base import END, START, Tokenizer, as_text
from foretype.text.vocabulary import (
    END_ID,
    START_ID,
    UNKNOWN_ID,
    Vocabulary,
    last_sentence,
    sentence_blocks,
)

Result = TypeVar("Result")

_ROWS_AT_ONCE = 1 << 15


class Columns(NamedTuple):
    """An entry for each position of a stream. `<s>` is not predicted, so its `logprob` is 0."""

    logprob: Floats
    order: Ints
    unknown: Flags


def score_ids(model: LanguageModel, found: Ints, start: int = 0) -> Columns:
    """The columns of a stream from `start` on. It has −1 for each word that the model lacks."""
    ids, count, size = np.maximum(found, UNKNOWN_ID), len(found) - start, model.block_size(BLOCK)
    probs, orders = np.empty(count), np.empty(count, np.uint8)
    unknown = are_unknown(model, found[start:])
    for block in sentence_blocks(ids[start:], size) if count else ():
        read, first = ids[: start + block.stop], start + block.start
        probs[block], orders[block], _, unknown_prob = model.token_probs_from(read, first)
        if model.open_vocabulary:
            # A new word is unknown the first time, when nothing but <unk> can account for it.
            unknown[block] |= (probs[block] == 0) & (read[first:] >= model.vocabulary.size)
            probs[block] = np.where(probs[block] > 0, probs[block], unknown_prob)
    return Columns(_logprobs(probs, ids[start:]), orders, unknown)


@np.errstate(divide="ignore")
def _logprobs(probs: Floats, ids: Ints) -> Floats:
    probs[ids == START_ID] = 1
    return np.log2(probs, out=probs)


def are_unknown(model: LanguageModel, found: Ints) -> Flags:
    """Marks the words that the model lacks. A literal `<unk>` is known if training saw it."""
    return found < UNKNOWN_ID if model.counts.saw_unknown else found <= UNKNOWN_ID


def perplexity(logprob: float, tokens: int) -> float | None:
    """2 to the power of the entropy, from the sum of base-2 log-probabilities."""
    if not tokens:
        return None
    entropy = -logprob / tokens
    return 2.0**entropy if entropy < 1000 else math.inf


def ngram_at(stream: Stream, place: int, order: int) -> tuple[str, ...]:
    """The n-gram that ends at a position, as it was written."""
    numbers = last_sentence(stream.ids[max(place + 1 - order, 0) : place + 1].tolist())
    return tuple(stream.spellings[number] for number in numbers)


# One text


def score(context: Context, text: str, finished: bool = True, before: str = "") -> Score:
    """Each token's score. The text `before` is not scored, but a model that adapts reads it."""
    with context.current():
        return score_tokens(context, marked_tokens(context.tokenizer, text, finished), before)[0]


def score_tokens(
    context: Context, sentences: Sequence[Sequence[Token]], before: str = ""
) -> tuple[Score, Ints]:
    """The score, and the stream of ids that the model read."""
    ids = []
    for sentence in sentences:
        ended = bool(sentence) and sentence[-1].start == sentence[-1].end
        words = context.encode([token.text for token in sentence[: len(sentence) - ended]])
        ids += [START_ID, *words, END_ID] if ended else [START_ID, *words]
    stream = context.stream(before, ids)
    start, found = len(stream) - len(ids), stream.astype(np.intp)
    found[start:][found[start:] != ids] = -1  # the context read these as <unk>
    rows = zip(*(each.tolist() for each in score_ids(context.model, found, start)), strict=True)
    scores, zero = [], None
    for sentence in sentences:
        next(rows)  # its <s>
        for place, (token, row) in enumerate(zip(sentence, rows, strict=False), 1):
            scores.append(TokenScore(token.text, row[0], row[1], row[2], token.start, token.end))
            if row[0] == -math.inf and zero is None:
                zero = (START, *(each.text for each in sentence[:place]))[-context.model.order :]
    total = math.fsum([token.logprob for token in scores])
    entropy = 0.0 - total / len(scores) if scores else None
    return Score(scores, perplexity(total, len(scores)), entropy, total, zero), stream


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
    if 0 < len(ids) <= _ROWS_AT_ONCE:  # one block, for which the other columns would cost a fifth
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


# A text of megabytes


class LongScore(NamedTuple):
    """A `Score` in arrays, without an object for each token."""

    totals: Score  # without its tokens
    tokens: int
    spellings: list[str]
    arrays: tuple[Any, ...]  # a `TokenScore`'s fields, with the token as a place in `spellings`

    def columns(self) -> Iterator[list[list[Any]]]:
        """The `arrays` as lists, some thousands of tokens at a time."""
        for block in blocks(len(self.arrays[0]), _ROWS_AT_ONCE):
            predicted = self.arrays[0][block] != START_ID
            yield [array[block][predicted].tolist() for array in self.arrays]


def score_long(model: LanguageModel, text: str) -> LongScore | None:
    """What `score` gives, or None for a text with no tokens."""
    tokenizer = model.vocabulary.tokenizer
    stream = read_texts([text], tokenizer)
    if not len(stream.ids):
        return None
    joined = tokenizer.join_lines(text)
    starts, ends = _places_by_length(stream, joined) or _places_by_rule(tokenizer, joined)
    columns = score_ids(model, model.vocabulary.ids_of(stream.spellings).take(stream.ids))
    # The stream escapes a marker inside a sentence, but a score shows it as it was written.
    escaped = as_text(START), as_text(END)
    for number in [at for at, each in enumerate(stream.spellings) if each in escaped]:
        at = (stream.ids == number).argmax()
        stream.spellings[number] = joined[starts[at] : ends[at]]
    total, count = float(columns.logprob.sum()), int(np.count_nonzero(stream.ids != START_ID))
    least = int(columns.logprob.argmin())
    zero = ngram_at(stream, least, model.order) if total == -math.inf else None
    totals = Score([], perplexity(total, count), 0.0 - total / count, total, zero)
    return LongScore(totals, count, stream.spellings, (stream.ids, *columns, starts, ends))


def _places_by_length(stream: Stream, text: str) -> tuple[Ints, Ints] | None:
    """Where each token starts and ends, given that the tokens are the text less its spaces.

    None if they are not, because the tokenizer respelled or dropped something.
    """
    written = np.array(stream.spellings, object)
    written[[START_ID, END_ID]] = ""
    parts = (written[stream.ids[at]].tolist() for at in blocks(len(stream.ids), _ROWS_AT_ONCE))
    joined = "".join(map("".join, parts))
    in_token = np.zeros(0x110000, bool)
    for block in blocks(len(joined), 4 * _ROWS_AT_ONCE):
        in_token[_code_points(joined[block])] = True
    characters = np.empty(len(joined), np.min_scalar_type(len(text)))  # where each of them stands
    done = 0
    for block in blocks(len(text), 4 * _ROWS_AT_ONCE):
        codes = _code_points(text[block])
        found = np.flatnonzero(in_token.take(codes))
        if not np.array_equal(codes.take(found), _code_points(joined[done : done + len(found)])):
            return None
        characters[done : (done := done + len(found))] = found + block.start
    if done < len(joined):
        return None
    lengths = np.fromiter(map(len, written), np.int32)[stream.ids]
    totals = lengths.cumsum(dtype=np.int32)
    ends = characters[totals - 1] + 1  # so `</s>` stands where the token before it ends
    return np.where(lengths, characters[(totals - lengths).clip(max=done - 1)], ends), ends


def _code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _places_by_rule(tokenizer: Tokenizer, text: str) -> tuple[Ints, Ints]:
    """The same from the tokenizer itself, a line at a time. It is ten times slower."""
    spans = (
        (token.start, token.end)
        for line in re.finditer(".+", text)
        for sentence in tokenizer.joined_sentences(line[0], line.start())
        for token in (sentence[0], *sentence, end_after(sentence))  # the first stands in for <s>
    )
    starts, ends = np.fromiter(spans, np.dtype((np.int64, 2))).T
    return starts, ends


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
    return Scores(
        *map(np.concatenate, zip(*(vars(each).values() for each in batches), strict=True))
    )
