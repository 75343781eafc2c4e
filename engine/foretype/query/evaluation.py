"""Perplexity and next-word accuracy on a text of any size."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.query.scoring import are_unknown, perplexity, score_block
from foretype.results import Progress, Report, Tabular, silent
from foretype.support.arrays import (
    BLOCK,
    Ints,
    best,
    gather,
    in_parallel,
)
from foretype.text.stream import Stream
from foretype.text.vocabulary import (
    END_ID,
    FIRST_WORD,
    START_ID,
    UNKNOWN_ID,
    Vocabulary,
    last_sentence,
    sentence_blocks,
)

_TOP = 5
_HISTORIES_KEPT = 1 << 18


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
    unknown_spellings = are_unknown(model, model.vocabulary.ids_of(stream.spellings))
    zeros: list[int] = []

    def sums(block: slice) -> list[float]:
        """The known and unknown tokens' log-probabilities, the unknown, and each order's tokens."""
        marks = unknown_spellings.take(written[block])
        logprobs, orders, unknown = score_block(model, ids[: block.stop], block.start, marks)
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
    top1, top5 = top_accuracy(model, whole, report) if accuracy else (None, None)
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


def top_accuracy(model: LanguageModel, ids: Ints, report: Report) -> tuple[float, float]:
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
