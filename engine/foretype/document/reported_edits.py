"""Tells typing from pasting, for an editor that reports what changed but not why.

An edit is typed if it is one key, or if it leaves a suggestion of ours in the text. Text that is
only moved, as by wrapping, stays what it was. Everything else is not typed.
"""

import unicodedata
from collections import deque
from collections.abc import Iterable

from foretype.document.document import Document
from foretype.document.lines import shared_ends
from foretype.document.marks import OTHER, Marked
from foretype.results import Suggestion

_OFFERS_KEPT = 100  # a menu can outlive several requests
_DELETIONS_KEPT = 10_000
_LONGEST_KEY = 200  # characters, with the indent that Enter brings
_COMPOSED = 6  # wide letters that an input method may commit at once


class ReportedEdits:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.cursor: int | None = None  # the end of the latest edit
        self._offers: deque[tuple[int, str]] = deque(maxlen=_OFFERS_KEPT)
        self._deleted: deque[tuple[int, str]] = deque(maxlen=_DELETIONS_KEPT)  # and not typed

    def offered(self, cursor: int, suggestions: Iterable[Suggestion]) -> None:
        for each in suggestions:
            # Leaving a menu puts back what had been typed.
            typed = self._document.text[each.start : cursor]
            self._offers += [(each.start, each.text + " "), (each.start, typed + " ")]

    def apply(self, start: int, end: int, text: str) -> None:
        document = self._document
        old, new = document.text[start:end], Marked.of(text, OTHER)
        # Editors often send more than has changed: a word, a line or the whole text.
        head, tail = shared_ends(old, new)
        start, end, text = start + head, end - tail, new[head : len(new) - tail]
        removed, was_typed = document.text[start:end], OTHER not in document.marks[start:end]
        typed = not self._undoes_deletion(start, text) and (
            _is_one_key(text)
            or self._completes_offer(start, text)
            or (was_typed and removed.split() == text.split())
        )
        if not was_typed and _is_one_key(removed):
            self._deleted.append((start, removed))
        document.replace(start, end, text, typed)
        self.cursor = start + len(text)

    def take_unlearned(self, *, adds_line_end: bool = False) -> str:
        """At a save. A commit's subject has no full stop, and is finished once it is saved.

        If the editor `adds_line_end` to a text as it saves, that one finishes no sentence.
        """
        document, cursor = self._document, self.cursor
        if document.kind == "commit":
            return document.take_unlearned(ended=True)
        if adds_line_end and cursor == len(document.text) and document.text.endswith("\n"):
            cursor -= 1
        return document.take_unlearned(cursor)

    def _undoes_deletion(self, start: int, text: str) -> bool:
        """Emacs brings back letter by letter what was deleted so, which looks like typing."""
        undoes = bool(self._deleted) and self._deleted[-1] == (start, text)
        if undoes:
            self._deleted.pop()
        return undoes

    def _completes_offer(self, start: int, text: str) -> bool:
        return any(
            offer.startswith(self._document.text[first:start] + text)
            for first, offer in self._offers
            if 0 <= start - first < len(offer)
        )


def _is_one_key(text: str) -> bool:
    """A key may bring an indent, a list's marker or a closing bracket with it."""
    letters = [each for each in text[:_LONGEST_KEY] if each.isalnum()]
    composed = len(text) <= _COMPOSED and all(map(_is_wide, letters))
    return len(text) <= _LONGEST_KEY and (len(letters) <= 1 or composed)


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) == "W"
