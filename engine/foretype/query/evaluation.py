"""Perplexity and next-word accuracy on a text of any size."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from foretype.lm.base import LanguageModel, TokenProbs
from foretype.query.scoring import perplexity
from foretype.results import Progress, Report, Tabular, silent
from foretype.support.arrays import (
    BLOCK,
    Flags,
    Floats,
    Ints,
    best,
    blocks,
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
    last_sentence,
    sentence_blocks,
)

_SEARCHED_AT_ONCE = 1 << 15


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


def spelling_ids(vocabulary: Vocabulary, stream: Stream) -> Ints:
    """The id of each of a stream's spellings, with −1 for an unknown one."""
    return vocabulary.find_all(vocabulary.tokenizer.normalise_all(stream.spellings))


def encode_stream(vocabulary: Vocabulary, stream: Stream) -> Ints:
    return gather(np.maximum(spelling_ids(vocabulary, stream), UNKNOWN_ID), stream.ids)


def read_ids(model: LanguageModel, stream: Stream) -> tuple[Ints, Flags]:
    """The stream in a model's ids, and which of its tokens are unknown."""
    known_ids = spelling_ids(model.vocabulary, stream)
    ids = gather(np.maximum(known_ids, UNKNOWN_ID), stream.ids)
    # A literal <unk> is a known word only if training saw it.
    return ids, gather(known_ids < 0, stream.ids) if model.counts.saw_unknown else ids == UNKNOWN_ID


def evaluate(
    model: LanguageModel,
    stream: Stream,
    accuracy: bool = False,
    report: Report = silent,
    end: bool = True,
) -> Evaluation:
    ids, unknown = read_ids(model, stream)
    parts = []
    scored = slice(None) if end else ids != END_ID
    for done, totals in model.summarise(
        ids[scored], unknown[scored], partial(_totals, model.order)
    ):
        report(Progress("Scoring", done))
        parts.append(totals)
    known, of_unknown, unknowns, *matched = map(math.fsum, zip(*parts, strict=True))
    tokens, logprob = round(sum(matched)), known + of_unknown
    found = in_parallel(
        lambda at: model.counts.recognise(ids[at], False), sentence_blocks(ids, BLOCK // 4)
    )
    seen = [int(marks.sum()) for marks in found if marks is not None]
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
        zero=first_zero(model, ids, stream) if logprob == -math.inf else None,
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


def first_zero(model: LanguageModel, ids: Ints, stream: Stream) -> tuple[str, ...] | None:
    for block in blocks(len(ids), _SEARCHED_AT_ONCE):
        probs = model.token_probs_from(ids[: block.stop], block.start).prob
        for place in np.flatnonzero((probs == 0) & (ids[block] != START_ID))[:1].tolist():
            end = block.start + place + 1
            ngram = last_sentence(stream.ids[max(end - model.order, 0) : end].tolist())
            return tuple(stream.spellings[word] for word in ngram)
    return None


_TOP = 5
_BLOCK = 1 << 15
_FLOORS = (0.06, 0.02, 0.005, 0.001)  # probabilities; each is tried on what is still undecided
_ROUNDING = 1e-12


def top_accuracy(model: LanguageModel, ids: Ints, report: Report) -> tuple[float, float]:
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
