"""Chooses the words of wordfreq's lists that a model may volunteer, and restores their spelling."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from spellchecker import SpellChecker

from foretype.manners.lists import obscene_words
from foretype.text.language import ENGLISH, Language, causes_elision, language_named, script_of
from foretype.text.tokenizers import tokenizer_named

RAREST = 5e-8  # of all words in a text
_RAREST_UNVETTED = 2e-7  # below this, what no dictionary has is too often a slip
_COMMONER = 10  # a vetted word this many times commoner, but for its accents, was meant
_PARTICLE = 5e-4
_DICTIONARY_CODES = {"sh": "hbs", "fil": "tl"}
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_SHORTEST_HEAD = 4  # letters of the last part of a compound
# How a word's uses compare with those of its lemma's unambiguous forms, as a rule:
_LEAST_OTHER_FORMS = 0.02  # a noun's other forms have at least this share of its own uses
_MOST_AS_LEMMA, _MOST_AS_FORM = 4, 1.5  # a verb or an adjective has at most so many times theirs


class Dictionary:
    """What simplemma and pyspellchecker know of the words of a frequency list, if anything."""

    def __init__(self, code: str, language: Language, frequencies: Mapping[str, float]) -> None:
        self._is_german = code == "de"  # no other listed language has ß, or capitalises its nouns
        self._language, self._frequencies = language, frequencies
        self._entries: dict[str, dict[str, str]] = {}  # for each listed word, form → lemma
        self.elisions = []
        for form in (lemmas := _lemmas(code)):
            if (word := language.lower(form).casefold()) in frequencies:
                # A capital that the lemma lacks is one from the start of a sentence.
                small = lemmas[form].islower() or len(form) == 1
                usual = language.lower(form) if small else form
                entries = self._entries.setdefault(word, {})
                if usual == form or usual not in entries:
                    entries[usual] = lemmas[form]
            elif form.endswith("'") and form.islower() and _is_cut_short(form[:-1]):
                self.elisions.append(form)
        self._uses: dict[str, float] = defaultdict(float)  # of each lemma, where it has no rival
        for word, entries in self._entries.items():
            owners = {*entries.values()}
            owners -= {lemma for lemma in owners if _is_from_adjective(lemma, owners)}
            if len(owners) == 1:
                self._uses[owners.pop()] += frequencies[word]
        # A spelling checker has no capitals, but neither has it outdated or Swiss spellings.
        checker = SpellChecker(code) if code in SpellChecker.languages() else ""
        self._current = {word.casefold(): word for word in sorted(checker, reverse=True)}
        self._english = _lemmas(ENGLISH)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, word: str) -> bool:
        return word in self._entries or word in self._current

    def spelling(self, word: str) -> str | None:
        """The word as it is usually written inside a sentence; None if that can't be told."""
        if word not in self._entries:
            return self._guess(word)
        entries = self._entries[word]
        if len(entries) == 1:
            return next(iter(entries))
        forms = [form for form in entries if form.lower() == self._current.get(word)] or [*entries]
        # `Rest` comes before `REST`, as it has other forms, and `SPD` before `Spd`.
        forms.sort(key=lambda form: (form != entries[form], -self._uses[entries[form]], form))
        small = next((form for form in forms if form == self._language.lower(form)), None)
        capital = next((form for form in forms if form != self._language.lower(form)), None)
        if small and capital:
            return capital if self._is_noun(word, small, capital) else small
        return small or capital

    def _is_noun(self, word: str, small: str, capital: str) -> bool:
        """`Schule`, or `schule` from `schulen`? It is far too common beside `geschult`."""
        entries, uses = self._entries[word], self._frequencies[word]
        if not entries[small].islower():
            return True
        if not capital.istitle() or _is_from_adjective(entries[capital], entries.values()):
            return False
        as_small, as_capital = self._uses[entries[small]], self._uses[entries[capital]]
        is_lemma = entries[small] == small
        if not self._is_german:  # only a name has a capital: `Paris`, beside a plural of `pari`
            return not is_lemma
        if as_small and not (is_lemma and entries[capital] == capital):
            return uses > as_small * (_MOST_AS_LEMMA if is_lemma else _MOST_AS_FORM)
        return as_capital > _LEAST_OTHER_FORMS * uses and uses > _MOST_AS_LEMMA * as_small

    def _guess(self, word: str) -> str | None:
        """Names are much the same in English, and a German compound follows its last part."""
        guess = self._current.get(word, word)
        if word not in self._english and (name := word.capitalize()) in self._english:
            return name if word not in self._current or self._is_german else guess
        if not self._is_german:
            return re.sub(r"(?<=\w)σ\b", "ς", guess)
        heads = (word[cut:] for cut in range(3, len(word) - _SHORTEST_HEAD + 1))
        head = next(filter(self._entries.__contains__, heads), "")
        start, end = word.removesuffix(head), (head and self.spelling(head)) or ""
        if word not in self._current:
            if "ss" in start:
                return None
            guess = start + end.lower()
        return guess.capitalize() if end.istitle() else guess


def _lemmas(code: str) -> Mapping[str, str]:
    name = _DICTIONARY_CODES.get(code, code)
    return DefaultDictionaryFactory().get_dictionary(name) if name in SUPPORTED_LANGUAGES else {}


def _is_from_adjective(lemma: str, rivals: Collection[str]) -> bool:
    """Any German adjective can be a noun, as `klein` is in `das Kleine`, but few often are."""
    return lemma.istitle() and any(lemma.lower()[:-1].startswith(rival) for rival in rivals)


def _is_cut_short(head: str) -> bool:
    """`l'` and `qu'` are, where Italian `po'` and `di'` are whole words."""
    return head.isalpha() and (head.endswith(("qu", "h")) or not causes_elision(head[-1]))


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
        obscene_words(code, listed, wordfreq.get_frequency_dict(ENGLISH))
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
    """What is rare and in no dictionary, and `etre` or `fuer` beside the right spelling."""
    if not dictionary:
        return set()
    vetted = {
        language.fold(word).replace("'", ""): listed[word]
        for word in reversed([*listed])
        if word in dictionary
    }
    slips = {
        word
        for word, frequency in listed.items()
        if word not in dictionary
        and frequency < max(_RAREST_UNVETTED, vetted.get(language.fold(word), 0) / _COMMONER)
    }
    if "de" not in language.codes:
        return slips
    # Dictionaries list some of these, so only their rarity gives them away.
    plain = {
        word.translate(_WITHOUT_UMLAUTS): listed[word] for word in listed if not word.isascii()
    }
    return slips | {word for word in plain if listed.get(word, 1) < plain[word] / _COMMONER**2}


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
