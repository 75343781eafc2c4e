"""A bigram model from lists of the web's common words and pairs."""

import numpy as np

from foretype.ngram.estimation import from_probabilities
from foretype.ngram.level import NGramTable
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import ArpaBackoff
from foretype.pipeline.everyday.spam import Pair
from foretype.support.arrays import Floats
from foretype.text.vocabulary import START_ID, Vocabulary

# The unlisted pairs after a word are taken to weigh this many of the rarest listed pair, for each
# listed one and for one more.
_UNLISTED = 2


def word_shares(vocabulary: Vocabulary, words: dict[str, int]) -> Floats:
    ids, counts = vocabulary.find_all(list(words)), np.array(list(words.values()))
    unigrams = np.zeros(vocabulary.size)
    unigrams[ids[ids > START_ID]] = counts[ids > START_ID]
    return unigrams / unigrams.sum()


def web_counts(vocabulary: Vocabulary, unigrams: Floats, listed: list[Pair]) -> NGramModel:
    """It backs off: a listed pair's count is so large that it needs no help from its word's."""
    size = vocabulary.size
    firsts, seconds, together = zip(*listed, strict=True)
    first, second = vocabulary.find_all(firsts).astype(np.int64), vocabulary.find_all(seconds)
    known = (first > START_ID) & (second > START_ID)
    keys, rows = np.unique((first * size + second)[known], return_index=True)
    pairs, contexts = np.array(together)[known][rows] / min(together), keys // size
    totals = np.bincount(contexts, pairs + _UNLISTED) + _UNLISTED
    levels = from_probabilities(
        [NGramTable(np.arange(size), size), NGramTable(keys, size)],
        [unigrams, pairs / totals.take(contexts)],
    )
    return NGramModel("web counts", vocabulary, levels, ArpaBackoff())
