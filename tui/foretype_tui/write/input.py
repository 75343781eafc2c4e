"""What keys do to the text: typing, taking suggestions and sampling, with a phone's spacing."""

from foretype.document import lists
from foretype.document.accepting import Replacement, Spacing, after_first_word
from foretype.document.commit import CommitMessage
from foretype.document.marks import OTHER
from foretype.errors import GenerationError
from foretype.results import Suggestion
from foretype_tui.live import LiveModel
from foretype_tui.write.editor import Editor

_LONGEST_PROMPT = 2_000
_SAMPLES = 8  # drawn at once, to have one that differs from the last


class InputController:
    def __init__(self, live: LiveModel, editor: Editor, commit: CommitMessage | None) -> None:
        self._commit = commit
        self._rest = ""  # of a suggestion that is being taken a word at a time
        self._live = live
        self.editor = editor
        self._entered_at: object = None  # the editor's moment after the last key that wrote
        self._last_spacing = Spacing.NONE
        self._sampled_at: object = None
        self._sampled_from = 0
        self.keys = 0
        self.characters = 0

    def type(self, character: str) -> None:
        editor = self.editor
        start, end = editor.selected
        self.characters += end - start  # typing over a selection takes nothing off the count
        if (
            character == " "
            and start == end
            and (edit := lists.repeated_marker(editor.source, end))
        ):
            self._enter(edit)
        elif self._spacing is Spacing.NONE:
            self._enter(Replacement(start, end, character))
        else:
            self._enter(editor.source.type(end, character, self._spacing))

    def new_line(self) -> None:
        self.drop_automatic_space()
        if self.editor.selection.is_empty:
            self._enter(lists.new_line(self.editor.source, self.editor.cursor))
        else:
            self.type("\n")

    def indent(self) -> None:
        if not self.shift_item(outwards=False):
            self.type("\t")

    def shift_item(self, *, outwards: bool) -> bool:
        """Whether the cursor was at the start of a list's item."""
        editor = self.editor
        edit = lists.shifted(editor.source, editor.cursor, outwards=outwards)
        if edit and editor.selection.is_empty:
            self._enter(edit)
            return True
        return False

    @property
    def rest(self) -> str:
        return self._rest if self._undisturbed else ""

    def accept(self, suggestion: Suggestion, *, one_word: bool = False) -> None:
        """`suggestion.start` is an offset in the document."""
        editor = self.editor
        edit = editor.source.accept(
            editor.cursor, suggestion, editor.typed_from, one_word, self._spacing
        )
        rest = after_first_word(editor.cursor, suggestion) if one_word else ""
        editor.history.checkpoint()
        self._enter(edit, self._is_own(edit.start, edit.end))
        self._rest = rest.lstrip(" ") if self._after_automatic_space else rest
        editor.history.checkpoint()

    def correct(self, suggestion: Suggestion, end: int) -> None:
        """Puts a correction in place of the word that ends at `end`, and adds no space."""
        editor, start = self.editor, suggestion.start
        editor.history.checkpoint()
        self._enter(Replacement(start, end, suggestion.text), self._is_own(start, end))
        editor.history.checkpoint()
        editor.just_edited = False  # the word is finished, so nothing offers to go on with it

    def _is_own(self, start: int, end: int) -> bool:
        """Respelling a pasted word doesn't make it the user's own."""
        return OTHER not in self.editor.source.marks[start:end]

    def drop_automatic_space(self) -> None:
        if self._after_automatic_space:
            self.editor.put(self.editor.cursor - 1, self.editor.cursor, "")

    def sample(self) -> None:
        """Finish the sentence. Straight after a sample, put another in its place."""
        editor = self.editor
        again = editor.just_edited and self._sampled_at == editor.moment
        start = self._sampled_from if again else editor.cursor - self._after_automatic_space
        last = editor.text[start : editor.cursor]
        ending = self._ending(start, other_than=last)
        if again:
            editor.undo()
        editor.history.checkpoint()
        editor.put(start, editor.cursor, ending)
        editor.history.checkpoint()
        self._sampled_at, self._sampled_from = editor.moment, start

    def _ending(self, start: int, other_than: str) -> str:
        prompt = self.editor.source.prose[max(start - _LONGEST_PROMPT, 0) : start]
        drawn = self._live.shown_model.generate(prompt, _SAMPLES)
        endings = [sentence.text[len(prompt) :] for sentence in drawn]
        if not (fresh := [text for text in endings if text.strip() and text != other_than]):
            raise GenerationError("The model has no other way to go on from here.")
        # Much chat has no stops, and an ending without one would look cut off.
        return min(fresh, key=lambda text: text[-1].isalnum())

    @property
    def _undisturbed(self) -> bool:
        return self.editor.just_edited and self._entered_at == self.editor.moment

    @property
    def _spacing(self) -> Spacing:
        return self._last_spacing if self._undisturbed else Spacing.NONE

    @property
    def _after_automatic_space(self) -> bool:
        return self._spacing is Spacing.ADDED

    def _enter(self, edit: Replacement, typed: bool = True) -> None:
        start, end, text, self._last_spacing = edit
        if text or start < end:
            self.editor.put(start, end, text, typed and not self._live.paused)
            self._wrap(start)
        self._entered_at, self._rest = self.editor.moment, ""
        self.keys += 1
        self.characters += len(text) - (end - start)

    def _wrap(self, edited: int) -> None:
        editor = self.editor
        row = editor.source.location(edited)[0]
        while self._commit and (edits := self._commit.wrap(row, editor.cursor)):
            for start, end, text, _ in edits:
                editor.put_aside(start, end, text)
            row += 1
