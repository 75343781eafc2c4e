"""Where two versions of a text differ."""


def shared_ends(one: str, other: str) -> tuple[int, int]:
    """The lengths of their common start and end, which don't overlap."""
    head = _shared_length(one, other, from_end=False)
    return head, _shared_length(one[head:], other[head:], from_end=True)


def _shared_length(one: str, other: str, *, from_end: bool) -> int:
    """By bisection, so that the comparing is done in C."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        part = slice(-middle, -low or None) if from_end else slice(low, middle)
        low, high = (middle, high) if one[part] == other[part] else (low, middle - 1)
    return low
