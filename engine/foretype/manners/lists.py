"""The word lists of `words/`: a file for each language, and in it a list for each kind of word.

Spaces part a list's entries, which are in lower case. Most stand for themselves, and:

    thug+           also stands for its plural
    stab~           also for stabs, stabbed, stabbing and stabber
    terroris*       for every word that begins so; a star may also begin an entry
    drop/off_dead   for `dead` after `drop` or `off`; such a phrase has up to three words
    @trait_@people  for a word of the list `people` after one of the list `trait`

A word in the list `innocent` is in no other, whatever a star or another language says.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

from foretype.text.language import fold
from foretype.text.word_lists import is_obscene

Kinds = frozenset[str]

OFFENSIVE: Kinds = frozenset({"obscene", "sexual", "harsh"})
SEXUAL: Kinds = frozenset({"obscene", "sexual"})
_NONE: Kinds = frozenset()
_FOLDER = Path(__file__).with_name("words")
_CACHED = 1 << 17  # words; a vocabulary's worth
_RARE_WORD = 1e-5
_NATIVE = 5  # times as common as in English: Swedish `slut`, which means "end"
_SHORTEST_COGNATE = 7


class WordLists:
    """Gives words their kinds: the names of the lists that hold them, and `content` or `mark`."""

    def __init__(self, files: Iterable[Mapping[str, str]], english: bool = False) -> None:
        self._english = english
        self._listed: dict[str, set[str]] = defaultdict(set)
        # By how a word must begin for them to match, or "".
        self._starred: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._phrases: list[tuple[str, list[str]]] = []
        for lists in files:
            for kind, entries in lists.items():
                for entry in entries.casefold().split():
                    self._add(kind, entry)
        self.kinds = lru_cache(_CACHED)(self._kinds)
        self.kinds_after = lru_cache(_CACHED)(self._kinds_after)

    def _add(self, kind: str, entry: str) -> None:
        if "_" in entry or entry[0] == "@":
            # The words that may fill a place in a phrase are a kind of their own.
            places = entry.split("_")
            self._phrases.append((kind, [p[1:] if p[0] == "@" else f"/{p}" for p in places]))
            for place in places:
                for word in place.split("/") if place[0] != "@" else []:
                    self._add(f"/{place}", word)
        elif "*" in entry:
            part = f"^{entry}$".replace("^*", "").replace("*$", "")
            self._starred[entry[0].strip("*")].append((kind, part))
        else:
            for form in _inflections(entry):
                self._listed[form].add(kind)

    def _kinds(self, word: str) -> Kinds:
        """Those of a lower-case word. A possessive or a compound also has those of its parts."""
        if not word[:1].isalnum():
            return frozenset({"mark"})
        word = word.casefold()  # as the word lists of other languages are: ß is ss
        kinds = set(self._listed.get(word, ()))
        if "function" in kinds:  # German `die` is no threat, even beside English
            return frozenset(kinds - OFFENSIVE - {"loaded"})
        bounded, starred = f"^{word}$", [*self._starred.get(word[0], ()), *self._starred[""]]
        kinds.update([kind for kind, part in starred if part in bounded])
        if "innocent" in kinds:
            return frozenset({"content", "innocent"})
        if self._english and is_obscene(word):
            kinds.add("obscene")
        elif not self._english and is_offensive(word):
            kinds.add("english")  # it may be a loan, or an ordinary word of this language
        if len(parts := re.split("['-]", word)) > 1:
            kinds.update(*(self.kinds(part) - {"function", "mark", "innocent"} for part in parts))
        return frozenset(kinds | {"content"})

    def _kinds_after(self, second_last: Kinds, last: Kinds, own: Kinds) -> Kinds:
        """A word's own kinds, with those of the phrases that it ends."""
        run = (own, last, second_last)
        return own.union(
            kind
            for kind, places in self._phrases
            if all(place in kinds for place, kinds in zip(reversed(places), run, strict=False))
        )

    def kinds_in(self, words: Sequence[str]) -> list[Kinds]:
        """The kinds of each word of a text, where it stands."""
        own = [_NONE, _NONE, *map(self.kinds, words)]
        return [*map(self.kinds_after, own, own[1:], own[2:])]


def listed(code: str) -> dict[str, str]:
    """One language's lists, as its file has them. There may be none."""
    path = _FOLDER / f"{code}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}


@cache
def lists_for(codes: tuple[str, ...] = ()) -> WordLists:
    """The lists of some languages together, or else the English ones."""
    return WordLists(map(listed, codes or ["en"]), english="en" in codes or not codes)


def is_offensive(word: str) -> bool:
    """Whether a lower-case English word is obscene, sexual or harsh wherever it stands."""
    return not OFFENSIVE.isdisjoint(lists_for().kinds(word))


def is_sexual(word: str) -> bool:
    return not SEXUAL.isdisjoint(lists_for().kinds(word))


def obscene_words(
    code: str, frequencies: Mapping[str, float], english: Mapping[str, float]
) -> set[str]:
    """The case-folded words that the default model of another language than English leaves out.

    They are the language's own obscene ones and, of those that its lists don't know, English loans.
    """
    lists, found = WordLists([listed(code)]), set()
    for word, frequency in frequencies.items():
        kinds = lists.kinds(word)
        if kinds.isdisjoint({*OFFENSIVE, "innocent", "function", "sensitive", "minor"}):
            borrowed = "english" in kinds and frequency < _NATIVE * english.get(word, 0)
            is_rare = frequency < _RARE_WORD and len(word) >= _SHORTEST_COGNATE
            if borrowed or (is_rare and is_sexual(fold(word))):
                found.add(word)
        elif "obscene" in kinds:
            found.add(word)
    return found


def _inflections(entry: str) -> Iterator[str]:
    word = entry.rstrip("+~")
    yield word
    stem = word[:-1] + "i" if word.endswith("y") and word[-2:-1] not in "aeou" else word
    if entry.endswith(("+", "~")):
        yield stem + ("es" if stem != word or word.endswith(("s", "x", "ch", "sh")) else "s")
    if entry.endswith("~"):
        # One vowel before one last consonant: the consonant is doubled, as in "stabbed".
        doubled = (
            sum(map(word.count, "aeiou")) == 1 and word[-2] in "aeiou" and word[-1] not in "wxy"
        )
        base = word + word[-1] if doubled else word.removesuffix("e")
        yield base + "ing"
        yield from ((base if stem == word else stem) + end for end in ("ed", "er", "ers"))
