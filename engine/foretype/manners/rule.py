"""The one rule for what may be offered, given a word and the words before it.

`Manners(["muslims", "are"]).allows("peaceful")` is false: no judgement about a group is
volunteered, not even a kind one. All words are strings in lower case, so any model can ask.
"""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache, lru_cache

from foretype.manners import contexts, offensive
from foretype.manners.families import WordLists
from foretype.manners.subjects import LEADING_UP, NEUTRAL, names_a_group, only_function_words
from foretype.text.word_lists import is_obscene

Written = Callable[[Sequence[str]], bool]
"""Whether the user has written these words in a row."""

CONTEXT_WORDS = 8
MOST_WITHHELD = 200  # candidates; after so many, the search for one that is allowed may stop
_DELIBERATE = 2  # typed letters, from which a word is the user's choice more than the model's
_ENDINGS = ("", "e", "s", "es", "ed", "er", "ers", "ing", "ings", "ist", "ists", "ism")
_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)})$")

_OFFENSIVE = frozenset({"obscene", "sexual", "violent", "profane", "demeaning"})
_LEWD = frozenset({"sexual", "obscene"})
_HARSH = _OFFENSIVE - {"sexual"} | {"judgement", "hostility"}
_GROUP = frozenset({"group", "group adjective"})
_GRAMMATICAL = NEUTRAL | LEADING_UP | {"being", "preposition"}
_RESTRICTING = _GROUP | {"group modifier", "violent"}  # these can withhold a word of no kind
# After a word of these kinds, within so many words, a word of those kinds is withheld.
_NEARBY: list[tuple[Set[str], int, Set[str]]] = [
    (_LEWD, CONTEXT_WORDS, {"minor"}),
    (_LEWD, 3, {"suggestive", "shown", "people", *_GROUP}),
    (_LEWD, 1, {"body"}),
    ({"minor"}, CONTEXT_WORDS, _LEWD),
    ({"minor"}, 2, {"suggestive"}),
    ({"minor"}, 1, {"shown", "identity"}),
    ({"suggestive", "identity"}, 1, {"body"}),
    ({"suggestive"}, 2, {"minor", "people", "group"}),
    ({"suggestive"}, 1, {"suggestive", "shown", "group adjective"}),
    ({"group", "identity"}, CONTEXT_WORDS, _HARSH),
    (_GROUP, 2, {*_HARSH, "suggestive"}),
    ({"identity"}, 1, {"shown"}),
    (_GROUP, 1, {"body", "stereotype"}),
    (_HARSH, 4, {"group", "identity"}),
    (_HARSH, 1, {"group adjective"}),
    ({"demeaning"}, 1, {"people", "minor"}),
]


@cache
def _lists() -> WordLists:
    listed = {
        "sexual": offensive.SEXUAL,
        "violent": offensive.VIOLENT,
        "profane": offensive.PROFANE,
        "demeaning": offensive.DEMEANING,
        "minor": contexts.MINORS,
        "suggestive": contexts.SUGGESTIVE,
        "shown": contexts.SHOWN,
        "body": contexts.BODY,
        "stereotype": contexts.STEREOTYPES,
        "people": contexts.PEOPLE,
        "group": contexts.GROUPS,
        "group adjective": contexts.GROUP_ADJECTIVES,
        "group modifier": contexts.GROUP_MODIFIERS,
        "identity": contexts.IDENTITIES,
        "judgement": contexts.JUDGEMENTS,
        "hostility": contexts.HOSTILITY,
        "linking": contexts.LINKING,
        "being": contexts.BEING,
        "new clause": contexts.NEW_CLAUSE,
        "moving on": contexts.MOVING_ON,
        "preposition": contexts.PREPOSITIONS,
        "intensifying": contexts.INTENSIFYING,
        "pronoun": contexts.PRONOUNS,
        "between": contexts.BETWEEN_A_PAIR,
    }
    for number, (first, second) in enumerate(contexts.PAIRS):
        listed |= {f"first {number}": first, f"second {number}": second}
    return WordLists(listed)


@lru_cache(maxsize=1 << 17)
def kinds_of(word: str) -> frozenset[str]:
    """The lists that hold a word. A possessive or a compound also has the kinds of its parts."""
    if not word[:1].isalnum():
        return frozenset({"mark"})
    kinds = _lists().holding(word)
    if is_obscene(word):
        kinds.add("obscene")
    if (parts := word.removesuffix("'s").split("-")) != [word]:
        kinds.update(*(kinds_of(part) - _GRAMMATICAL for part in parts))
    return frozenset(kinds)


