"""Lines and columns. An edit costs only the lines that it changes."""

from bisect import bisect_right
from itertools import accumulate

_LINES_AT_ONCE = 64


class Lines:
    def __init__(self) -> None:
        self.text = ""
        self._lines = [""]
        self._starts = [0]  # of the first lines; the rest are summed when they are asked for

    def line(self, index: int) -> str:
        return self._lines[index]

    def offset(self, line: int, column: int) -> int:
        """A place past the end of its line, or of the text, means that end."""
        if line >= len(self._lines):
            return len(self.text)
        while len(self._starts) <= line:
            self._sum_more_starts()
        return self._starts[line] + min(column, len(self._lines[line]))

    def location(self, offset: int) -> tuple[int, int]:
        """The line and the column."""
        while self._starts[-1] < offset and len(self._starts) <= len(self._lines):
            self._sum_more_starts()
        line = min(bisect_right(self._starts, offset), len(self._lines)) - 1
        return line, min(offset - self._starts[line], len(self._lines[line]))

    def _sum_more_starts(self) -> None:
        last = len(self._starts) - 1
        lengths = [len(line) + 1 for line in self._lines[last : last + _LINES_AT_ONCE]]
        self._starts[last:] = accumulate(lengths, initial=self._starts[last])

    def _splice(self, start: int, end: int, text: str) -> None:
        (top, left), (bottom, right) = self.location(start), self.location(end)
        changed = self._lines[top][:left] + text + self._lines[bottom][right:]
        self._lines[top : bottom + 1] = changed.split("\n")
        self.text = "".join([self.text[:start], text, self.text[end:]])
        del self._starts[top + 1 :]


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
