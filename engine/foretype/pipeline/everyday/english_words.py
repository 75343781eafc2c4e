"""Chooses the words that the English model may volunteer, with their capitals and regions.

The web's dictionary is sound but mostly British, and has few names. SCOWL's list is American, and
has capitals. The speech model's list has both spellings, names, and a few typos. The chat has so
many typos and in-jokes that a word which only it has must be common.
"""

import re
from collections.abc import Collection, Mapping

from foretype.text.word_lists import is_obscene

_SHORTEST_NAME = 3  # letters; a shorter one is too often a word of the chat's own, as `ha` is
_TEXT_DECIDES = 20  # uses
_RARER_IN_BRITAIN = 12  # times; a word that is rarer still is no spelling of its lookalike
_SLANG = 120  # uses that make a word of letters that only the chat has: haha, idk
_MARKED = 12  # the same for one with a mark or a digit, which is seldom a typo: u.s., 90s
# A word that is this many times commoner was meant, if it is one typo away or sounds the same.
_COMMONER_BY_TYPO, _COMMONER_BY_SOUND = 100, 2
_OFTEN_SPOKEN = 3e-6
_SPOKEN_WORD = re.compile(r"[a-z]+(?:[-'][a-z]+)*")
_UNSTRESSED = re.compile(r"(?<=.)[aeiou]|(.)(?=\1)")
_STRETCHED = re.compile(r"([a-z])\1\1")
# Listed words that are far more often a contraction without its apostrophe.
_BARE_CONTRACTIONS = frozenset(
    "cant wont ive im hes shes whats thats dont didnt doesnt isnt arent youre theyre".split()  # noqa: SIM905
)
# The regular differences, from British to American. The two lists decide which words have them.
_TO_AMERICAN = {
    r"(?<=..)our": "or",  # colour
    r"(?<=[iy])s(?=[eai])": "z",  # realise, analyse
    r"(?<=[bght])r(?:e(?!d)|(?=ed$|ing$))": "er",  # centre, centred
    r"(?<=..[aeio]l)l(?=e[dnrs]|ing|or|ous|ist)": "",  # travelled
    r"(?<=..[aio]l)(?=s?$|ment|ful)": "l",  # enrol
    r"(?<=en)c(?=e)": "s",  # defence
    r"[ao](?=e[cdmnos]..)": "",  # paediatric
    r"(?<=..log)u(?:e(?!d|r)|(?=e[dr]|ing))": "",  # catalogue
    r"(?<=m)oul": "ol",  # mould
    r"(?<=ship)p": "",  # worshipped
    r"^grey": "gray",
    r"^scep": "skep",
    r"oeuvre?": "euver",
}


def british_spellings(american: set[str], counts: Mapping[str, int]) -> dict[str, str]:
    """The British spelling of each American word that has one in the web's dictionary."""
    foreign = sorted(counts.keys() - american)
    return {
        word: other
        for pattern, letters in _TO_AMERICAN.items()
        for other in filter(re.compile(pattern).search, foreign)
        if (word := re.sub(pattern, letters, other, count=1)) in american
        and _RARER_IN_BRITAIN * counts[other] >= counts.get(word, 0)
    }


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


def choose_words(
    sound: set[str],
    listed: set[str],
    chat: Mapping[str, int],
    spoken: Mapping[str, float],
    pairs: Collection[str],
) -> set[str]:
    """The vocabulary: the `sound` words, and those in use that are listed or look like no slip.

    `pairs` are common pairs of words, run together.
    """
    doubted = {word for word, count in chat.items() if count >= _needed(word)}
    doubted |= {word for word in spoken if _SPOKEN_WORD.fullmatch(word)} - _typos(spoken, sound)
    doubted -= {word.replace("'", "") for word in chat if "'" in word and chat[word] >= _MARKED}
    words = {word for word in doubted if not _is_garbled(word, pairs)}
    words |= sound | (listed & (chat.keys() | spoken.keys()))
    return {word for word in words - _BARE_CONTRACTIONS if not is_obscene(word)}


def _needed(word: str) -> int:
    """How many uses in the chat make it a word. Two are enough for a number or a mark."""
    return _SLANG if word.isalpha() else _MARKED if any(map(str.isalpha, word)) else 2


def _is_garbled(word: str, pairs: Collection[str]) -> bool:
    """`sooo` and `alot`."""
    return bool(_STRETCHED.search(word)) or (len(word) > 3 and word in pairs)


def _typos(spoken: Mapping[str, float], sound: set[str]) -> set[str]:
    """The spoken words that resemble a far commoner, sound one."""
    rarest_first = sorted((spoken[word], word) for word in sound & spoken.keys())
    common = [(share, word) for share, word in rarest_first if share > _OFTEN_SPOKEN]
    rivals = {key: share for share, word in common for key in _likenesses(word)}
    return {
        word
        for word in filter(str.isalpha, spoken.keys() - sound)
        for key, commoner in _likenesses(word).items()
        if len(word) > 3 and rivals.get(key, 0) > commoner * spoken[word]  # `lol` is like too many
    }


def _likenesses(word: str) -> dict[str, int]:
    """What a slip shares with a word: a spelling less one letter or, if long, its consonants."""
    keys = {word[:at] + word[at + 1 :]: _COMMONER_BY_TYPO for at in range(len(word) + 1)}
    return keys | {_UNSTRESSED.sub("", word).upper(): _COMMONER_BY_SOUND} if len(word) > 7 else keys
