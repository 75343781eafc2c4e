"""Builds the default model of a language from its word list and starter text, and joins several."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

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
from foretype.text.language import Language, language_named
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import END
from foretype.text.vocabulary import UNKNOWN_ID, UNKNOWN_WORDS, Vocabulary

_COMMONEST = 5000  # words
_ORDINARY = 1e-4  # an abbreviation that is so common a word in another language may end a sentence
# The lists have no punctuation, so rough rates stand in. A full stop and a comma rank as a common
# word does: at their true rates they would lead every list, as nothing tells where they belong.
_MARKS = {END: 0.07} | dict.fromkeys("?!:;\"'()-«»", 0.001)
_RANK_OF_A_STOP = 10


def build_language(code: str, report: Report) -> LanguageModel:
    report(Progress(f"Reading the word list ({code})", 0.0))
    from foretype.pipeline.everyday.word_lists import RAREST, word_list

    listed = word_list(code)
    language = listed.language.with_alphabet_of(" ".join([*listed.frequencies][:_COMMONEST]))
    tokenizer = tokenizer_named("words").for_language(language)
    forms = {tokenizer.normalise(form): form for form in listed.frequencies}
    rates = {token: listed.frequencies[form] for token, form in forms.items()} | _MARKS
    rates |= dict.fromkeys(".,", [*listed.frequencies.values()][_RANK_OF_A_STOP])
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
        unknown_words=UNKNOWN_WORDS,
    )


def join_languages(codes: Sequence[str], models: Sequence[LanguageModel]) -> LanguageModel:
    vocabularies = [model.vocabulary for model in models]
    # Otherwise the union would take a list's words for the user's own, and free them in English.
    polite = any(vocabulary.polite for vocabulary in vocabularies)
    for vocabulary in vocabularies:
        vocabulary.polite = polite
    tokenizer = tokenizer_named("words").for_language(_joint_language(codes, models))
    vocabulary = Vocabulary.union(vocabularies, tokenizer)
    return multilingual(f"{EVERYDAY} ({', '.join(codes)})", vocabulary, models)


def _joint_language(codes: Sequence[str], models: Sequence[LanguageModel]) -> Language:
    joint, titles, raised = language_named(codes), [], []
    elisions: list[str] = []
    for model in models:
        own = model.vocabulary.tokenizer.language
        others = [other for other in models if other is not model]
        titles += [word for word in own.titles if not any(_is_ordinary(word, m) for m in others)]
        elisions += own.elisions or ()
        if own.raising:  # `iyi` begins a sentence as `İyi`, and `it` as `It`
            joint = replace(joint, raising=own.raising)
            words = (word for word in model.vocabulary.tokens if word[0] in own.raising)
            raised += [word for word in words if not any(_is_ordinary(word, m) for m in others)]
    return replace(
        joint,
        raised_words=tuple(raised),
        titles=tuple(titles),
        abbreviations=(*joint.abbreviations, *joint.titles),
        elisions=tuple(elisions),
        alphabet="".join(model.vocabulary.tokenizer.language.alphabet for model in models)
        + ascii_lowercase,
    )


def _is_ordinary(spelling: str, model: LanguageModel) -> bool:
    word = model.vocabulary.id_of(spelling)
    if word < 0 or not spelling.isalpha():
        return False
    return bool(model.next_distribution([]).over(range(word, word + 1))[0] > _ORDINARY)
