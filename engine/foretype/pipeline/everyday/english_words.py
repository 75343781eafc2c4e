"""Chooses the words that the English model may volunteer, with their capitals and regions.

The web's dictionary is sound but mostly British, and has few names. SCOWL's list is American, and
has capitals. The speech model's list has both spellings, names, and a few typos. The chat has
slang, and many typos.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from foretype.text.word_lists import is_obscene

Pair = tuple[str, str, int]  # two words, and how often they stand together

_SHORTEST_NAME = 3  # letters; a shorter one is too often a word of the chat's own, as `ha` is
_TEXT_DECIDES = 20  # uses
_STEM = 4  # letters that the words of a family share
_RARER_IN_BRITAIN = 12  # times; a word that is rarer still is no spelling of its lookalike
_REGULAR = 4  # words with kin, that a change must take out of the British list to be a regional one
_OPTIONAL = 0.1  # if the British list lacks no more of its words, Britain has both spellings: -ize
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


def british_spellings(american: set[str], counts: Mapping[str, int]) -> dict[str, str]:
    """The British spelling of each American word that has one, as the two lists show it.

    Most lookalikes across the lists are chance, as `ponder` and `pounder` are. A regional change of
    letters recurs through whole families of words that the British list lacks: `labor`, `labored`.
    """
    foreign = sorted(word for word in counts.keys() - american if len(word) >= _STEM)
    lacking = {word for word in american - counts.keys() if word.islower()}
    twins: dict[str, str] = {}  # by their British spelling
    for letters, respelled in _changes(lacking, foreign):
        found = [
            (word[: max(at + len(letters), _STEM)], word, other)
            for other in foreign
            if respelled in other
            for at in {other.find(respelled), other.rfind(respelled)}
            if (word := other[:at] + letters + other[at + len(respelled) :]) in american
            and not other.startswith(word)  # `Marshall` is another word than `marshal`
            and _RARER_IN_BRITAIN * counts[other] >= counts.get(word, 0)
        ]
        family = Counter(stem for stem, _, _ in found)
        stems = [stem for stem, word, _ in found if word in lacking]
        if sum(family[stem] > 1 for stem in stems) >= _REGULAR:
            optional = len(stems) <= _OPTIONAL * len(found)
            twins |= {other: word for stem, word, other in found if optional or stem in stems}
    return {word: other for other, word in twins.items()}


def _changes(words: set[str], others: list[str]) -> list[tuple[str, str]]:
    """The changes that turn several words into others, such as `l` to `ll`, the commonest last."""
    by_typo = defaultdict(list)
    for other in others:
        for shortened in _shortened(other):
            by_typo[shortened].append(other)
    changes: Counter[tuple[str, str]] = Counter()
    for word in words:
        for other in {other for each in _shortened(word) for other in by_typo.get(each, ())}:
            start = _shared(word, other)
            end = _shared(word[start:][::-1], other[start:][::-1])
            # Another last letter makes another form of the word, but `centre` has the same ones.
            if start and (end or sorted(word) == sorted(other)):
                changes[word[start - 1 : len(word) - end], other[start - 1 : len(other) - end]] += 1
    return sorted(
        (each for each in changes if changes[each] >= _REGULAR),
        key=lambda each: (changes[each], each),
    )


def _shared(word: str, other: str) -> int:
    """How many letters both begin with."""
    differing = (at for at, (a, b) in enumerate(zip(word, other, strict=False)) if a != b)
    return next(differing, min(len(word), len(other)))


def listed_names(listed: set[str], uses: Mapping[str, int]) -> dict[str, str]:
    """The spelling of each word that is listed only with capitals. `Ada` comes before `ADA`."""
    return {
        token: word
        for word in sorted(listed)
        if (token := word.lower()) not in listed
        and len(token) >= _SHORTEST_NAME + (uses.get(token, 0) >= _TEXT_DECIDES)
    }


def names_in_text(
    forms: Mapping[str, str], uses: Mapping[str, int], listed: set[str]
) -> dict[str, str]:
    """The words that a text capitalises. One that is listed in lower case has to be listed with
    the capital too, as `China` is and `Star` is not, and has to be used often.
    """
    return {
        token: form
        for token, form in forms.items()
        if form != token
        and (token not in listed or (form in listed and uses[token] >= _TEXT_DECIDES))
    }


def with_possessives(names: dict[str, str]) -> dict[str, str]:
    return {f"{token}'s": f"{form}'s" for token, form in names.items()} | names


def estimated_counts(
    listed: set[str], counts: Mapping[str, int], pairs: list[Pair]
) -> dict[str, int]:
    """A count for each listed word that has none: from its pairs, or the least for a name."""
    paired: Counter[str] = Counter()
    for first, second, count in pairs:
        paired[first] += count
        paired[second] += count
    scale = sum(counts.get(word, 0) for word in paired) / sum(paired.values())
    least = min(counts.values())
    return {
        word: max(round(scale * paired[word]), least)
        for word in sorted({word.lower() for word in listed} - counts.keys())
        if paired[word] or word not in listed
    }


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
