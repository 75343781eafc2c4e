"""Scores the lines or records of some sources, and passes the best of them on unchanged."""

import marshal
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from tempfile import TemporaryFile
from typing import NamedTuple, TypeVar

import numpy as np

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.model import Model
from foretype.query.bulk import Scores, TextTotals, map_encoded, score_batches
from foretype.support.arrays import BLOCK, Flags, Floats, kth_smallest
from foretype.text.batches import EncodedTexts
from foretype.text.sources import Batch
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, UNKNOWN_ID, UNKNOWN_WORDS

Result = TypeVar("Result")
Ranked = Iterable[tuple[list[bytes], Floats]]


class Kept(NamedTuple):
    """What is left of one batch of records."""

    records: list[bytes]
    offered: int  # records in the batch
    worst: float  # the highest perplexity among those kept, or 0


def score_records(model: Model, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Scores]]:
    return _with_results(batches, lambda texts: score_batches(model.lm, texts))


def rank_records(model: Model, batches: Iterable[Batch], against: Model | None = None) -> Ranked:
    other = against.lm if against else None
    ranked = _with_results(batches, lambda texts: filter_perplexities(model.lm, texts, other))
    return ((batch.raw, perplexities) for batch, perplexities in ranked)


def _with_results(
    batches: Iterable[Batch], score: Callable[[Iterator[Sequence[str]]], Iterator[Result]]
) -> Iterator[tuple[Batch, Result]]:
    """Each batch with its result. `tee` would hold on to dozens of batches that are done with."""
    waiting: deque[Batch] = deque()

    def texts() -> Iterator[Sequence[str]]:
        for batch in batches:
            waiting.append(batch)
            yield batch.texts

    return ((waiting.popleft(), result) for result in score(texts()))


def keep_up_to(ranked: Ranked, max_perplexity: float) -> Iterator[Kept]:
    for records, perplexities in ranked:
        yield _kept(records, perplexities, perplexities <= max_perplexity)


def keep_best(ranked: Ranked, share: float) -> Iterator[Kept]:
    """The best `share` of the records that have text; of equal ones, the earlier.

    Nothing can be passed on until all is scored, so the records wait in a temporary file.
    """
    if share == 1:
        yield from (_kept(records, each, np.full(len(each), True)) for records, each in ranked)
        return
    with TemporaryFile() as spool, TemporaryFile() as scores:
        sizes, total = [], 0
        for records, perplexities in ranked:
            sizes.append(spool.write(marshal.dumps(records)))
            scores.write(perplexities.tobytes())
            total += int(np.count_nonzero(~np.isnan(perplexities)))

        def stored_scores() -> Iterator[Floats]:
            scores.seek(0)
            while len(block := np.frombuffer(scores.read(BLOCK))):
                yield block[~np.isnan(block)]

        limit, ties = kth_smallest(stored_scores, math.floor(share * total + 0.5))
        spool.seek(0)
        scores.seek(0)
        for size in sizes:
            records = marshal.loads(spool.read(size))
            perplexities = np.frombuffer(scores.read(8 * len(records)))
            keep = perplexities < limit
            tied = np.flatnonzero(perplexities == limit)[:ties]
            keep[tied], ties = True, ties - len(tied)
            yield _kept(records, perplexities, keep)


def _kept(records: list[bytes], perplexities: Floats, keep: Flags) -> Kept:
    worst = float(np.fmax.reduce(perplexities[keep], initial=0))
    return Kept(list(compress(records, keep.tolist())), len(records), worst)


_LEAST_DIFFERENCE = 3.0  # bits; an unknown word is at least so much likelier under `against`


def filter_perplexities(
    model: LanguageModel, batches: Iterable[Sequence[str]], against: LanguageModel | None = None
) -> Iterator[Floats]:
    """Lower is better, and a text with no tokens gets NaN.

    Given a model to rank `against`, it is the ratio of the two perplexities, which is 2 to the
    power of Moore and Lewis's difference of cross-entropies.
    """
    models = [model] if against is None else [model, against]
    names = [each.vocabulary.tokenizer.name for each in models]
    require(
        names[0] == names[-1],
        f"Models with different tokenizers ({', '.join(names)}) can't be compared. "
        "Give them the same --tokenizer.",
    )
    rarest = [_rarest_logprob(each) for each in models]
    words = np.fromiter(map(is_word, model.vocabulary.tokens), bool)

    def rank(texts: EncodedTexts) -> Floats:
        totals = TextTotals(texts)
        unknown = texts.ids[0] <= UNKNOWN_ID
        logprobs = totals.token_logprobs(model, texts.ids[0])
        np.minimum(logprobs, rarest[0], out=logprobs, where=unknown)
        if against is not None:
            other = totals.token_logprobs(against, texts.ids[1])
            np.minimum(other, rarest[1], out=other, where=texts.ids[1] <= UNKNOWN_ID)
            other[np.isinf(other)] = rarest[1]  # or one zero there would make a text the best
            logprobs -= other
            np.minimum(logprobs, -_LEAST_DIFFERENCE, out=logprobs, where=unknown)
        unknowns = totals.count(unknown)
        # Known punctuation around nonsense is no reason to trust it, so only words count.
        known = totals.count(words.take(texts.ids[0], mode="clip"))
        share = unknowns / np.maximum(unknowns + known, 1)
        surcharge = (share >= 0.5) * share * totals.tokens * np.log2(UNKNOWN_WORDS)
        return totals.perplexity(totals.of(logprobs) - surcharge)

    return map_encoded(rank, models, batches)


def _rarest_logprob(model: LanguageModel) -> float:
    """Of the least likely token that the model knows, with no context."""
    probs = model.next_distribution([]).over(range(END_ID, model.vocabulary.size))
    return float(np.log2(probs.min(where=probs > 0, initial=1)))
