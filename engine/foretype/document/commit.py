"""Commit messages: the subject's length, a body wrapped as it is typed, and the diff's names."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from pathlib import PurePosixPath
from unicodedata import combining, east_asian_width

from foretype.document.accepting import Replacement
from foretype.document.document import Document
from foretype.document.lists import Opening

SUBJECT_COLUMNS, BODY_COLUMNS = 50, 72

_GAP = re.compile(r"(?<=\S) +(?=\S)")
_CHANGED_LINE = re.compile(r"^(?:[-+](?!--|\+\+)|@@.*@@)(.{0,300})", re.MULTILINE)
# A name in snake_case or camelCase, or one that is defined, called or assigned.
_IDENTIFIER = re.compile(
    r"\b(?:class|def|enum|fn|func|function|interface|struct|type) (\w+)"
    r"|\b((?=\w*(?:[^\W_]_|_[^\W_]|[a-z][A-Z]))\w+|\w+(?=\(| = ))"
)
_PLAUSIBLE = re.compile(r"(?!(.*\d){4})[^\W\d]\w{3,39}")  # not a key or a hash
_MOST_NAMES = 2_000
_LONGEST_LINE = 2_000  # characters; a longer one was pasted, and is left as it is


class CommitMessage:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._subject = re.compile(rf"^(?!{re.escape(document.comment)}).*\S", re.MULTILINE)

    @property
    def subject_columns(self) -> int:
        subject = self._subject.search(self._document.text)
        # Below the scissors is the diff.
        if not subject or not self._document.is_prose(subject.start()):
            return 0
        return sum(map(_columns, subject[0]))

    def wrap(self, row: int, cursor: int) -> list[Replacement]:
        """The edits that break a line of the body that is too long. Apply them in order.

        If words after the cursor are pushed down, they join the paragraph's next line.
        """
        document = self._document
        line, start = document.line(row), document.offset(row, 0)
        end, opening = start + len(line), Opening.of(line)
        if len(line) > _LONGEST_LINE:
            return []
        widths = list(accumulate(map(_columns, line.rstrip()), initial=0))
        if widths[-1] <= BODY_COLUMNS or not self._is_body(start, end):
            return []
        # Git would drop a line that began with its comment character. Nor may a list begin.
        gaps = [
            gap
            for gap in _GAP.finditer(line, len(opening.text))
            if not line.startswith(document.comment, gap.end())
            and not Opening.of(line[gap.end() : gap.end() + 5] + " ").text
        ]
        if not gaps:
            return []
        gap = next((each for each in gaps[::-1] if widths[each.start()] <= BODY_COLUMNS), gaps[0])
        edits = [Replacement(start + gap.start(), start + gap.end(), "\n" + opening.hanging)]
        below = document.line(row + 1) if end < len(document.text) else ""
        goes_on = below.strip() and Opening.of(below).text == opening.hanging
        if cursor < end and goes_on and self._is_body(end + 1, end + 1 + len(below)):
            space = "" if line.endswith(" ") else " "
            edits.insert(0, Replacement(end, end + 1 + len(opening.hanging), space))
        return edits

    def _is_body(self, start: int, end: int) -> bool:
        subject = self._subject.search(self._document.text)
        is_prose = bool(self._document.prose[start:end].strip())
        return is_prose and subject is not None and subject.end() < start


def names_in(paths: Iterable[str], diff: str) -> list[str]:
    """The changed files' names, then the identifiers on changed lines, the commonest first."""
    files = [name for path in paths for name in (PurePosixPath(path).name, path)]
    found = _IDENTIFIER.findall("\n".join(_CHANGED_LINE.findall(diff)))
    counts = Counter(defined or used for defined, used in found)
    identifiers = [name for name, _ in counts.most_common() if _PLAUSIBLE.fullmatch(name)]
    return [*filter(str.isprintable, files[:_MOST_NAMES]), *identifiers[:_MOST_NAMES]]


def _columns(character: str) -> int:
    return 0 if combining(character) else 1 + (east_asian_width(character) in "WF")
