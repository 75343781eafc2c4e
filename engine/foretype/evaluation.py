"""Perplexity and next-word accuracy on a text of any size."""

import math
from collections.abc import Iterator

import numpy as np

from foretype.arrays import (
    BLOCK,
    Flags,
    Floats,
    Ints,
    best,
    blocks,
    fill,
    gather,
    in_parallel,
    tally,
)
from foretype.component import Chances
from foretype.findings import Evaluation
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
from foretype.ngram import NGramModel
from foretype.results import Progress, Report, silent
from foretype.scoring import perplexity
from foretype.stream import Stream

_MIXTURE_BLOCK = 1 << 15
_WINDOWS_AT_ONCE = 1 << 25


def spelling_ids(lexicon: Lexicon, stream: Stream) -> Ints:
    """The id of each of a stream's spellings, with −1 for an unknown one."""
    return lexicon.find_all(lexicon.tokenizer.normalise_all(stream.spellings))


def encode_stream(lexicon: Lexicon, stream: Stream) -> Ints:
    return gather(np.maximum(spelling_ids(lexicon, stream), UNKNOWN_ID), stream.ids)


def evaluate(
    model: Model,
    stream: Stream,
    accuracy: bool = False,
    adapt: bool = False,
    report: Report = silent,
) -> Evaluation:
    known_ids = spelling_ids(model.lexicon, stream)
    ids = gather(np.maximum(known_ids, UNKNOWN_ID), stream.ids)
    # A literal <unk> is a known word only if training saw it.
    unknown = gather(known_ids < 0, stream.ids) if model.knows_unknown else ids == UNKNOWN_ID
    scorer = model
    if adapt:
        from foretype.mixture.adapting import adapting

        scorer = adapting(model)
    if isinstance(scorer, NGramModel) and 2 * scorer.lexicon.size**scorer.order < 2**63:
        parts = _by_distinct_ngram(scorer, ids, unknown, report)
    else:
        parts = _by_position(scorer, ids, unknown, report)
    known, of_unknown, unknowns, *matched = map(math.fsum, zip(*parts, strict=True))
    tokens, logprob = round(sum(matched)), known + of_unknown
    found = in_parallel(
        lambda at: model.recognise(ids[at], False), sentence_blocks(ids, BLOCK // 4)
    )
    seen = [int(marks.sum()) for marks in found if marks is not None]
    top1, top5 = _accuracy(scorer, ids, report) if accuracy else (None, None)
    return Evaluation(
        tokens=tokens,
        unknown=round(unknowns),
        entropy=0.0 - logprob / tokens,
        perplexity=perplexity(logprob, tokens) or math.nan,
        perplexity_known=perplexity(known, tokens - round(unknowns)) or math.nan,
        unknown_rate=unknowns / tokens,
        sentences=len(ids) - tokens,
        matched=dict(enumerate(map(round, matched), 1)),
        seen_sentences=sum(seen) if seen else None,
        zero=_first_zero(scorer, ids, stream) if logprob == -math.inf else None,
        top1=top1,
        top5=top5,
    )


def _totals(chances: Chances, unknown: Flags, times: Floats, order: int) -> Floats:
    """For tokens that each occur some `times`: the log-probabilities of the known and of the
    unknown, the number unknown, and the number matched at each order."""
    with np.errstate(divide="ignore"):
        logprobs = np.log2(chances.prob + (times == 0)) * times
    of_unknown = logprobs[unknown].sum(), times[unknown].sum()
    logprobs[unknown] = 0
    # A cache may find more than the n-gram could.
    matched = np.bincount(chances.order.clip(max=order), times, order + 1)
    return np.array([logprobs.sum(), *of_unknown, *matched[1:]])


def _by_position(model: Model, ids: Ints, unknown: Flags, report: Report) -> Iterator[Floats]:
    def total(block: slice) -> Floats:
        chances = model.chances_from(ids[: block.stop], block.start)
        return _totals(chances, unknown[block], (ids[block] != START_ID) * 1.0, model.order)

    size = min(BLOCK, len(ids) // 2 + 4096) if isinstance(model, NGramModel) else _MIXTURE_BLOCK
    parts = blocks(len(ids), size)
    for block, totals in zip(parts, in_parallel(total, parts), strict=True):
        report(Progress("Scoring", block.stop / len(ids)))
        yield totals


def _by_distinct_ngram(
    model: NGramModel, ids: Ints, unknown: Flags, report: Report
) -> Iterator[Floats]:
    """Where an n-gram fits in one number, one sort finds the repeats and orders the searches."""
    for block in sentence_blocks(ids, _WINDOWS_AT_ONCE):
        report(Progress("Scoring", block.start / len(ids)))
        yield from _distinct_totals(model, *tally(_window_codes(model, ids[block], unknown[block])))


def _window_codes(model: NGramModel, ids: Ints, unknown: Flags) -> Ints:
    """The n-gram that ends at each position, padded with `<s>`, then a bit for an unknown word."""
    reach, width = model.order - 1, model.lexicon.size
    padded = np.concatenate([np.full(reach, START_ID, ids.dtype), ids])

    def compute(block: slice) -> Ints:
        columns = [ids[block]]
        for back in range(1, model.order):
            columns.append(padded[reach - back :][block].copy())
            columns[-1][columns[-2] == START_ID] = START_ID
        codes = columns.pop().astype(np.int64)
        while columns:
            codes *= width
            codes += columns.pop()
        codes <<= 1
        codes |= unknown[block]
        return codes

    return fill(np.empty(len(ids), np.int64), compute, BLOCK // 16)


def _distinct_totals(model: NGramModel, codes: Ints, counts: Ints) -> Iterator[Floats]:
    def total(block: slice) -> Floats:
        columns = [codes[block] >> 1]
        for _ in range(model.order - 1):
            heads = columns[0] // model.lexicon.size
            columns[:1] = heads, columns[0] - heads * model.lexicon.size
        times = counts[block] * (columns[-1] != START_ID) * 1.0
        unknown = (codes[block] & 1).astype(bool)
        return _totals(model.window_chances(columns), unknown, times, model.order)

    return in_parallel(total, blocks(len(codes), min(BLOCK // 2, len(codes) // 2 + 4096)))


def _first_zero(model: Model, ids: Ints, stream: Stream) -> tuple[str, ...] | None:
    for block in blocks(len(ids), _MIXTURE_BLOCK):
        probs = model.chances_from(ids[: block.stop], block.start).prob
        for place in np.flatnonzero((probs == 0) & (ids[block] != START_ID))[:1].tolist():
            end = block.start + place + 1
            ngram = last_sentence(stream.ids[max(end - model.order, 0) : end].tolist())
            return tuple(stream.spellings[word] for word in ngram)
    return None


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
