"""Chooses the words that the default model may volunteer: no obscenities, no misspellings.

The dictionary is sound but British, and has few names. The speech model's list has both spellings,
names, and a few typos. The chat has slang, and many typos.
"""

import re
from collections.abc import Collection, Mapping

from foretype.text.word_lists import is_obscene

_CHAT_ONLY = 12  # uses that make a word of something that no list has
_NAMED = 3  # uses that make a word of a name or an acronym
_SLANG = 120  # uses that make a short one a word, whatever it resembles: lol, haha, btw
_COMMONER_IN_CHAT = 4  # a similar word this many times commoner is the one that was meant
_COMMONER_IN_SPEECH = 100
_OFTEN_SPOKEN = 3e-6
_STRETCHED = re.compile(r"([a-z])\1\1")
_UNSTRESSED = re.compile(r"(?<=.)[aeiou]|(.)(?=\1)")
# Listed words that are far more often a contraction without its apostrophe.
_BARE_CONTRACTIONS = frozenset(
    "cant wont ive im hes shes whats thats dont didnt doesnt isnt arent youre theyre".split()  # noqa: SIM905
)


def choose_words(
    chat: Mapping[str, int],
    dictionary: Collection[str],
    pairs: Collection[str],
    spoken: Mapping[str, float],
    names: Collection[str],
) -> tuple[set[str], dict[str, str]]:
    """The vocabulary, and the right spelling of the chat's misspellings where it is evident.

    `pairs` are common pairs of words, run together. The chat writes `names` with capitals.
    """
    sound = set(dictionary) - _BARE_CONTRACTIONS
    words = sound | _spoken_words(sound, pairs, spoken)
    used = {word: count for word, count in chat.items() if word in words}
    contractions = {
        word.replace("'", ""): word
        for word in sorted(used, key=used.__getitem__)
        if "'" in word and used[word] >= _CHAT_ONLY
    }
    lookalikes = _Lookalikes(used)
    corrections = {}
    for word, count in chat.items():
        if word in sound:
            continue
        rival = lookalikes.commonest(word, by_sound_only=word in words) if word.isalpha() else None
        resembles = rival and used[rival] >= _COMMONER_IN_CHAT * count
        if word in contractions and word not in words:
            corrections[word] = contractions[word]
        elif rival and resembles and len(word) > 4:  # a short word resembles too many to guess
            corrections[word] = rival
        elif not any(map(str.isalpha, word)):
            words.update([word] * (count > 1))
        else:
            needed = _NAMED if word in names else _SLANG if resembles else _CHAT_ONLY
            if count >= needed and not _is_garbled(word, pairs):
                words.add(word)
    return {word for word in words - corrections.keys() if not is_obscene(word)}, corrections


def _spoken_words(sound: set[str], pairs: Collection[str], spoken: Mapping[str, float]) -> set[str]:
    lookalikes = _Lookalikes({w: p for w, p in spoken.items() if p > _OFTEN_SPOKEN and w in sound})
    words = set()
    for word in spoken.keys() - sound - _BARE_CONTRACTIONS:
        plain = word.replace("'", "").replace("-", "")
        if not plain.isalpha() or "'" in (word[0], word[-1]):
            continue
        rival = lookalikes.commonest(word) if word == plain and len(word) > 3 else None
        typo = rival and spoken[rival] >= _COMMONER_IN_SPEECH * spoken[word]
        if not typo and (spoken[word] > _OFTEN_SPOKEN or not _is_garbled(word, pairs)):
            words.add(word)
    return words


def _is_garbled(word: str, pairs: Collection[str]) -> bool:
    """`sooo` and `alot`."""
    return bool(_STRETCHED.search(word)) or (len(word) > 3 and word in pairs)


class _Lookalikes:
    """Finds a word one typo away or, for a long one, a word with the same consonants."""

    def __init__(self, uses: Mapping[str, float]) -> None:
        self._uses = uses
        rarest_first = sorted(filter(str.isalpha, uses), key=lambda word: (uses[word], word))
        self._by_typo = {each: word for word in rarest_first for each in _shortened(word)}
        self._by_sound = {_UNSTRESSED.sub("", word): word for word in rarest_first if len(word) > 7}

    def commonest(self, word: str, by_sound_only: bool = False) -> str | None:
        found = [] if by_sound_only else [self._by_typo.get(each) for each in _shortened(word)]
        if len(word) > 7:
            found.append(self._by_sound.get(_UNSTRESSED.sub("", word)))
        return max(filter(None, found), key=self._uses.__getitem__, default=None)


def _shortened(word: str) -> list[str]:
    """Words that differ by one typo share a spelling with at most one letter dropped."""
    return [word[:place] + word[place + 1 :] for place in range(len(word) + 1)]
