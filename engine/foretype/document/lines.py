"""Lines and columns, and where two versions of a text differ."""

import re
from bisect import bisect_right


class LinedText:
    def __init__(self) -> None:
        self.text = ""
        self._starts = [0, 1]  # of each line, and of one more after the last

    def line(self, index: int) -> str:
        return self.text[self._starts[index] : self._starts[index + 1] - 1]

    def offset(self, line: int, column: int) -> int:
        """A place past the end of its line, or of the text, means that end."""
        if line + 1 >= len(self._starts):
            return len(self.text)
        return min(self._starts[line] + column, self._starts[line + 1] - 1)

    def location(self, offset: int) -> tuple[int, int]:
        """The line and the column."""
        offset = min(offset, len(self.text))
        line = bisect_right(self._starts, offset) - 1
        return line, offset - self._starts[line]

    def _splice(self, start: int, end: int, text: str) -> None:
        starts, shift = self._starts, len(text) - (end - start)
        added = [start + found.end() for found in re.finditer("\n", text)]
        moved = [each + shift for each in starts[bisect_right(starts, end) :]]
        starts[bisect_right(starts, start) :] = added + moved
        self.text = "".join([self.text[:start], text, self.text[end:]])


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
