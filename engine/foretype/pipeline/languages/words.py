"""Chooses the words of a frequency list that the default model may volunteer."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

import wordfreq

from foretype.manners.other_languages import offensive_words
from foretype.pipeline.languages.dictionary import Dictionary
from foretype.text.language import Language, causes_elision, script_of
from foretype.text.language_names import ENGLISH, language_named
from foretype.text.tokenizers import tokenizer_named

RAREST = 5e-8  # of all words in a text
_RAREST_UNVETTED = 2e-7  # below this, what no dictionary has is too often a slip
_COMMONER = 10  # a vetted word this many times commoner, but for its accents, was meant
_PARTICLE = 5e-4


@dataclass(frozen=True)
class WordList:
    language: Language
    frequencies: dict[str, float]  # by spelling, with the commonest first


def word_list(code: str) -> WordList:
    language = language_named([code])
    listed = {w: f for w, f in wordfreq.get_frequency_dict(code).items() if f >= RAREST}
    dictionary = Dictionary(code, language, listed)
    elisions = [each for each in dictionary.elisions if each[:-1] in listed]
    left_out = (
        offensive_words(code, listed, wordfreq.get_frequency_dict(ENGLISH), dictionary.lemmas)
        | _slips(language, listed, dictionary)
        | _fragments(code, listed, dictionary, elisions)
    )
    script, tokenizer = script_of(next(iter(listed))[0]), tokenizer_named("words")
    frequencies = {}
    for word, frequency in listed.items():
        if word in left_out or script_of(word[0]) != script:
            continue
        whole = word.isalpha() or (tokenizer.split(word, False) == [word] and _is_letters(word))
        if whole and (spelling := dictionary.spelling(word)):
            frequencies[spelling] = frequency
    return WordList(replace(language, elisions=tuple(elisions)), frequencies)


def _is_letters(word: str) -> bool:
    """wordfreq writes every digit as 0, and lists the likes of `z.b` without their last stop."""
    return all(unicodedata.category(each)[0] in "LM" or each in "'\u200c" for each in word)


def _slips(language: Language, listed: Mapping[str, float], dictionary: Dictionary) -> set[str]:
    """What is rare and in no dictionary, and `etre` or `aujourdhui` beside the right spelling."""
    if not dictionary:
        return set()
    vetted = {
        language.fold(word).replace("'", ""): listed[word]
        for word in reversed([*listed])
        if word in dictionary
    }
    return {
        word
        for word, frequency in listed.items()
        if word not in dictionary
        and frequency < max(_RAREST_UNVETTED, vetted.get(language.fold(word), 0) / _COMMONER)
    }


def _fragments(
    code: str, listed: Mapping[str, float], dictionary: Dictionary, elisions: list[str]
) -> set[str]:
    """wordfreq cuts the `l` from `l'eau`, and cuts Korean words into stems and endings."""
    if code == "ko":
        return {word for word in listed if len(word) == 1 or listed[word] > _PARTICLE}
    heads = (each[:-1] for each in elisions)
    cut = {h for h in heads if len(h) == 1 or h.endswith("qu") or h not in dictionary}
    # It cuts only before a vowel, so what it leaves whole is slurred speech, such as `qu'tu`.
    parts = (word.partition("'") for word in listed if "'" in word)
    return cut | {f"{h}'{tail}" for h, _, tail in parts if h in cut and not causes_elision(tail)}
