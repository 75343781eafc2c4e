"""The neural part's latest list.

A language server can't change an answer that it has given, and editors seldom ask twice at one
place. So the list also leads the answers for the next letters of the same word.
"""

from dataclasses import replace
from typing import NamedTuple

from foretype.results import Outlook


class Refined(NamedTuple):
    text: str
    cursor: int
    revision: int  # of the memory
    outlook: Outlook

    def applied_to(self, counted: Outlook, text: str, cursor: int, k: int) -> Outlook:
        if cursor < self.cursor or not text.startswith(self.text[: self.cursor]):
            return counted
        if cursor == self.cursor:
            return self.outlook
        leading = [
            each
            for each in self.outlook.suggestions
            if (typed := text[each.start : cursor]) != each.text and each.text.startswith(typed)
        ]
        ends = {each.text[cursor - each.start :] for each in leading}
        others = [s for s in counted.suggestions if s.text[cursor - s.start :] not in ends]
        return replace(counted, suggestions=[*leading, *others][:k])
