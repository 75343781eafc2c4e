"""Perplexity and next-word accuracy on a text of any size."""

import math
from typing import NamedTuple

import numpy as np

from foretype.arrays import BLOCK, Flags, Floats, Ints, best, in_parallel
from foretype.lexicon import (
    END_ID,
    FIRST_WORD,
    START_ID,
    UNKNOWN_ID,
    Lexicon,
    last_sentence,
    sentence_blocks,
)
from foretype.model import Model
from foretype.results import Evaluation, Progress, Report, silent
from foretype.scoring import perplexity
from foretype.stream import Stream
from foretype.vocabulary import translate


class _Totals(NamedTuple):
    logprob: float
    logprob_known: float
    unknown: int
    matched: Ints
    seen: int | None
    first_zero: int | None


def spelling_ids(lexicon: Lexicon, stream: Stream) -> Ints:
    """The id of each of a stream's spellings, with −1 for an unknown one."""
    return lexicon.find_all(lexicon.tokenizer.normalise_all(stream.spellings))


def encode_stream(lexicon: Lexicon, stream: Stream) -> Ints:
    return translate(stream.ids, np.maximum(spelling_ids(lexicon, stream), UNKNOWN_ID))


def evaluate(
    model: Model,
    stream: Stream,
    accuracy: bool = False,
    adapt: bool = False,
    report: Report = silent,
) -> Evaluation:
    known_ids = spelling_ids(model.lexicon, stream)
    is_unknown = known_ids < (UNKNOWN_ID if model.knows_unknown else UNKNOWN_ID + 1)
    known_ids = np.maximum(known_ids, UNKNOWN_ID)
    scorer, lead = model, 0
    if adapt:
        from foretype.mixture.adapting import adapting

        scorer = adapting(model)
        lead = scorer.reach

    def total(block: slice) -> _Totals:
        first = max(block.start - lead, 0)
        ids = known_ids.take(stream.ids[first : block.stop])
        probs, orders, *_ = scorer.chances_from(ids, block.start - first)
        unknown = is_unknown.take(stream.ids[block])
        return _total(model, ids[block.start - first :], probs, orders, unknown, block.start)

    blocks = sentence_blocks(stream.ids, BLOCK if scorer is model.plain else BLOCK // 32)
    totals = []
    for block, block_totals in zip(blocks, in_parallel(total, blocks), strict=True):
        totals.append(block_totals)
        report(Progress("Scoring", block.stop / len(stream.ids)))
    matched = sum(each.matched for each in totals)
    assert isinstance(matched, np.ndarray)
    tokens = int(matched[1:].sum())
    unknown = sum(each.unknown for each in totals)
    logprob = math.fsum(each.logprob for each in totals)
    known = math.fsum(each.logprob_known for each in totals)
    zero = next((each.first_zero for each in totals if each.first_zero is not None), None)
    hits = _accuracy(scorer, known_ids.take(stream.ids), report) if accuracy else (None, None)
    return Evaluation(
        tokens=tokens,
        unknown=unknown,
        entropy=0.0 - logprob / tokens,
        perplexity=perplexity(logprob, tokens) or math.nan,
        perplexity_known=perplexity(known, tokens - unknown) or math.nan,
        unknown_rate=unknown / tokens,
        sentences=int(matched[0]),
        matched=dict(enumerate(matched[1:].tolist(), 1)),
        seen_sentences=None if totals[0].seen is None else sum(each.seen or 0 for each in totals),
        zero=None if zero is None else _ngram_at(stream, zero, model.order),
        top1=hits[0],
        top5=hits[1],
    )


def _total(
    model: Model, ids: Ints, probs: Floats, orders: Ints, unknown: Flags, offset: int
) -> _Totals:
    starts = np.flatnonzero(ids == START_ID)
    probs[starts], orders[starts] = 1.0, 0
    with np.errstate(divide="ignore"):
        logprobs = np.log2(probs, out=probs)
    logprob = float(logprobs.sum())
    first_zero = offset + int(logprobs.argmin()) if logprob == -math.inf else None
    logprobs[unknown] = 0
    matched = np.array([np.count_nonzero(orders == length) for length in range(model.order + 1)])
    matched[-1] += len(orders) - matched.sum()  # a cache may find more than the n-gram could
    marks = model.recognise(ids, partly=False)
    seen = None if marks is None else int(marks.sum())
    return _Totals(
        logprob, float(logprobs.sum()), int(np.count_nonzero(unknown)), matched, seen, first_zero
    )


def _ngram_at(stream: Stream, position: int, order: int) -> tuple[str, ...]:
    ids = last_sentence(stream.ids[max(position + 1 - order, 0) : position + 1].tolist())
    return tuple(stream.spellings[word] for word in ids)


def _accuracy(model: Model, ids: Ints, report: Report) -> tuple[float, float]:
    """How often the next token is the first suggestion, and among the first five."""
    words = range(FIRST_WORD, model.lexicon.size)
    tokens = ids.tolist()
    positions = np.flatnonzero((ids != START_ID) & (ids != END_ID)).tolist()
    leaders: dict[tuple[int, ...], list[int]] = {}
    top1 = top5 = 0
    for done, position in enumerate(positions):
        if done % 2000 == 0:
            report(Progress("Ranking next words", done / len(positions)))
        history = tokens[max(position - model.reach, 0) : position]
        if (found := leaders.get(key := tuple(history))) is None:
            found = best(model.forecast(model.usable(history)).over(words), 5)
            if model is model.plain:
                leaders[key] = found
        place = tokens[position] - FIRST_WORD
        top1 += place in found[:1]
        top5 += place in found
    return top1 / len(positions), top5 / len(positions)
