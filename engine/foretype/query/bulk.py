"""Scores many texts, each by itself, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.results import html_table
from foretype.support.arrays import BLOCK, Flags, Floats, Ints, in_parallel, run_heads
from foretype.text.batches import EncodedTexts, Encoder, cut_texts, in_batches
from foretype.text.vocabulary import START_ID, UNKNOWN_ID, sentence_blocks

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with one entry for each text."""

    logprob: Floats
    tokens: Ints  # with each </s>
    unknown: Ints
    perplexity: Floats  # NaN where there are no tokens

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def rows(self) -> list[dict[str, float]]:
        """A row for each text, as `pandas.DataFrame` takes them."""
        columns = [column.tolist() for column in vars(self).values()]
        return [dict(zip(vars(self), row, strict=True)) for row in zip(*columns, strict=True)]

    def _repr_html_(self) -> str:
        shown = zip(*(column[:100].tolist() for column in vars(self).values()), strict=True)
        return html_table(f"Scores of {len(self):,} texts", list(vars(self)), shown)


def score_many(model: LanguageModel, texts: Iterable[str]) -> Scores:
    require(
        isinstance(texts, Iterable) and not isinstance(texts, str | bytes),
        f"Expected several texts, not {type(texts).__name__}. For one text, use `score`.",
    )
    batches = [vars(scores).values() for scores in score_batches(model, in_batches(texts))]
    return Scores(*map(np.concatenate, zip(*batches, strict=True)))


def score_batches(model: LanguageModel, batches: Iterable[Sequence[str]]) -> Iterator[Scores]:
    # A literal <unk> is a known word only if training saw it.
    least_known = UNKNOWN_ID + (not model.counts.saw_unknown)

    def score(texts: EncodedTexts) -> Scores:
        [ids] = texts.ids
        totals = TextTotals(texts)
        logprob = totals.of(totals.token_logprobs(model, ids))
        unknown = totals.count(ids < least_known)
        return Scores(logprob, totals.tokens, unknown, totals.perplexity(logprob))

    return map_encoded(score, [model], batches)


def map_encoded(
    work: Callable[[EncodedTexts], Result],
    models: Sequence[LanguageModel],
    batches: Iterable[Sequence[str]],
) -> Iterator[Result]:
    """`work` for each batch, in order. All but the encoding, which has a memory, is on threads."""
    tokenizer = models[0].vocabulary.tokenizer
    encoder = Encoder([model.vocabulary for model in models])
    cut = in_parallel(lambda texts: cut_texts(texts, tokenizer), batches)
    return in_parallel(work, map(encoder.encode, cut))


class TextTotals:
    """Scores the tokens of a batch, and adds up any figure of theirs text by text."""

    def __init__(self, texts: EncodedTexts) -> None:
        self._starts = np.flatnonzero(texts.ids[0] == START_ID)
        lengths = np.diff(self._starts, append=len(texts.ids[0])) - 1
        # A line of nothing but markers is no sentence, so it goes to a spare text at the end.
        self._texts = np.where(lengths > 1, texts.sentence_texts, texts.text_count)
        self._text_starts = self._starts[run_heads(texts.sentence_texts)]
        self._count = texts.text_count
        self.tokens = self._of_sentences(lengths).astype(np.int64)

    def token_logprobs(self, model: LanguageModel, ids: Ints) -> Floats:
        """`<s>` is not predicted, and gets 0."""
        ids = np.maximum(ids, UNKNOWN_ID)
        gaps = self._text_starts.repeat(model.text_gap)
        stream = np.insert(ids, gaps, START_ID) if len(gaps) else ids
        probs = np.empty(len(stream))
        for block in sentence_blocks(stream, model.block_size(BLOCK)) if len(stream) else ():
            probs[block] = model.token_probs_from(stream[: block.stop], block.start).prob
        if len(gaps):
            probs = np.delete(probs, gaps + np.arange(len(gaps)))
        probs[ids == START_ID] = 1
        with np.errstate(divide="ignore"):
            return np.log2(probs, out=probs)

    def _of_sentences(self, values: Ints | Floats) -> Floats:
        totals = np.bincount(self._texts, values, self._count + 1)
        return totals[:-1].astype(float)

    def of(self, values: Floats) -> Floats:
        return self._of_sentences(np.add.reduceat(values, self._starts))

    def count(self, marks: Flags) -> Ints:
        marked = np.add.reduceat(marks, self._starts, dtype=np.int32)
        return self._of_sentences(marked).astype(np.int64)

    def perplexity(self, logprob: Floats) -> Floats:
        """NaN for a text with no tokens."""
        with np.errstate(invalid="ignore", over="ignore"):
            return np.exp2(-logprob / self.tokens)
