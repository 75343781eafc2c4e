"""Perplexity and next-word accuracy on a text of any size."""

import math
from functools import partial

import numpy as np

from foretype.lm.base import LanguageModel, TokenProbs
from foretype.query.accuracy import top_accuracy
from foretype.query.scoring import perplexity
from foretype.results import Progress, Report, silent
from foretype.results.evaluations import Evaluation
from foretype.support.arrays import BLOCK, Flags, Floats, Ints, blocks, gather, in_parallel
from foretype.text.stream import Stream
from foretype.text.vocabulary import (
    END_ID,
    START_ID,
    UNKNOWN_ID,
    Vocabulary,
    last_sentence,
    sentence_blocks,
)

_SEARCHED_AT_ONCE = 1 << 15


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
