"""Opening, saving and leaving, and the learning that goes with them."""

from collections.abc import Awaitable, Callable
from functools import partial

from foretype.document.commit import CommitMessage
from foretype.document.document import Document
from foretype.document.prose import kind_of
from foretype.errors import require
from foretype_tui import git_files
from foretype_tui.answers import read_path
from foretype_tui.app import ForetypeApp
from foretype_tui.file import CannotEncode, ChangedOnDisk, FileError, NoFolder, TextFile
from foretype_tui.live import LiveModel, offer_staged_words
from foretype_tui.widgets.dialogs import Choice, ChoiceDialog, InputDialog
from foretype_tui.write.drafts import DraftKeeper
from foretype_tui.write.input import InputController

_KEEP_EDITING = Choice("escape", "Keep editing")


def document_for(file: TextFile | None, live: LiveModel) -> tuple[Document, CommitMessage | None]:
    """A file that is not prose, such as code or a password's, opens with learning paused."""
    text = file.text if file else ""
    kind = kind_of(file.path if file else None, text=text)
    live.paused |= kind is None
    if file and git_files.is_patch(file.path):
        document = Document(text, kind=None)
    elif file and git_files.is_awaited(file.path):
        document = Document(text, kind=kind or "commit", comment=git_files.comment(text))
    else:
        document = Document(text, kind=kind or "text")
    document.tokenizer_name = live.options.get("tokenizer", "words")
    if kind == "commit":
        offer_staged_words(document)
    return document, CommitMessage(document) if kind == "commit" else None


class DocumentController:
    def __init__(
        self, app: ForetypeApp, keyboard: InputController, on_saved: Callable[[], None]
    ) -> None:
        self._app, self._live, self._on_saved = app, app.live, on_saved
        self._input, self._editor, self._document = (
            keyboard,
            keyboard.editor,
            keyboard.editor.source,
        )
        self.file = self._opened = app.file
        self.git = app.file is not None and git_files.is_awaited(app.file.path)
        self.prints = app.inline and app.file is None  # the text goes to standard output
        self.awaited = self.prints or self.git
        self._saved_text = self._editor.text
        self._ever_saved = False
        self._delivered = False  # saved where the caller will look for it
        self.drafts = DraftKeeper(app, self._editor)

    async def begin(self) -> None:
        """Says what there is to know about the file, and offers any draft of it."""
        if (file := self.file) and file.guessed:
            self._live.warn(file.guessed)
        elif file and file.opened and file.opened.damaged and not self.git:
            self._live.warn(file.opened.damaged)
        await self.drafts.offer()

    @property
    def modified(self) -> bool:
        return self._editor.text != self._saved_text

    @property
    def note(self) -> str:
        """For the editor's lower border."""
        if self.prints:
            return "enter done · esc cancel"
        if self.file and self.file.guessed and not self._ever_saved:
            return self.file.guessed
        if self._ever_saved and not self.modified:
            return "saved"
        return "save and quit to go on · ^c aborts" if self.git else ""

    async def save(self, *, leave: bool = False) -> None:
        if not self._live.storage.saves_files:
            self._app.say("Nothing is saved during a demo.")
        elif self.prints:
            self._input.drop_automatic_space()
            self._learn(leaving=True)
            self._leave(0, result=self._editor.text)
        elif self.file is None:
            await self.save_as(leave=leave)
        else:
            await self._write(self.file, leave)

    async def save_as(self, *, leave: bool = False) -> None:
        def named(name: str) -> Awaitable[None]:
            require(name.strip(), "Give the file a name.")
            path = read_path(name.strip())
            return self._write((self.file or TextFile(path.absolute())).renamed(path), leave)

        await self._app.push_screen(InputDialog("Save as", "A name, such as notes.txt.", "", named))

    async def _write(self, file: TextFile, leave: bool, **allowed: bool) -> None:
        try:
            saved = file.save(self._document.marked.stored(), **allowed)
        except FileError as error:
            choices = [Choice("a", "Save under another name", partial(self.save_as, leave=leave))]
            message = str(error)
            if isinstance(error, CannotEncode):
                convert = partial(self._write, file.as_utf8(), leave, **allowed)
                choices.insert(bool(file.guessed), Choice("u", "Save as UTF-8", convert))
                if file.guessed:
                    message += f"\n\n{file.guessed}\n\n{_conversion_warning(file.text)}"
            again = partial(self._write, file, leave, **allowed)
            if isinstance(error, ChangedOnDisk):
                choices.append(Choice("o", "Overwrite it", partial(again, overwrite=True)))
            if isinstance(error, NoFolder):
                choices.insert(0, Choice("m", "Make the folder", partial(again, make_folder=True)))
            await self._app.push_screen(ChoiceDialog("Not saved", message, *choices, _KEEP_EDITING))
            return
        self.file, self._saved_text, self._ever_saved = saved, self._editor.text, True
        self._delivered |= self._opened is not None and saved.path == self._opened.path
        self.drafts.saved_as(saved)
        self._learn(leaving=leave)
        self._on_saved()
        if leave:
            self._leave(0)

    async def quit(self, *, abort: bool = False) -> None:
        """Where a caller waits for the text, leaving without it gives status 1."""
        awaited = self.awaited
        unconfirmed = bool(self.git and not self._delivered and self._document.prose.strip())
        if not self._live.storage.saves_files or not (self.modified or (unconfirmed and not abort)):
            failed = awaited and (abort or not self._delivered)
            self._learn(leaving=True)
            self._leave(int(failed))
            return
        keep, drop = "Save and quit", "Discard and quit"
        if awaited:
            keep, drop = "Print it and quit" if self.prints else "Use this message", "Abort"

        def discard(learn: bool) -> None:
            if learn:
                self._learn(leaving=True)
            self._leave(int(awaited))

        choices = [
            Choice("s", keep, partial(self.save, leave=True)),
            Choice("d", drop, partial(discard, True)),
        ]
        if abort:
            choices = [Choice("d", drop, partial(discard, False)), choices[0]]
        elif self._live.storage.writes_user_data and self._document.unlearned(ended=self.prints):
            choices.append(Choice("n", f"{drop}, learning nothing", partial(discard, False)))
        message = "The text is not saved." if self.modified else "The message is unchanged."
        await self._app.push_screen(ChoiceDialog("Quit", message, *choices, _KEEP_EDITING))

    def _leave(self, status: int, result: str | None = None) -> None:
        self.drafts.discard()
        self._app.exit(result, status)

    def _learn(self, *, leaving: bool) -> None:
        if not self._live.storage.writes_user_data:
            return
        cursor = None if leaving else self._editor.cursor
        if text := self._document.take_unlearned(cursor, ended=self.prints):
            self._live.learn(text)
            self._editor.mark_history_learned()

    def keep_draft(self) -> None:
        self.drafts.keep(self.modified)

    def close(self) -> None:
        """However the app ends, text that was neither saved nor discarded stays in the draft."""
        self.keep_draft()
        self.drafts.close()


def _conversion_warning(text: str) -> str:
    """Shows the first letters whose bytes a conversion would change."""
    first = next((place for place, letter in enumerate(text) if not letter.isascii()), 0)
    sample = " ".join(text[max(first - 20, 0) : first + 40].split())
    return f"Saving as UTF-8 makes the guess permanent. Do so only if this reads right:\n“{sample}”"
