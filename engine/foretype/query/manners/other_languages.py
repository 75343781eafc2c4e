"""The offensive words of a language other than English, which its default model leaves out."""

import re
from collections.abc import Callable, Collection, Mapping

from glin_profanity.data.dictionary import dictionary as public_lists

from foretype.query.manners.rule import is_offensive

_LIST_NAMES = {
    "ar": "arabic", "cs": "czech", "da": "danish", "de": "german", "es": "spanish",
    "fa": "persian", "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian",
    "it": "italian", "ko": "korean", "nb": "norwegian", "nl": "dutch", "pl": "polish",
    "pt": "portuguese", "ru": "russian", "sv": "swedish", "tr": "turkish",
}  # fmt: skip
_RARE_WORD = 1e-5
_NATIVE = 5  # times as common as in English: Swedish `slut`, which means "end"
_SHORTEST_STEM = 5


def offensive_words(
    code: str,
    frequencies: Mapping[str, float],
    english: Mapping[str, float],
    lemmas: Callable[[str], Collection[str]],
) -> set[str]:
    """Among the case-folded words of `frequencies`: the listed ones, their forms, and loans."""
    listed = _listed(code, frequencies)
    # A word that no dictionary has is judged by its parts: `Arschgesicht`.
    stems = [re.escape(word) for word in listed if len(word) >= _SHORTEST_STEM]
    has_stem = re.compile("|".join(stems) or "(?!)").search
    found = set()
    for word, frequency in frequencies.items():
        own = {lemma.casefold() for lemma in lemmas(word)}
        borrowed = frequency < _NATIVE * english.get(word, 0) and is_offensive(word)
        derived = own <= listed if own else frequency < _RARE_WORD and has_stem(word)
        if borrowed or derived or word in listed:
            found.add(word)
    return found


def _listed(code: str, frequencies: Mapping[str, float]) -> set[str]:
    """Of a listed phrase, the rarest word counts, unless it is common."""
    entries = public_lists.get_words(_LIST_NAMES[code]) if code in _LIST_NAMES else []
    words = set()
    for entry in entries:
        parts = entry.casefold().split()
        rarest = min(parts, key=lambda word: frequencies.get(word, 0))
        if len(parts) == 1 or frequencies.get(rarest, 0) < _RARE_WORD:
            words.add(rarest)
    return words
