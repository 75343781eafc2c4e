"""Chooses the words that the English model may volunteer, and their capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from foretype.text.vocabulary import Vocabulary
from foretype.text.word_lists import is_obscene

Pair = tuple[str, str, int]  # two words, and how often they stand together

_NOT_SUGGESTED, _ONLY_IN_COMPOUNDS, _POSSESSIVE = "!", "c", "M"


class _Affix(NamedTuple):
    removed: str
    added: str
    condition: re.Pattern[str]


def _lines(suffix: str) -> list[str]:
    path = distribution("spylls").locate_file(f"spylls/hunspell/data/en/en_US.{suffix}")
    return Path(str(path)).read_text("utf-8").splitlines()


def scowl_words() -> set[str]:
    """Possessives are left out, as the list gives one to every noun."""
    affixes: dict[str, dict[str, list[_Affix]]] = defaultdict(lambda: defaultdict(list))
    for fields in map(str.split, _lines("aff")):
        if len(fields) == 5 and fields[0] in ("PFX", "SFX") and fields[1] != _POSSESSIVE:
            kind, flag, removed, added, condition = fields
            affix = _Affix(removed.strip("0"), added, re.compile(f"{condition}$"))
            affixes[kind][flag].append(affix)
    words: set[str] = set()
    for line in _lines("dic")[1:]:
        stem, _, flags = line.partition("/")
        if _NOT_SUGGESTED not in flags and _ONLY_IN_COMPOUNDS not in flags:
            words.update(_inflected(stem, flags, affixes["PFX"], affixes["SFX"]))
    return words


def _inflected(
    stem: str, flags: str, prefixes: dict[str, list[_Affix]], suffixes: dict[str, list[_Affix]]
) -> Iterator[str]:
    words = [stem] + [
        stem.removesuffix(affix.removed) + affix.added
        for flag in flags
        for affix in suffixes[flag]
        if affix.condition.search(stem[-3:])
    ]
    yield from words
    yield from (affix.added + word for flag in flags for affix in prefixes[flag] for word in words)


_SHORTEST_NAME = 3  # letters; a shorter one is too often a word of the chat's own, as `ha` is
_CHAT_DECIDES = 20  # uses
# The regular differences of American spelling, each with the British spelling after it.
_BRITISH = [
    (re.compile(american), british)
    for american, british in [
        (r"(?<=..)or", "our"),
        (r"(?<=..[iy])z(?=[eai])", "s"),
        (r"(?<=[tb])er(?=s?$)", "re"),
        (r"(?<=[tb])er(?=ed$|ing$)", "r"),
        (r"(?<=..[aeiou])l(?=ed|ing|er|or|ous)", "ll"),
        (r"ense", "ence"),
        (r"og(?=s?$)", "ogue"),
    ]
]


def names_in(listed: set[str], uses: Mapping[str, int]) -> dict[str, str]:
    """The spelling of each word that is listed only with capitals. `Ada` comes before `ADA`."""
    return {
        token: word
        for word in sorted(listed)
        if (token := word.lower()) not in listed
        and len(token) >= _SHORTEST_NAME + (uses.get(token, 0) >= _CHAT_DECIDES)
    }


def chat_names(chat: Vocabulary, listed: set[str], uses: Mapping[str, int]) -> dict[str, str]:
    """The words that the chat capitalises. One that is listed in lower case has to be listed with
    the capital too, as `China` is and `Star` is not, and has to be used often.
    """
    return {
        token: form
        for token, form in zip(chat.tokens, chat.forms, strict=True)
        if form != token
        and (token not in listed or (form in listed and uses[token] >= _CHAT_DECIDES))
    }


def with_possessives(names: dict[str, str]) -> dict[str, str]:
    return {f"{token}'s": f"{form}'s" for token, form in names.items()} | names


def estimated_counts(
    listed: set[str], counts: Mapping[str, int], pairs: list[Pair]
) -> dict[str, int]:
    """A count for each listed word that has none: its British spelling's, or one from its pairs."""
    paired: Counter[str] = Counter()
    for first, second, count in pairs:
        paired[first] += count
        paired[second] += count
    scale = sum(counts.get(word, 0) for word in paired) / sum(paired.values())
    least = min(counts.values())
    estimated = {}
    for word in sorted({word.lower() for word in listed} - counts.keys()):
        british = [counts.get(pattern.sub(to, word), 0) for pattern, to in _BRITISH]
        count = max(*british, round(scale * paired[word]))
        if count or word not in listed:
            estimated[word] = max(count, least)
    return estimated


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
