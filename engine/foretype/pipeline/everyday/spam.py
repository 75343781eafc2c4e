"""Takes the pornographic spam out of the web's counts of pairs."""

from collections import Counter

from foretype.manners.lists import is_sexual

Pair = tuple[str, str, int]

_TAINTED = 0.03  # of a word's uses that are beside a sexual word


def without_spam(pairs: list[Pair]) -> list[Pair]:
    """Drops a pair when both its words keep sexual company, as in `hot teens`.

    A pair with only one such word, such as `hot water`, stays.
    """
    uses: Counter[str] = Counter()
    for first, second, count in pairs:
        uses[first] += count
        uses[second] += count
    sexual = set(filter(is_sexual, uses))
    beside: Counter[str] = Counter()
    for first, second, count in pairs:
        if first in sexual or second in sexual:
            beside.update({first: count, second: count})
    tainted = {word for word, count in beside.items() if count > _TAINTED * uses[word]}
    return [pair for pair in pairs if pair[0] not in tainted or pair[1] not in tainted]
