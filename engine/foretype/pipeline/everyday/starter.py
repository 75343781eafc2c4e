"""What a language's starter text gives its default model: words, capitals and phrases."""

from dataclasses import replace

import numpy as np

from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import KneserNey
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.support.arrays import Ints
from foretype.text.spelling import Speller
from foretype.text.spelling_training import learn_spelling
from foretype.text.stream import read_texts
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import FIRST_WORD, UNKNOWN_ID, Vocabulary

STARTER = "starter text"
_ORDER = 4


class Starter:
    def __init__(self, texts: list[str], tokenizer: Tokenizer) -> None:
        self._stream = read_texts(texts, tokenizer)
        self.vocabulary, ids = choose_vocabulary(replace(self._stream, gaps=None), tokenizer)
        uses = zip(self.vocabulary.tokens, np.bincount(ids).tolist(), strict=True)
        self.uses: dict[str, int] = dict(list(uses)[FIRST_WORD:])

    def _spelling_ids(self, vocabulary: Vocabulary) -> Ints:
        ids: Ints = np.maximum(vocabulary.ids_of(self._stream.spellings), UNKNOWN_ID)
        return ids

    def speller(self, vocabulary: Vocabulary) -> Speller:
        """Where the text spells a word otherwise than `vocabulary` does, as in `Best regards`."""
        return learn_spelling(self._stream, vocabulary, self._spelling_ids(vocabulary))

    def ngram(self, vocabulary: Vocabulary) -> NGramModel:
        ids = self._spelling_ids(vocabulary).take(self._stream.ids)
        return TrainingText(STARTER, vocabulary, ids).ngram(_ORDER, KneserNey())


def backing_off_to(general: NGramModel, model: NGramModel) -> NGramModel:
    """The model with the unigram of a `general` one, as a short text lacks most words.

    The two then share one array, so a mixture passes over the vocabulary once for both.
    """
    rebased = replace(model, levels=[general.levels[0], *model.levels[1:]])
    rebased.unigrams = general.unigrams
    return rebased
