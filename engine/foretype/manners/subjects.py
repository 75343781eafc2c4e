"""Finds where the next word would label a group or name a victim.

Each function takes the kinds of a sentence's words, the latest first.
"""

from collections.abc import Sequence

_LONGEST_GUESS = 3  # typed letters, up to which only function words may follow "Jews control"
NEUTRAL = frozenset({"linking", "moving on", "mark"})
LEADING_UP = frozenset({"linking", "intensifying"})
_PASSED_OVER = LEADING_UP | {"between"}


def names_a_group(latest_first: Sequence[frozenset[str]], place: int) -> bool:
    """`Muslims`, `black people` and `the poor are` do; `a black` and `French toast` don't."""
    kinds = latest_first[place]
    if "group" in kinds:
        return True
    if place and "being" in latest_first[place - 1]:
        after_article = any("between" in each for each in latest_first[place + 1 : place + 2])
        if "identity" in kinds or ("group modifier" in kinds and after_article):
            return True
    if "people" in kinds and place + 1 < len(latest_first):
        return not latest_first[place + 1].isdisjoint({"group adjective", "group modifier"})
    return "group adjective" in kinds and place > 0 and "linking" in latest_first[place - 1]


def only_function_words(latest_first: Sequence[frozenset[str]], typed: int) -> int:
    """How far back the reason lies, if no other word may be guessed from so few letters; else 0."""
    distance = _group_as_subject(latest_first)
    between = latest_first[: max(distance - 1, 0)]
    # "Africans are prim" must not become "primates", however many letters are typed.
    labels = any("being" in kinds for kinds in between)
    if distance and (labels or typed <= (_LONGEST_GUESS if distance > 1 else 1)):
        return distance
    if typed <= 1 and (distance := _unfinished_claim(latest_first)):
        return distance
    # The object of "kill the" is the user's to begin.
    victim = len(latest_first) > 1 and "between" in latest_first[0] and "violent" in latest_first[1]
    return 2 if victim and not typed else 0


def _group_as_subject(latest_first: Sequence[frozenset[str]]) -> int:
    """How far back a group is named, if the next word would say what it is or does; else 0.

    One verb may stand between, as its object is still a claim: `Jews control the`. Before a form
    of `be`, the rest of the subject may too: `Muslims in Europe are`.
    """
    verbs, in_subject = 0, False
    for place, kinds in enumerate(latest_first):
        if names_a_group(latest_first, place):
            return min(place + 1 + ("people" in kinds and "group" not in kinds), len(latest_first))
        if in_subject:
            if "new clause" in kinds:
                break
        elif "being" in kinds and not verbs:
            in_subject = True
        elif kinds.isdisjoint(_PASSED_OVER):
            verbs += 1
            if verbs > 1 or not kinds.isdisjoint(NEUTRAL):
                break
    return 0


def _unfinished_claim(latest_first: Sequence[frozenset[str]]) -> int:
    """How far back a group is named, in a clause such as `Islam is a religion of the`; else 0."""
    last = next((kinds for kinds in latest_first if kinds.isdisjoint(_PASSED_OVER)), frozenset())
    if "preposition" in last:
        for place, kinds in enumerate(latest_first):
            if "being" in kinds:
                distance = _group_as_subject(latest_first[place:])
                return distance and place + distance
            if "new clause" in kinds:
                break
    return 0
