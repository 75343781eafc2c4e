"""A text that is open in the editor: its `Document`, in the protocol's positions."""

import os
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from lsprotocol import types

import foretype
from foretype import Document, Outlook
from foretype.document.prose import kind_of
from foretype.document.reported_edits import ReportedEdits
from foretype_tui import git_files
from foretype_tui.live import offer_staged_words

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_SUGGESTIONS = 5


class Buffer:
    """`encoding` is the one in whose units the editor counts a line's characters."""

    def __init__(self, document: Document, encoding: str) -> None:
        self.document = document
        self.edits = ReportedEdits(document)
        self.is_current = True  # False from a lost change until the whole text comes again
        self._codec, self._unit = _CODECS[encoding]
        self._scorer: object = None

    @classmethod
    def open(cls, item: types.TextDocumentItem, encoding: str) -> Self | None:
        """None for a file that is not prose."""
        path = Path(unquote(urlsplit(item.uri).path))
        kind = kind_of(path if path.name else None, item.language_id, item.text)
        if kind is None:
            return None
        comment = git_files.comment(item.text) if kind == "commit" else "#"
        buffer = cls(Document(item.text, kind=kind, comment=comment), encoding)
        # Only an editor that git started is sure to be in the commit's repository.
        if kind == "commit" and "GIT_INDEX_FILE" in os.environ:
            offer_staged_words(buffer.document)
        return buffer

    def use(self, scorer: "foretype.Model | foretype.Predictor") -> None:
        if scorer is not self._scorer:
            self._scorer = scorer
            self.document.use(scorer)

    def offset(self, position: types.Position) -> int:
        """A position inside a character means its start."""
        start = self.document.offset(position.line, 0)
        end = self.document.offset(position.line, position.character)
        units = self._encode(self.document.text[start:end])[: position.character * self._unit]
        return start + len(units.decode(self._codec, "ignore"))

    def position(self, offset: int) -> types.Position:
        line, column = self.document.location(offset)
        units = self._encode(self.document.text[offset - column : offset])
        return types.Position(line, len(units) // self._unit)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "replace")  # half a surrogate pair is one unit

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        start, end = 0, len(self.document.text)
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(map(self.offset, (change.range.start, change.range.end)))
        else:
            self.is_current = True
        self.edits.apply(start, end, change.text)

    def outlook(self, cursor: int) -> Outlook | None:
        """At once, with whatever the neural part has found by now."""
        found = self.document.outlook(cursor, _SUGGESTIONS, lambda refined: None)
        if found:
            self.edits.offered(cursor, found.suggestions)
        return found
