"""What SCOWL adds to the default model: capitals, names and American spellings."""

import re
from collections import Counter
from collections.abc import Mapping

from foretype.pipeline.everyday.spam import Pair
from foretype.text.vocabulary import Vocabulary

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
