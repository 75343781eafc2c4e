"""Perplexity and next-word accuracy on a text of any size."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from foretype.lm.base import LanguageModel, TokenProbs
from foretype.query.scoring import are_unknown, ngram_at, perplexity, score_ids
from foretype.results import Progress, Report, Tabular, silent
from foretype.support.arrays import (
    BLOCK,
    Flags,
    Floats,
    Ints,
    best,
    distinct,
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
    sentence_blocks,
)

_TOP = 5
_BLOCK = 1 << 15
_FLOORS = (0.06, 0.02, 0.005, 0.001)  # probabilities; each is tried on what is still undecided
_ROUNDING = 1e-12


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
    found = model.vocabulary.ids_of(stream.spellings)
    ids = gather(np.maximum(found, UNKNOWN_ID), stream.ids)
    unknown = gather(are_unknown(model, found), stream.ids)
    parts = []
    scored = slice(None) if end else ids != END_ID
    for done, totals in model.summarise(
        ids[scored], unknown[scored], partial(_totals, model.order)
    ):
        report(Progress("Scoring", done))
        parts.append(totals)
    known, of_unknown, unknowns, *matched = map(math.fsum, zip(*parts, strict=True))
    tokens, logprob = round(sum(matched)), known + of_unknown
    recognised = in_parallel(
        lambda at: model.counts.recognise(ids[at], False), sentence_blocks(ids, BLOCK // 4)
    )
    seen = [int(marks.sum()) for marks in recognised if marks is not None]
    top1, top5 = top_accuracy(model, ids, report) if accuracy else (None, None)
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
        zero=_first_zero(model, stream, ids, end) if logprob == -math.inf else None,
        top1=top1,
        top5=top5,
    )


def _totals(order: int, scored: TokenProbs, unknown: Flags, times: Floats) -> Floats:
    """Sums over tokens that each occur some `times`.

    They are the known tokens' log-probability, the unknown ones', the number of unknown tokens,
    and then the number matched at each order.
    """
    with np.errstate(divide="ignore"):
        logprobs = np.log2(scored.prob + (times == 0)) * times
    of_unknown = logprobs[unknown].sum(), times[unknown].sum()
    logprobs[unknown] = 0
    # A cache may find more than the n-gram could.
    matched = np.bincount(scored.order.clip(max=order), times, order + 1)
    return np.array([logprobs.sum(), *of_unknown, *matched[1:]])


def _first_zero(model: LanguageModel, stream: Stream, ids: Ints, end: bool) -> tuple[str, ...]:
    """The first n-gram with probability 0, in a stream that has one. It is seldom far in."""
    size = _BLOCK
    while True:
        zeros = np.isinf(score_ids(model, ids[:size]).logprob) & (end | (ids[:size] != END_ID))
        if zeros.any() or size >= len(ids):
            return ngram_at(stream, int(zeros.argmax()), model.order)
        size *= 4


def top_accuracy(model: LanguageModel, ids: Ints, report: Report) -> tuple[float, float]:
    """How often the next token is the first suggestion, and among the first five."""
    model = model.with_fallback
    leaders: dict[tuple[int, ...], list[int]] = {}
    blocks = sentence_blocks(ids, _BLOCK)
    top1 = top5 = 0
    settled = in_parallel(lambda block: _ranks_in_bulk(model, ids[block]), blocks)
    for block, (ranks, unsettled) in zip(blocks, settled, strict=True):
        report(Progress("Ranking next words", block.start / len(ids)))
        for done, position in enumerate((unsettled + block.start).tolist(), 1):
            if done % 2000 == 0:
                report(Progress("Ranking next words", position / len(ids)))
            history = ids[max(position - model.context_length, 0) : position].tolist()
            if (found := leaders.get(key := tuple(history))) is None:
                words = range(FIRST_WORD, model.vocabulary.size)
                found = best(model.next_distribution(history).over(words), _TOP)
                if model.context_length < model.order:  # or else histories seldom repeat
                    leaders[key] = found
            if (place := ids.item(position) - FIRST_WORD) in found:
                ranks[position - block.start] = found.index(place)
        top1 += int(np.count_nonzero(ranks == 0))
        top5 += int(np.count_nonzero(ranks < _TOP))
    guessed = int(np.count_nonzero((ids != START_ID) & (ids != END_ID)))
    return top1 / guessed, top5 / guessed


def _ranks_in_bulk(model: LanguageModel, ids: Ints) -> tuple[Ints, Ints]:
    """How many words outrank each token, up to five, and the positions where that is undecided.

    Only the words that may be above a floor are scored. A position is settled once five of them
    beat its token, or once the token itself is above the floor, as then none was overlooked.
    """
    ranks = np.full(len(ids), _TOP)
    positions = np.flatnonzero(ids >= FIRST_WORD)
    if model.context_length >= model.order:
        return ranks, positions  # its windows would be too long to score one for each word
    probs = model.token_probs(ids).prob
    for floor in _FLOORS:
        if not len(positions):
            break
        own = probs.take(positions)
        found = model.likely_words(ids, positions, np.maximum(own, floor) * (1 - 10 * _ROUNDING))
        if found is None:
            break
        pairs = distinct(found.rows * model.vocabulary.size + found.words)
        rows, words = np.divmod(pairs, model.vocabulary.size)
        others = (words >= FIRST_WORD) & (words != ids.take(positions).take(rows))
        rows, words = rows[others], words[others]
        at = positions.take(rows)
        margins = _probs_in_place(model, ids, at, words) / own.take(rows).clip(1e-300) - 1
        # Of equally likely words, the earlier is suggested first.
        ahead = np.where(words < ids.take(at), margins > -_ROUNDING, margins > _ROUNDING)
        counts = np.bincount(rows[ahead], minlength=len(positions))
        ranks[positions[own >= floor]] = counts[own >= floor]
        positions = positions[(own < floor) & (counts < _TOP)]
    return ranks, positions


def _probs_in_place(model: LanguageModel, ids: Ints, positions: Ints, words: Ints) -> Floats:
    """The probability that each word would have at a position of the stream."""
    windows = ids.take(positions[:, None] + np.arange(-model.context_length, 1), mode="clip")
    windows[:, -1] = words
    return model.token_probs(windows.ravel()).prob.reshape(windows.shape)[:, -1]
