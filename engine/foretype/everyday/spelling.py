"""Chooses the words that the default model may volunteer: no obscenities, no misspellings."""

from collections.abc import Collection, Mapping

from foretype.sources import is_obscene

_CHAT_ONLY = 12  # uses that make a word of something that no list has
_SLANG = 120  # uses that make a short one a word, whatever it resembles: lol, haha, btw
_COMMONER_IN_CHAT = 4  # a similar word this many times commoner is the one that was meant
_COMMONER_IN_SPEECH = 100
_OFTEN_SPOKEN = 3e-6
# Listed words that are far more often a contraction without its apostrophe.
_BARE_CONTRACTIONS = frozenset(
    "cant wont ive im hes shes whats thats dont didnt doesnt isnt youre theyre".split()  # noqa: SIM905
)


def choose_words(
    chat: Mapping[str, int], dictionary: Collection[str], spoken: Mapping[str, float]
) -> tuple[set[str], dict[str, str]]:
    """The vocabulary, and the right spelling of the chat's misspellings where it is evident.

    The dictionary is sound but British, and has few names. The speech model's list has both, and a
    few slips. The chat has slang, and many slips.
    """
    words = set(dictionary) - _BARE_CONTRACTIONS
    often_spoken = _Lookalikes(
        {w: p for w, p in spoken.items() if p > _OFTEN_SPOKEN and w in words}
    )
    for word in spoken.keys() - words - _BARE_CONTRACTIONS:
        plain = word.replace("'", "").replace("-", "")
        if plain.isalpha() and word[0] != "'" != word[-1]:
            rival = often_spoken.commonest(word) if word == plain and len(word) > 3 else None
            if not rival or spoken[rival] < _COMMONER_IN_SPEECH * spoken[word]:
                words.add(word)
    used = {word: count for word, count in chat.items() if word in words}
    contractions = {
        word.replace("'", ""): word
        for word in sorted(used, key=used.__getitem__)
        if "'" in word and used[word] >= _CHAT_ONLY
    }
    often_used = _Lookalikes(used)
    corrections = {}
    for word, count in chat.items():
        if word in words:
            continue
        rival = often_used.commonest(word) if word.isalpha() else None
        if word in contractions:
            corrections[word] = contractions[word]
        elif (
            rival and used[rival] >= _COMMONER_IN_CHAT * count and (len(word) > 4 or count < _SLANG)
        ):
            if len(word) > 4:  # a short word resembles too many to guess
                corrections[word] = rival
        elif count >= (_CHAT_ONLY if any(map(str.isalpha, word)) else 2):
            words.add(word)
    return {word for word in words if not is_obscene(word)}, corrections


class _Lookalikes:
    """Words that differ by one slip share a spelling with at most one letter dropped from each."""

    def __init__(self, uses: Mapping[str, float]) -> None:
        self._uses = uses
        rarest_first = sorted(uses, key=lambda word: (uses[word], word))
        self._owner = {
            each: word for word in rarest_first if word.isalpha() for each in _shortened(word)
        }

    def commonest(self, word: str) -> str | None:
        found = [self._owner[each] for each in _shortened(word) if each in self._owner]
        return max(found, key=self._uses.__getitem__, default=None)


def _shortened(word: str) -> list[str]:
    return [word[:place] + word[place + 1 :] for place in range(len(word) + 1)]
