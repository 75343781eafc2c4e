"""The strings that one slip of the finger could have turned into what was typed."""

from collections.abc import Iterable
from string import ascii_lowercase


def one_slip_from(typed: str, keep: int = 0, letters: Iterable[str] = ascii_lowercase) -> set[str]:
    """A letter swapped with its neighbour, added, dropped or mistaken, after the first `keep`."""
    meant = set()
    for place in range(keep, len(typed) + 1):
        head, tail = typed[:place], typed[place:]
        meant.update([head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]])
        for letter in letters:
            meant.update([head + letter + tail, head + letter + tail[1:]])
    meant.discard(typed)
    return meant
