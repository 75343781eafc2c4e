"""Find, replace and go to line. Each asks on the bottom row, so that the text stays in view."""

import re
import unicodedata
from bisect import bisect_left
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.events import Key, Paste
from textual.widgets import Static

from foretype.document.marks import OTHER, Marked
from foretype.document.prose import Span
from foretype_tui.answers import read_whole
from foretype_tui.widgets.dialogs import Dialog, Field
from foretype_tui.widgets.tints import BOLD, MUTED
from foretype_tui.write.editor import Editor

_NO_ACCENT = "(?![\u0300-\u036f])"  # `cafe` is no part of `café`, however that is stored


def matches_of(term: str, text: str) -> list[Span]:
    """Case counts only if the term has a capital. Both ways to store an accent are found."""
    if not term:
        return []
    forms = dict.fromkeys([term, *(unicodedata.normalize(form, term) for form in ("NFC", "NFD"))])
    pattern = "|".join(re.escape(form).replace("'", "['’]") + _NO_ACCENT for form in forms)
    flags = re.IGNORECASE if term == term.lower() else re.NOFLAG
    return [match.span() for match in re.finditer(pattern, text, flags)]


def replaced(text: Marked, matches: list[Span], term: str, new: str) -> Marked:
    """What takes the place of the text from the first match to the last."""
    parts, position = [], matches[0][0]
    for start, end in matches:
        cased = _cased_like(text[start:end], term, new)
        parts += [text.part(position, start), Marked.of(cased, OTHER)]
        position = end
    return Marked("".join(parts), "".join(part.marks for part in parts))


def _cased_like(found: str, term: str, new: str) -> str:
    """With `teh` and `the`, `Teh` becomes `The`. Capitals that the user typed are left alone."""
    if term != term.lower() or new != new.lower() or not found[0].isupper():
        return new
    return new.upper() if found.isupper() and len(found) > 1 else new[:1].upper() + new[1:]


class Prompt(Dialog):
    LABEL = KEYS = ""

    def __init__(self, editor: Editor, value: str = "") -> None:
        super().__init__()
        self.editor, self.field = editor, Field(value)
        self._note = Static(Text(self.KEYS, MUTED))

    def compose(self) -> ComposeResult:
        yield Horizontal(Static(Text(self.LABEL, BOLD)), self.field, self._note)

    def note(self, message: str) -> None:
        self._note.update(Text.assemble(message, "  ", (self.KEYS, MUTED)))

    async def action_close(self) -> None:
        self.editor.highlight([])
        await super().action_close()


class Find(Prompt):
    """Searches as the term is typed, from the cursor on and then from the top."""

    LABEL, KEYS = "Find", "↑↓ · ^r replace · esc"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,ctrl+f", "step(1)", "Next", priority=True),
        Binding("up", "step(-1)", "Previous", priority=True),
        Binding("ctrl+r,ctrl+backslash", "replace", "Replace"),
    ]

    def __init__(self, editor: Editor) -> None:
        selected = editor.selected_text
        is_new = selected and selected.isprintable() and not matches_of(editor.sought, selected)
        super().__init__(editor, selected if is_new else editor.sought)
        self._origin = editor.selected
        self._term: str | None = None
        self._matches: list[Span] = []
        self._index = 0

    async def take(self, event: Key | Paste) -> None:
        await super().take(event)
        if self.app.screen is self:
            self._search()

    def _search(self) -> bool:
        """Whether the term is new."""
        if (term := self.field.value) == self._term:
            return False
        self._term = self.editor.sought = term
        self._matches = matches_of(term, self.editor.text)
        self._index = bisect_left(self._matches, (self._origin[0], 0))
        self._show()
        return True

    def _show(self) -> None:
        self.editor.highlight(self._matches)
        if self._matches:
            self._index %= len(self._matches)
            self.editor.reveal(*self._matches[self._index])
            self.note(f"{self._index + 1:,} of {len(self._matches):,}")
        else:
            self.editor.reveal(*self._origin)
            self.note("not found" if self._term else "")

    def action_step(self, step: int) -> None:
        if not self._search() or step < 0 or self.editor.selected == self._origin:
            self._index += step
            self._show()

    async def action_submit(self) -> None:
        self.action_step(1)

    async def action_replace(self) -> None:
        self._search()
        if self._matches:
            ahead = self._matches[self._index :] + self._matches[: self._index]
            await self.app.switch_screen(ReplaceWith(self.editor, ahead))


class FindToReplace(Find):
    LABEL, KEYS = "Replace", "enter goes on · esc"

    async def action_submit(self) -> None:
        await self.action_replace()


class ReplaceWith(Prompt):
    """Takes the new text, and then asks at each match."""

    LABEL, KEYS = "Replace with", "enter goes on · esc"

    def __init__(self, editor: Editor, matches: list[Span]) -> None:
        super().__init__(editor)
        self._matches = matches  # still to be asked about
        self._asking = False
        self._replaced = 0

    async def action_submit(self) -> None:
        if self._asking:
            await self.take_character("y")
        else:
            self._asking = self.field.disabled = True
            self.KEYS = "y replaces · n skips · a all · esc"
            await self._ask()

    def take_paste(self, text: str) -> None:
        if not self._asking:
            super().take_paste(text)

    async def take_character(self, character: str) -> None:
        if not self._asking:
            self.take_paste(character)
        elif (answer := character.lower()) in ("y", "n", "a"):
            count = len(self._matches) if answer == "a" else 1
            chosen, self._matches = sorted(self._matches[:count]), self._matches[count:]
            if answer != "n":
                self._replace(chosen)
            await self._ask()

    async def _ask(self) -> None:
        if self._matches:
            self.editor.highlight(sorted(self._matches))
            self.editor.reveal(*self._matches[0])
            self.note(f"{len(self._matches):,} left")
        else:
            await self.action_close()
            self.app.notify(f"Replaced {self._replaced:,}.", timeout=2)

    def _replace(self, spans: list[Span]) -> None:
        """As one edit, which one undo takes back."""
        first, last = spans[0][0], spans[-1][1]
        changed = replaced(self.editor.source.marked, spans, self.editor.sought, self.field.value)
        self.editor.paste(changed, (first, last))
        shift = len(changed) - (last - first)
        self._matches = [(a + shift, b + shift) if a >= last else (a, b) for a, b in self._matches]
        self._replaced += len(spans)


class GoToLine(Prompt):
    LABEL, KEYS = "Go to line", "enter · esc"

    def on_mount(self) -> None:
        editor = self.editor
        self.note(f"now {editor.cursor_location[0] + 1:,} of {editor.document.line_count:,}")

    async def action_submit(self) -> None:
        if (line := read_whole(self.field.value, 1)) is None:
            self.note("Give a number from 1 up.")
        else:
            self.editor.go_to_line(line)
            await self.action_close()
