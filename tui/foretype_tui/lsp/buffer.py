"""A text that is open in the editor: what its `Document` has to say, in the protocol's types."""

import os
import threading
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from lsprotocol import types

from foretype import Document, Outlook, Suggestion
from foretype.document.accepting import Spacing
from foretype.document.prose import kind_of
from foretype.document.reported_edits import ReportedEdits
from foretype_tui import git_files
from foretype_tui.display import percent
from foretype_tui.file import holds_secrets
from foretype_tui.live import LiveModel, offer_staged_words

ADD, FORGET = "foretype.add", "foretype.forget"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_NETWORK_WAIT = 0.2  # seconds
_SURPRISING = 12  # bits
_HINTED = 6_000  # characters: Neovim asks for the whole text after each key


class Buffer:
    """`encoding` is the one in whose units the editor counts a line's characters."""

    def __init__(self, uri: str, document: Document, encoding: str, live: LiveModel) -> None:
        self.uri, self.document, self._live = uri, document, live
        self.edits = ReportedEdits(document)
        self.is_current = True  # False from a lost change until the whole text comes again
        self.scorer: object = None  # the one that the document uses
        self.shown: dict[str, Outlook] = {}  # what the menu and the grey text have at `_place`
        self._place = (0, 0)  # a version of the text, and a cursor
        self._codec, self._unit = _CODECS[encoding]

    def offset(self, position: types.Position) -> int:
        """The offset of a position. One inside a character means its start."""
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

    def _shown_in(self, view: Literal["menu", "ghost"], cursor: int) -> Outlook | None:
        """The list for one view. An answer can't be changed, so the other view gets the same."""
        place = self.document.version, cursor
        if is_new := place != self._place:
            self._place, self.shown = place, {}
        # One short wait before a word is enough, as the network's answer serves all its letters.
        waits = is_new and not self.document.text[cursor - 1 : cursor].isalnum()
        other = self.shown.get("menu" if view == "ghost" else "ghost")
        found = other or self._outlook(cursor, waits and self._live.refines)
        if found and (view == "menu" or found.ghost):
            self.shown[view] = found
        return found

    def _outlook(self, cursor: int, waits: bool) -> Outlook | None:
        document, refined, k = self.document, threading.Event(), self._live.settings.suggestions
        found = document.outlook(cursor, k, lambda _: refined.set())
        if found and waits and refined.wait(_NETWORK_WAIT):
            found = document.outlook(cursor, k)
        # Editors disagree on an edit that reaches past the cursor, so none is offered in a word.
        if not found or any(document.accept(cursor, s).end > cursor for s in found.suggestions):
            return None
        self.edits.offered(cursor, found.suggestions)
        return found

    def completions(self, cursor: int) -> list[types.CompletionItem]:
        outlook, text = self._shown_in("menu", cursor), self.document.text
        found = outlook.suggestions if outlook else []
        start = min((each.start for each in found), default=cursor)  # a menu has only one
        typed, replaced = text[start:cursor], self.range(start, cursor)
        items = []
        for rank, each in enumerate(found):
            new = text[start : each.start] + each.text
            # A space follows only to part two words: no editor would take it back before a comma.
            if text[cursor : cursor + 1].isalnum():
                new += " " if self.document.accept(cursor, each).spacing is Spacing.ADDED else ""
            item = types.CompletionItem(
                label=_label(each),
                kind=types.CompletionItemKind.Text,
                detail=_detail(each, each.confidence if typed else each.prob),
                sort_text=f"{rank:02}",
                # Editors drop or demote what doesn't begin as typed, as a correction does not.
                filter_text=typed + new[len(typed) :],
                text_edit=types.TextEdit(replaced, new),
            )
            items.append(item)
        return items

    def ghost_text(self, cursor: int) -> list[types.InlineCompletionItem]:
        outlook, text = self._shown_in("ghost", cursor), self.document.text
        if not (outlook and outlook.ghost):
            return []
        start = outlook.suggestions[0].start
        whole = text[start:cursor] + outlook.ghost
        return [types.InlineCompletionItem(whole, range=self.range(start, cursor))]

    def hover(self, offset: int) -> types.Hover | None:
        if not (found := self.document.explain(offset)):
            return None
        token, why = found
        lines = [f"“{token.text}” had a probability of {percent(why.prob)} here.", ""]
        for part in sorted(why.parts, key=lambda part: -part.share):
            if part.share >= 0.005:
                lines.append(f"{part.share:4.0%} of it from {part.name}, at {percent(part.prob)}")
        lines += (f"order {step.order}: {step.arithmetic}" for step in why.steps)
        content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))
        return types.Hover(content, self.range(token.start, token.end))

    def surprises(self, start: int, end: int) -> list[types.InlayHint]:
        """Hints on the surprising words. Of a long range, only those around the latest edit."""
        start = max(start, min((self.edits.cursor or 0) - _HINTED // 2, end - _HINTED))
        end = min(end, start + _HINTED)
        scores = self.document.scores
        scores.cover(start, end)
        return [
            types.InlayHint(
                self.position(offset + token.end),
                "new" if token.unknown else f"{-token.logprob:.0f} bits",
                padding_left=True,
            )
            for offset, token in scores.within(start, end)
            if token.start < token.end and (token.unknown or -token.logprob >= _SURPRISING)
        ]

    def actions(self, offset: int) -> list[types.CodeAction]:
        """What can be done to the word under the cursor, or else to the one that ends there."""
        for place in (offset, offset - 1):
            found = self.document.explain(place) if place >= 0 else None
            if found and found[0].text[0].isalnum():
                word, start, end = found[0]
                forget = _command(f"Forget “{word}”", FORGET, word)
                if not self.document.doubtful(start, end):
                    return [forget]
                add = _command(f"Add “{word}” to my words", ADD, word)
                return [*self._corrections(place, end), add, forget]
        return []

    def _corrections(self, place: int, end: int) -> list[types.CodeAction]:
        found = self.document.corrections(place, self._live.settings.suggestions)
        self.edits.offered(end, found)
        return [
            types.CodeAction(
                f"Change to “{_label(each)}”",
                types.CodeActionKind.QuickFix,
                edit=types.WorkspaceEdit(
                    {self.uri: [types.TextEdit(self.range(each.start, end), each.text)]}
                ),
            )
            for each in found
        ]


def prose_document(item: types.TextDocumentItem) -> Document | None:
    """The document for an opened file, or None unless it is prose and no secret."""
    path = Path(unquote(urlsplit(item.uri).path))
    kind = kind_of(path if path.name else None, item.language_id, item.text)
    if kind is None or holds_secrets(path):
        return None
    comment = git_files.comment(item.text) if kind == "commit" else "#"
    document = Document(item.text, kind=kind, comment=comment)
    # Only an editor that git started is sure to be in the commit's repository.
    if kind == "commit" and "GIT_INDEX_FILE" in os.environ:
        offer_staged_words(document)
    return document


def _label(suggestion: Suggestion) -> str:
    return " ".join(suggestion.text.split())


def _detail(suggestion: Suggestion, chance: float) -> str:
    figure = percent(chance) if chance else ""
    return figure if suggestion.kind == "word" else f"{figure} {suggestion.kind}".lstrip()


def _command(title: str, command: str, word: str) -> types.CodeAction:
    return types.CodeAction(title, command=types.Command(title, command, arguments=[word]))
