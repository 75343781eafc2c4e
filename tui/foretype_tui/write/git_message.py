"""Git's message files, whose comments and diff are not the user's prose."""

import re
from dataclasses import dataclass
from typing import Self

from foretype_tui import git_files
from foretype_tui.file import TextFile

_SCISSORS = " ------------------------ >8 ------------------------"
_AUTOMATIC_CHOICES = "#;@!$%^&|:"


@dataclass(frozen=True)
class GitMessage:
    comment: str
    is_patch: bool = False

    @classmethod
    def of(cls, file: TextFile | None) -> Self | None:
        if file is None or not git_files.is_awaited(file.path):
            return None
        comment = git_files.setting(r"core\.comment(char|string)") or "#"
        if comment.lower() == "auto":
            # Git chose a character that starts no line of the message, and put its comments last.
            last_line = file.text.partition(_SCISSORS)[0].rstrip().rpartition("\n")[2]
            comment = next((c for c in _AUTOMATIC_CHOICES if last_line.startswith(c)), "#")
        return cls(comment, git_files.is_patch(file.path))

    def comments(self, text: str) -> list[tuple[int, int]]:
        """Where the comment lines are. The one with the scissors runs to the end."""
        if self.is_patch:
            return [(0, len(text))]  # none of it is prose
        start = re.escape(self.comment)
        pattern = f"(?m)^{start}(?:{re.escape(_SCISSORS)}$(?s:.*)|.*)"
        return [match.span() for match in re.finditer(pattern, text)]


def without(text: str, parts: list[tuple[int, int]]) -> str:
    """`text` with blank lines in place of the parts, so that the rest keeps its offsets."""
    kept, position = [], 0
    for start, end in parts:
        kept += [text[position:start], "\n" * (end - start) * (end < len(text))]
        position = end
    return "".join([*kept, text[position:]])
