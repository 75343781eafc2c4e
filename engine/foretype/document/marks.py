"""Each character of the text has a one-letter mark: how it got there, or how a line end is stored.

Marks travel with the text through undo and drafts. They decide what may be learned, and let a
file with mixed line ends be saved as it was.
"""

import re
from typing import Self

TYPED = "t"  # by hand or from a suggestion, while learning was on
OTHER = "o"  # opened, pasted, generated, typed while paused, or learned already
LINE_ENDS = {"n": "\n", "c": "\r\n", "r": "\r"}

_MARK_OF = {stored: mark for mark, stored in LINE_ENDS.items()}
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_LINE_END_MARK = re.compile(f"[{''.join(LINE_ENDS)}]")


class Marked(str):
    """Text with `\\n` line ends and its marks. Being a `str`, it passes through Textual's undo."""

    marks: str

    def __new__(cls, text: str = "", marks: str = "") -> Self:
        marked = super().__new__(cls, text)
        marked.marks = marks
        return marked

    @classmethod
    def of(cls, text: str, mark: str, line_end: str | None = None) -> Self:
        """Give every character `mark`. Line ends become `line_end`, or else stay as they are."""
        parts = _LINE_END.split(text)
        lines = parts[::2]
        ends = [_MARK_OF[line_end or end] for end in parts[1::2]]
        marks = (mark * len(line) + end for line, end in zip(lines, [*ends, ""], strict=True))
        return cls("\n".join(lines), "".join(marks))

    def part(self, start: int, end: int) -> Self:
        return type(self)(self[start:end], self.marks[start:end])

    def is_consistent(self) -> bool:
        """Whether each line end has a line end's mark, and each other character another mark."""
        shape = _LINE_END_MARK.sub("n", self.marks).replace(TYPED, OTHER)
        return shape == "n".join(OTHER * len(line) for line in self.split("\n"))

    def stored(self) -> str:
        """The text with its own line ends."""
        ends = (LINE_ENDS[mark] for mark in _LINE_END_MARK.findall(self.marks))
        return "".join(line + next(ends, "") for line in self.split("\n"))
