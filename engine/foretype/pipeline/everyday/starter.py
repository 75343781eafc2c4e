"""What a language's starter text gives its default model: words, capitals and phrases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foretype.lm.base import Component
from foretype.mixture.caches import word_caches
from foretype.mixture.gate import tuned_gate
from foretype.mixture.model import Mixture, by_name
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import KneserNey
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.support.arrays import Ints
from foretype.text.spelling import Exceptions, Speller
from foretype.text.spelling_training import learn_spelling
from foretype.text.stream import read_texts
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import FIRST_WORD, UNKNOWN_ID, UNKNOWN_WORDS, Vocabulary

_ORDER = 4


class Starter:
    def __init__(self, texts: list[str], tokenizer: Tokenizer) -> None:
        self._stream = read_texts(texts, tokenizer)
        own, ids = choose_vocabulary(replace(self._stream, gaps=None), tokenizer)
        tokens, written = own.tokens[FIRST_WORD:], set(self._stream.spellings)
        self.uses = dict(zip(tokens, np.bincount(ids)[FIRST_WORD:].tolist(), strict=True))
        # A word that only begins sentences does not show how it is written inside one.
        forms = zip(tokens, own.forms[FIRST_WORD:], strict=True)
        self.forms: dict[str, str] = {token: form for token, form in forms if form in written}

    def _spelling_ids(self, vocabulary: Vocabulary) -> Ints:
        ids: Ints = np.maximum(vocabulary.ids_of(self._stream.spellings), UNKNOWN_ID)
        return ids

    def ids(self, vocabulary: Vocabulary) -> Ints:
        return self._spelling_ids(vocabulary).take(self._stream.ids)

    def speller(self, vocabulary: Vocabulary, *others: Speller) -> Speller:
        """The spellings that depend on the words before, from this text or else from others."""
        own = learn_spelling(self._stream, vocabulary, self._spelling_ids(vocabulary))
        speller = Speller.union(vocabulary.tokenizer.language, [own, *others])
        # A word by itself has its usual form, which a dictionary may have set against the texts.
        alone = speller.forms[0]
        speller.forms[0] = Exceptions(alone.keys[:0], alone.values[:0])
        return speller

    def ngram(self, vocabulary: Vocabulary) -> NGramModel:
        text = TrainingText("starter text", vocabulary, self.ids(vocabulary))
        return text.ngram(_ORDER, KneserNey())


def backing_off_to(general: NGramModel, model: NGramModel) -> NGramModel:
    """The model with the unigram of a `general` one, which knows more words.

    The two then share one array, so a mixture passes over the vocabulary once for both.
    """
    rebased = replace(model, levels=[general.levels[0], *model.levels[1:]])
    rebased.unigrams = general.unigrams
    return rebased


def tuned_mixture(
    name: str, vocabulary: Vocabulary, parts: Sequence[Component], gate: str
) -> Mixture:
    """A default model, under the weights that `tuned.json` has for these parts."""
    weights = tuned_gate(gate)
    return Mixture(
        name,
        vocabulary,
        dict(zip(weights.parts, parts, strict=True)),
        weights,
        by_name(word_caches()),
        tuned_gate(f"{gate} adapting"),
        UNKNOWN_WORDS,
    )
