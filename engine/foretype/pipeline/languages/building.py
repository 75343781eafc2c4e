"""Builds the default model of one language from its word list, and joins several."""

from collections.abc import Sequence

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.mixture.gate import Gate
from foretype.mixture.languages import multilingual
from foretype.mixture.model import Mixture
from foretype.ngram.counting import OrderCounts
from foretype.ngram.estimation import estimate
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import WittenBell
from foretype.pipeline.everyday import EVERYDAY
from foretype.results import Progress, Report
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import END
from foretype.text.vocabulary import UNKNOWN_ID, Vocabulary

_UNKNOWN_WORDS = 10_000_000  # that share <unk>, as in `everyday`
# The lists have no punctuation, so these rough rates, for each word, stand in.
_MARKS = {END: 0.07, ".": 0.06, ",": 0.06} | dict.fromkeys("?!:;\"'()-«»", 0.002)


def build_word_list(code: str, report: Report) -> LanguageModel:
    report(Progress(f"Reading the word list ({code})", 0.0))
    from foretype.pipeline.languages.words import RAREST, word_list

    listed = word_list(code)
    tokenizer = tokenizer_named("words")
    forms = {tokenizer.normalise(form): form for form in listed.frequencies}
    rates = {token: listed.frequencies[form] for token, form in forms.items()} | _MARKS
    capitals = {token: form for token, form in forms.items() if form != token}
    vocabulary = Vocabulary.of(tokenizer, rates, capitals)
    counts = np.zeros(vocabulary.size, np.int64)
    counts[vocabulary.find_all([*rates])] = np.round(np.array([*rates.values()]) / RAREST)
    counts[UNKNOWN_ID] = (1 - sum(listed.frequencies.values())) / RAREST
    counted = [OrderCounts.pack(np.arange(vocabulary.size), vocabulary.size, counts, counts)]
    levels = estimate(counted, WittenBell(), vocabulary.size - 1)
    words = NGramModel(f"word list ({code})", vocabulary, levels, WittenBell())
    return Mixture(
        f"{EVERYDAY} ({code})",
        vocabulary,
        {words.name: words},
        Gate.fixed({words.name: 1.0}),
        unknown_words=_UNKNOWN_WORDS,
    )


def join_languages(codes: Sequence[str], models: Sequence[LanguageModel]) -> LanguageModel:
    vocabularies = [model.vocabulary for model in models]
    # Otherwise the union would take a list's words for the user's own, and free them in English.
    polite = any(vocabulary.polite for vocabulary in vocabularies)
    for vocabulary in vocabularies:
        vocabulary.polite = polite
    vocabulary = Vocabulary.union(vocabularies)
    return multilingual(f"{EVERYDAY} ({', '.join(codes)})", vocabulary, models)
