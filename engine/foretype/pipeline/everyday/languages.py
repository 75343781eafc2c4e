"""Builds the default model of a language from its word list and starter text, and joins several."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from foretype.lm.base import Component, LanguageModel
from foretype.mixture.factored import Factor, Factored
from foretype.mixture.gate import Gate
from foretype.mixture.languages import multilingual
from foretype.mixture.model import Mixture, by_name
from foretype.ngram.counting import OrderCounts
from foretype.ngram.estimation import estimate
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import WittenBell
from foretype.pipeline.everyday import EVERYDAY
from foretype.pipeline.everyday.starter import Starter, backing_off_to, tuned_mixture
from foretype.pipeline.everyday.word_lists import RAREST, WordList, word_list
from foretype.support.arrays import Ints, narrowest
from foretype.text.language import Language, language_named
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import END, UNKNOWN
from foretype.text.vocabulary import FIRST_WORD, UNKNOWN_WORDS, Vocabulary
from foretype.text.word_lists import starter_texts

_ORDINARY = 1e-4  # an abbreviation that is so common a word in another language may end a sentence
# The lists have no punctuation, so rough rates stand in. A full stop and a comma rank as a common
# word does: at their true rates they would lead every list, as nothing tells where they belong.
_MARKS = {END: 0.07} | dict.fromkeys("?!:;\"'()-«»", 0.001)
_RANK_OF_A_STOP = 10
_STARTER_SHARE = 0.08  # of a word's rate
_TEXT_DECIDES = 3  # uses, from which the starter text's capitals overrule the dictionary's
_OWN_CLASS = 1e-3  # a word this common is a class by itself
_LEAST_FOR_AN_ENDING = 8  # different words of the starter text
GATE = "languages"


def build_language(code: str) -> LanguageModel:
    name = f"{EVERYDAY} ({code})"
    vocabulary, parts = language_parts(code, word_list(code), starter_texts(code))
    if len(parts) > 1:
        return tuned_mixture(name, vocabulary, parts, GATE)
    gate = Gate.fixed({parts[0].name: 1.0})
    return Mixture(name, vocabulary, by_name(parts), gate, unknown_words=UNKNOWN_WORDS)


def language_parts(
    code: str, listed: WordList, texts: list[str]
) -> tuple[Vocabulary, list[Component]]:
    """The word list and, given starter texts, their n-gram and the n-gram of their endings."""
    tokenizer = tokenizer_named("words").for_language(listed.language)
    forms = {tokenizer.normalise(form): form for form in listed.frequencies}
    rates = {token: listed.frequencies[form] for token, form in forms.items()} | _MARKS
    rates |= dict.fromkeys(".,", [*listed.frequencies.values()][_RANK_OF_A_STOP])
    starter = Starter(texts, tokenizer) if texts else None
    if starter:
        # In German most capitals mark a noun. Elsewhere they are as often a part of some title.
        decisive = 1 if code == "de" else _TEXT_DECIDES
        share = _STARTER_SHARE / sum(starter.uses.values())
        for token, uses in starter.uses.items():
            if token in starter.forms and (token not in forms or uses >= decisive):
                forms[token] = starter.forms[token]
            if token not in rates or token[0].isalpha():
                rates[token] = rates.get(token, 0.0) + share * (uses - 0.5)  # one use says little
    capitals = {token: form for token, form in forms.items() if form != token}
    vocabulary = Vocabulary.of(tokenizer, rates, capitals)
    vocabulary.polite = True
    unknown = 1 - sum(listed.frequencies.values())
    words = _unigram(f"word list ({code})", vocabulary, rates | {UNKNOWN: unknown})
    if not starter:
        return vocabulary, [words]
    vocabulary.speller = starter.speller(vocabulary)
    phrases = backing_off_to(words, starter.ngram(vocabulary))
    return vocabulary, [words, phrases, _endings(words, starter.ids(vocabulary))]


def _unigram(name: str, vocabulary: Vocabulary, rates: Mapping[str, float]) -> NGramModel:
    counts = np.zeros(vocabulary.size, np.int64)
    counts[vocabulary.find_all([*rates])] = np.round(np.array([*rates.values()]) / RAREST)
    counted = [OrderCounts.pack(np.arange(vocabulary.size), vocabulary.size, counts, counts)]
    levels = estimate(counted, WittenBell(), vocabulary.size - 1)
    return NGramModel(name, vocabulary, levels, WittenBell())


def _endings(words: NGramModel, ids: Ints) -> Factored:
    """A class trigram, which carries a short text's grammar over to every listed word.

    A word's class is its last letter and whether it has a capital, as those show much of its part
    of speech and its agreement: `einem` leads to `-en`, and that to a noun.
    """
    uses = np.bincount(ids, minlength=words.vocabulary.size)
    alone = (words.unigrams > _OWN_CLASS) & (uses > 1)
    alone[:FIRST_WORD] = True
    looks = [(form[0].isupper(), form[-1]) for form in words.vocabulary.forms.tolist()]
    seen = Counter(looks[word] for word in np.flatnonzero((uses > 0) & ~alone))
    endings = [look for look, count in seen.items() if count >= _LEAST_FOR_AN_ENDING]
    # Classes 0 and 1 hold the other endings, without a capital and with one.
    numbers = {look: number for number, look in enumerate(endings, 2)}
    classes = np.array([numbers.get(look, int(look[0])) for look in looks])
    classes[alone] = len(endings) + 2 + np.arange(alone.sum())
    classes = narrowest(np.unique(classes, return_inverse=True)[1])
    factors = [Factor(1, classes), Factor(2, classes)]
    part = Factored.train("starter text, by endings", ids, factors, words.unigrams, classes)
    return part.emitting(words.unigrams)


def join_languages(codes: Sequence[str], models: Sequence[LanguageModel]) -> LanguageModel:
    vocabularies = [model.vocabulary for model in models]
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
    )


def _is_ordinary(spelling: str, model: LanguageModel) -> bool:
    word = model.vocabulary.id_of(spelling)
    if word < 0 or not spelling.isalpha():
        return False
    return bool(model.next_distribution([]).over(range(word, word + 1))[0] > _ORDINARY)
