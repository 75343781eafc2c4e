"""The Write screen: what each key and command does."""

import time
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.events import Key, Paste

from foretype.document.accepting import in_indent
from foretype.errors import Error
from foretype_tui.live import PRIVATE
from foretype_tui.widgets.dialogs import Choice, ChoiceDialog
from foretype_tui.write import bindings, finding
from foretype_tui.write.panels import label_of
from foretype_tui.write.view import WriteView


class WriteScreen(WriteView):
    BINDINGS: ClassVar[list[BindingType]] = bindings.BINDINGS
    HELP = bindings.HELP

    _forgotten = ""
    _just_forgot = False

    async def take(self, event: Key | Paste) -> None:
        self.set_focus(self.editor)
        self.figures.last_key = time.monotonic()
        if self._analysis:
            self._analysis.keep_what_is_drawn()
        just_forgot, self._just_forgot = self._just_forgot, False
        if just_forgot and isinstance(event, Key) and event.key == "ctrl+z":
            self._allow_forgotten()
        else:
            await super().take(event)
        if not self.app.message_queue_size:  # in a burst, only the last key needs drawing
            self.update()

    async def take_character(self, character: str) -> None:
        self.input.type(character)

    def take_paste(self, text: str) -> None:
        self.editor.paste(text)

    def insert_generated(self, text: str) -> None:
        editor = self.editor
        editor.move_cursor(editor.cursor_location)  # so that a selection is not replaced
        after_word = bool(editor.text[: editor.cursor][-1:].strip())
        editor.paste(" " * after_word + text)

    def commands(self) -> Iterator[SystemCommand]:
        yield from self.importer.commands()  # first, to lead the results for "learn"
        yield from super().commands()
        for each in Binding.make_bindings(self.BINDINGS):
            if each.id and each.id not in self._keys:  # the settings gave its key away
                yield SystemCommand(each.tooltip, "", partial(self.run_action, each.action))
        if self.app.live.storage.saves_files:
            yield SystemCommand("Save under another name", "", self.controller.save_as)
        if self.controller.awaited:
            yield SystemCommand("Abort", "Leave with status 1", self.action_abort)
        if self._forgotten:
            yield SystemCommand("Offer the last forgotten word again", "", self._allow_forgotten)
        yield SystemCommand("Copy all the text", "", lambda: self.app.copy(self.editor.text))
        yield SystemCommand("Insert a tab character", "", lambda: self.input.type("\t"))

    def action_accept(self) -> None:
        editor = self.editor
        if suggestion := self.suggestion():
            self.input.accept(suggestion)
        elif editor.selection.is_empty and in_indent(editor.text, editor.cursor):
            self.input.indent()
        self.update()

    def action_pick(self, rank: int) -> None:
        if suggestion := self.suggestion(rank - 1):
            self.input.accept(suggestion)
            self.update()

    def action_accept_word(self) -> None:
        """Only straight after typing, so that moving through the text never changes it."""
        editor = self.editor
        wanted = editor.just_edited and editor.cursor_at_end_of_line
        if wanted and (suggestion := self.suggestion()) and self.completion(suggestion):
            self.input.accept(suggestion, one_word=True)
        else:
            editor.action_cursor_right()

    def action_next(self, step: int = 1) -> None:
        if (analysis := self.analysis) and analysis.move_highlight(step):
            self.editor.begin_revising()
            self.input.keys += 1
            self.update()

    def action_previous(self) -> None:
        choosing = self.suggestion() is not None
        if choosing or not self.input.shift_item(outwards=True):
            self.action_next(-1)

    async def action_find(self) -> None:
        await self.app.push_screen(finding.Find(self.editor))

    async def action_replace(self) -> None:
        await self.app.push_screen(finding.FindToReplace(self.editor))

    async def action_go_to_line(self) -> None:
        await self.app.push_screen(finding.GoToLine(self.editor))

    def action_quiet(self) -> None:
        self.show_quietly(not self.quiet)
        self.app.live.change_setting("quiet", self.quiet)

    def action_sample(self) -> None:
        if (analysis := self.analysis) and analysis.outlook:
            try:
                self.input.sample()
            except Error as error:
                self.app.say(error)

    def action_plain(self) -> None:
        if self.app.live.predictor:
            self.app.live.plain = not self.app.live.plain
            self.app.status_changed.publish(None)
            self.reanalyse()

    def action_pause(self) -> None:
        if self.app.live.storage is PRIVATE:
            self.app.say("Nothing is learned in a private run.")
        else:
            self.app.live.paused = not self.app.live.paused
            self.app.status_changed.publish(None)

    async def action_forget(self) -> None:
        if (suggestion := self.suggestion() or self.suggestion(0)) is None:
            return
        if self.app.live.plain:
            self.app.say("The plain model forgets nothing. Switch back to forget a word.")
            return
        word = suggestion.text.strip()
        message = f"Erase “{label_of(suggestion)}” from the memory, and stop offering it?"
        # No letter confirms: after a stray key, the question meets text meant for the editor.
        choices = Choice("", "Forget it", partial(self._forget, word)), Choice("escape", "Keep it")
        await self.app.push_screen(ChoiceDialog("Forget", message, *choices))

    async def _forget(self, word: str) -> None:
        app = self.app
        try:
            app.live.forget(word)
        except Error as error:
            app.say(error, "error")
            return
        self._forgotten, self._just_forgot = word, True
        lasting = " for this run" * (not app.live.storage.writes_user_data)
        app.say(f"“{word}” is forgotten{lasting}. Ctrl+Z brings it back.")
        self.reanalyse()

    def _allow_forgotten(self) -> None:
        if predictor := self.app.live.predictor:
            try:
                predictor.allow(self._forgotten)
            except Error as error:
                self.app.say(error, "error")
                return
            self.app.say(f"“{self._forgotten}” is offered again.")
            self._forgotten = ""
            self.reanalyse()

    def action_new_line(self) -> None:
        self.input.type("\n")

    async def action_enter(self) -> None:
        if self.controller.prints:
            await self.action_save()
        else:
            self.input.new_line()

    async def action_save(self) -> None:
        await self.controller.save()

    async def action_copy(self) -> None:
        if self.editor.selected_text:
            self.app.copy(self.editor.selected_text)
        elif self.controller.awaited:
            await self.action_abort()
        else:
            self.app.action_help_quit()

    async def action_escape(self) -> None:
        if self.controller.prints:
            await self.action_abort()
            return
        if self.shows_tip and self.editor.selection.is_empty:
            self.importer.dismiss_tip()
        self.editor.move_cursor(self.editor.cursor_location)
        self.app.clear_notifications()

    async def action_abort(self) -> None:
        await self.controller.quit(abort=True)
