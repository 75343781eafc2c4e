"""What keys do to the text: typing, taking suggestions and sampling, with a phone's spacing."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from foretype.errors import GenerationError
from foretype.results import Suggestion
from foretype_tui.write.editor import Editor
from foretype_tui.write.marks import OTHER, TYPED

if TYPE_CHECKING:
    from foretype_tui.app import ForetypeApp

_LONGEST_PROMPT = 2_000
_SAMPLES = 8  # drawn at once, to have one that differs from the last
_OPENING = ("Ps", "Pi")  # Unicode's categories of opening brackets and quotes


class Typist:
    def __init__(self, app: ForetypeApp, editor: Editor) -> None:
        self._app = app
        self._editor = editor
        self._spaced_at: object = None  # the editor's moment when an automatic space was added
        self._sampled_at: object = None
        self._sampled_from = 0
        self.keys = 0
        self.characters = 0

    def type(self, character: str) -> None:
        start, end = self._editor.selected
        self.characters += end - start  # typing over a selection takes nothing off the count
        if self._after_automatic_space:
            self._spaced_at = None
            if character == " ":
                self.keys += 1
                return
            if character == "\n" or self._closes_up(character, start):
                start -= 1
        self._enter(character, start, end)

    def _closes_up(self, character: str, place: int) -> bool:
        tokenizer, text = self._app.model.tokenizer, self._editor.text
        closes_quote = (
            character == '"' and text.count('"', text.rfind("\n", 0, place) + 1, place) % 2
        )
        return tokenizer.attaches(character) or bool(
            tokenizer.prose and (character in "'’" or closes_quote)
        )

    def accept(self, suggestion: Suggestion, *, one_word: bool = False) -> None:
        """`suggestion.start` is an offset in the document."""
        editor, tokenizer = self._editor, self._app.model.tokenizer
        text, start, end = suggestion.text, suggestion.start, editor.cursor
        if one_word and (word := re.compile(r"\s*\S+").match(text, end - start)):
            text = text[: word.end()]
        if start == end and self._after_automatic_space and tokenizer.attaches(text[0]):
            start -= 1
        following = editor.text[end : end + 1].strip("\n")
        space = tokenizer.separator
        if following and (following.isspace() or tokenizer.attaches(following)):
            space = ""
        if unicodedata.category(text[-1]) in _OPENING:
            space = ""
        # Letters that are already there keep their marks: completing a paste doesn't own it.
        if text.startswith(typed := editor.text[start:end]):
            text, start = text[len(typed) :], end
        mark = OTHER if OTHER in editor.document.marks[start:end] else None
        editor.history.checkpoint()
        self._enter(text + space, start, end, mark)
        editor.history.checkpoint()
        self._spaced_at = editor.moment if space else None

    def drop_automatic_space(self) -> None:
        if self._after_automatic_space:
            self._editor.put("", OTHER, self._editor.cursor - 1, self._editor.cursor)

    def sample(self, prose: str) -> None:
        """Finish the sentence. Straight after a sample, put another in its place."""
        editor, app = self._editor, self._app
        again = editor.just_edited and self._sampled_at == editor.moment
        start = self._sampled_from if again else editor.cursor - self._after_automatic_space
        prompt = prose[max(start - _LONGEST_PROMPT, 0) : start]
        model = app.model.plain if app.plain else app.model
        endings = [sentence.text[len(prompt) :] for sentence in model.generate(prompt, _SAMPLES)]
        # Much chat has no stops, and an ending without one would look cut off.
        endings.sort(key=lambda text: text[-1:].isalnum())
        last = editor.text[start : editor.cursor]
        ending = next((text for text in endings if text.strip() and text != last), None)
        if ending is None:
            raise GenerationError("The model has no other way to go on from here.")
        if again:
            editor.undo()
        editor.history.checkpoint()
        editor.put(ending, OTHER, start, editor.cursor)
        editor.history.checkpoint()
        self._sampled_at, self._sampled_from = editor.moment, start

    @property
    def _after_automatic_space(self) -> bool:
        return self._editor.just_edited and self._spaced_at == self._editor.moment

    def _enter(self, text: str, start: int, end: int, mark: str | None = None) -> None:
        self._editor.put(text, mark or (OTHER if self._app.paused else TYPED), start, end)
        self.keys += 1
        self.characters += len(text) - (end - start)


def completion(suggestion: Suggestion, typed: str) -> str | None:
    """What a suggestion adds to the typed letters, or None if it only respells them."""
    from foretype.lexicon import fold  # with NumPy, which the app starts without

    head, rest = suggestion.text[: len(typed)], suggestion.text[len(typed) :]
    if suggestion.kind == "correction" or fold(head) != fold(typed):
        return None
    return rest if rest or head == typed else None