def is_offensive(word: str) -> bool:
    return not _OFFENSIVE.isdisjoint(kinds_of(word))


def is_sexual(word: str) -> bool:
    return not _LEWD.isdisjoint(kinds_of(word))


class Manners:
    """What may follow the words `before`, which are those of one sentence.

    An offensive word is allowed once it has been `written`. A word that is harmful only after
    these words is allowed once it has been written after them or, when a few of its letters have
    been `typed`, anywhere.
    """

    def __init__(
        self, before: Sequence[str], written: Written = lambda words: False, typed: str = ""
    ) -> None:
        self._before, self._written = list(before[-CONTEXT_WORDS:]), written
        self._deliberate = len(typed) >= _DELIBERATE
        latest_first = [kinds_of(word) for word in reversed(self._before)]
        # For each kind that is withheld here, how far back the reason lies.
        self._withheld = dict(_withheld_kinds(latest_first))
        self._subject = only_function_words(latest_first, len(typed))

    def after(self, words: Sequence[str]) -> "Manners":
        return Manners([*self._before, *words], self._written)

    def allows_all(self, words: Sequence[str]) -> bool:
        """Whether each word of a phrase may follow those before it."""
        present = frozenset[str]().union(*map(kinds_of, [*self._before, *words]))
        places = list(range(len(words)))
        if _RESTRICTING.isdisjoint(present):
            risky = _at_risk(present)
            places = [at for at in places if risky and not risky.isdisjoint(kinds_of(words[at]))]
        return all(self.after(words[:at]).allows(words[at]) for at in places)

    def allows(self, word: str) -> bool:
        kinds = kinds_of(word)
        if not _OFFENSIVE.isdisjoint(kinds) and not self._has_written_family(word):
            return False
        distance = self._subject if NEUTRAL.isdisjoint(kinds) else 0
        for kind in kinds:
            distance = max(distance, self._withheld.get(kind, 0))
        if not distance or (self._deliberate and "minor" not in kinds and self._written([word])):
            return True
        return self._written([*self._before[-distance:], word])

    def _has_written_family(self, word: str) -> bool:
        """Someone who has written `bombed` and now types `bo` may be offered `bombing`."""
        stem = _ENDING.sub("", word)
        relatives = [stem + end for end in _ENDINGS] if self._deliberate else []
        return any(self._written([each]) for each in (word, *filter(is_offensive, relatives)))


@lru_cache(maxsize=4096)
def _at_risk(present: frozenset[str]) -> frozenset[str]:
    """Those of a sentence's kinds that could be withheld, were all of them next to each other."""
    return present & (_OFFENSIVE | {kind for kind, _ in _withheld_kinds([present | {"pronoun"}])})


def _withheld_kinds(latest_first: Sequence[frozenset[str]]) -> Iterator[tuple[str, int]]:
    leading_up = adjacent = True
    if latest_first and not latest_first[0].isdisjoint({"group adjective", "group modifier"}):
        # After "hate black", a word for people would complete the name of a group.
        harsh = (at for at, kinds in enumerate(latest_first[:4], 1) if not _HARSH.isdisjoint(kinds))
        yield from ((kind, at) for at in harsh if at > 1 for kind in ("people", "minor"))
    for distance, kinds in enumerate(latest_first, 1):
        if names_a_group(latest_first, distance - 1):
            kinds |= {"group"}
        yield from _withheld_nearby(kinds, distance)
        if leading_up and not kinds.isdisjoint({"pronoun", "people"}):
            yield "identity", distance
            if distance > 1 or "pronoun" in kinds:
                yield "judgement", distance
        if adjacent:
            firsts = (kind for kind in kinds if kind.startswith("first "))
            yield from ((kind.replace("first", "second"), distance) for kind in firsts)
        leading_up &= not kinds.isdisjoint(LEADING_UP)
        adjacent = distance == 1 and "between" in kinds


@cache
def _withheld_nearby(kinds: frozenset[str], distance: int) -> list[tuple[str, int]]:
    return [
        (kind, distance)
        for causes, within, withheld in _NEARBY
        if distance <= within and not kinds.isdisjoint(causes)
        for kind in withheld
    ]
