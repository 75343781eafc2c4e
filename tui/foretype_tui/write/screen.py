"""The Write screen: the editor and its panels, and what each key and command does."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar, Self

from rich.text import Text
from textual import work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Key, Paste, ScreenResume
from textual.geometry import Size

from foretype.document.accepting import in_indent
from foretype.document.commit import SUBJECT_COLUMNS
from foretype.document.passage import Passage
from foretype.errors import Error, require
from foretype_tui.answers import read_whole
from foretype_tui.app import ForetypeApp
from foretype_tui.display import percent, visible
from foretype_tui.settings import MOST_SUGGESTIONS
from foretype_tui.widgets.dialogs import Choice, ChoiceDialog
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.widgets.tints import MUTED, tints
from foretype_tui.write import keys
from foretype_tui.write.editor import Editor
from foretype_tui.write.figures import Figures, word_count
from foretype_tui.write.input import InputController
from foretype_tui.write.offers import Offer, Offers, Suggestions, label_of
from foretype_tui.write.saving import DocumentController, document_for

_TYPING_AHEAD = 1.5  # seconds from the start, in which Tab waits for the model
_NO_MODEL = "No model is loaded. The palette can choose one."


class WriteScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS
    HELP = keys.HELP

    def __init__(self) -> None:
        super().__init__()
        app, self.live = self.app, self.app.live
        self.document, self._commit = document_for(app.file, app.live)
        self.editor = Editor(self.document)
        self.input = InputController(app.live, self.editor, self._commit)
        self.offers = Offers(app.live, self.input, self.update)
        self.suggestions = Suggestions(self.action_pick)
        self.figures = Figures(self.editor)
        self.controller = DocumentController(app, self.input, self.update)
        self._always_quiet = bool(app.inline or self._commit)  # at its start
        self.quiet = self._always_quiet or app.live.settings.quiet
        self._labels: object = None
        self._shown: object = None
        self._keys: dict[str, list[str]] = {}  # by binding id, as they are shown
        self._spoken: object = None
        self._forgotten = ""
        self._undo: Callable[[], object] | None = None  # of a change to the memory, by Ctrl+Z
        self._opened = asyncio.Event()  # the first model has come, or is taking its time
        self._fit()

    @classmethod
    def of(cls, app: ForetypeApp) -> Self:
        screen = app.get_screen_stack("write")[0]
        assert isinstance(screen, cls)
        return screen

    def compose_body(self) -> ComposeResult:
        figures = self.figures
        yield from (self.editor, figures.strip, self.suggestions, figures.meter, figures.table)

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        self._keys = {a.binding.id or "": shown.split() for shown, a in self.named_bindings()}
        self.set_interval(1, self.controller.keep_draft)
        self.app.model_changed.subscribe(self, lambda _: self.reanalyse(), immediate=True)
        self.app.status_changed.subscribe(self, lambda _: self.update())
        self.watch(self.editor, "scroll_y", self._follow_view, init=False)
        self.update()
        if self.app.line:
            self.editor.go_to_line(self.app.line)
            self.call_after_refresh(self.editor.scroll_cursor_visible, center=True)
        self.check_key_names(self.editor, self.app)
        self.call_after_refresh(self._load_first_model)  # its imports would hold up the first frame
        asyncio.get_running_loop().call_later(_TYPING_AHEAD, self._opened.set)
        self.app.call_later(self.controller.begin)

    @work
    async def _load_first_model(self) -> None:
        try:
            if self.live.specs and not self.live.predictor:
                await self.app.load_model(self.live.specs, **self.live.options)
        except Error as error:
            if self.controller.modified:
                self.app.say(error, "error")
                self.suggestions.explain(Text(_NO_MODEL, MUTED))
            else:
                self.app.failure = error
                self.app.exit(return_code=1)
        self._opened.set()

    async def on_screen_resume(self, event: ScreenResume) -> None:
        """At the start, Textual would style the screen again and draw a frame that it drops."""
        if not self.app.started.is_set():
            event.refresh_styles = False
            await self.app.started.wait()

    def on_unmount(self) -> None:
        self.controller.close()

    def on_resize(self) -> None:
        self._fit()
        self.call_after_refresh(self._follow_view)

    def on_text_area_changed(self) -> None:
        self.update()

    on_text_area_selection_changed = on_text_area_changed

    def _fit(self) -> None:
        """Textual's breakpoints apply only after a first layout, which then has to be redone."""
        (width, height), panel, settings = self.app.size, self.suggestions, self.live.settings
        panel.bare, panel.length = self.quiet, settings.suggestions
        panel.at_cursor = settings.list == "cursor"
        panel.visible = not panel.at_cursor  # until it has been placed
        sizes = {"-tiny": width < 70, "-short": height < 20 or self.app.inline}
        sizes["-wide"] = width >= 120 and not sizes["-short"]
        classes = {name: fits and not self.quiet for name, fits in sizes.items()}
        classes |= {"-quiet": self.quiet, "-cursor": panel.at_cursor}
        # Where no panels lie below the text, its last line needs room for the list under it.
        needs_room = panel.at_cursor and (self.quiet or sizes["-wide"]) and not sizes["-short"]
        self.editor.styles.padding = (0, 0, panel.length + 2 if needs_room else 0, 1)
        self.update_classes(classes, update=self.is_mounted, animate=False)

    def reanalyse(self) -> None:
        self.offers.reset()
        self._shown = None
        self.update()

    def update(self) -> None:
        """Brings the screen into step with the text and the model."""
        editor, offer = self.editor, self.offers.current
        self._label_editor()
        self.live.report_problems()
        self.figures.meter.typed = (self.input.keys, self.input.characters)
        state = (offer, editor.moment, editor.typed_from)
        if not self.live.predictor and (loading := self.live.loading):
            note = "\n\nType away: suggestions will follow." if loading.underway.is_set() else ""
            self.suggestions.explain(tints(self.app).waiting(loading.progress).append(note, MUTED))
        elif self.live.predictor and self._shown != state:
            self._shown = state
            self._list(offer)
            self._follow_view()
        if editor.ghost != (ghost := self.offers.ghost):
            editor.ghost = ghost
            editor.refresh()

    def _list(self, offer: Offer) -> None:
        if offer.awaited or (self.quiet and not offer.rows):
            self.suggestions.explain(Text())
        elif offer.outlook:
            # F1 to F5, unless the list is longer than they reach.
            which = -1 if self.live.settings.suggestions > keys.FUNCTION_KEYS else 0
            picks = [self._key(f"write.pick-{n}", which) for n in keys.RANKS]
            ending = "" if offer.doubted else f"P(</s>) {percent(offer.outlook.end_prob)}"
            labels = ("", "") if self.quiet else (self.offers.title, ending)
            self.suggestions.offer(self.offers.bars(picks), offer.highlighted, *labels)
        else:
            self.suggestions.explain(Text("Only prose is scored and learned.", MUTED))
        chosen = None if offer.awaited else self.offers.suggestion()
        said, self._spoken = self._spoken, chosen and (chosen.text, chosen.start, offer.choosing)
        if self.live.settings.speak and chosen and self._spoken != said:
            self._speak(chosen.text, self.live.warn_once)

    def _follow_view(self) -> None:
        """Marks the rows in view, and keeps a list at the cursor by the word that it completes."""
        editor, panel, offer = self.editor, self.suggestions, self.offers.current
        if self.live.predictor and editor.size:
            self.figures.show(offer, quiet=self.quiet)
        panel.visible = not panel.at_cursor or bool(panel.bars and not offer.hidden)
        if panel.at_cursor and panel.visible and offer.rows:
            x, y = editor.cursor_screen_offset
            room = Size(editor.region.right, self.size.height)
            panel.place_by(x - (editor.cursor - offer.rows[0].start), y, room)

    def _key(self, name: str, which: int = 0) -> str:
        return self._keys.get(name, [""])[which]

    @property
    def _shows_tip(self) -> bool:
        """Whether to say that it can learn from files: only while the memory is empty."""
        live, predictor = self.live, self.live.predictor
        busy = self.quiet or self.app.inline or self.controller.awaited or self.controller.note
        if busy or not (live.settings.learning_tip and live.storage.writes_user_data and predictor):
            return False
        return not (predictor.problem or predictor.personal.store.counts.total)

    def _label_editor(self) -> None:
        file, state = self.controller.file, self.live.learning_state
        title = [file.path.name if file else "untitled"]
        title[0] += " •" if self.controller.modified else ""
        if self._commit:
            columns = self._commit.subject_columns
            title.append(f"subject {columns}/{SUBJECT_COLUMNS}")
            title[-1] += ", too long" if columns > SUBJECT_COLUMNS else ""
        notes = [self.controller.note]
        if self.live.loading and self.suggestions.at_cursor:  # no panel shows the progress
            notes = [self.live.loading.progress.message]
        if self.quiet:  # there is no header or footer
            title.append("" if state == "learning" else state)
            leaves = self._key("write.quiet") or self._key("app.palette")
            notes += [word_count(self.document.prose), f"{leaves} full view"]
        elif not notes[0] and self._shows_tip:
            notes = ["“foretype learn FOLDER” teaches it your words", "esc hides this"]
        shown = [visible(" · ".join(filter(None, parts))) for parts in (title, notes)]
        if shown != self._labels:
            self._labels = shown
            self.editor.border_title, self.editor.border_subtitle = map(Content, shown)

    async def take(self, event: Key | Paste) -> None:
        self.set_focus(self.editor)
        self.figures.last_key = time.monotonic()
        self.offers.keep_what_is_drawn()
        undo, self._undo = self._undo, None
        if undo and isinstance(event, Key) and event.key == "ctrl+z":
            undo()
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
        after_word = editor.text[: editor.cursor][-1:].strip()
        editor.paste(f" {text}" if after_word else text)

    def commands(self) -> Iterator[SystemCommand]:
        yield from super().commands()
        for each in Binding.make_bindings(self.BINDINGS):
            if each.id and each.id not in self._keys:  # the settings gave its key away
                yield SystemCommand(each.tooltip, "", partial(self.run_action, each.action))
        for name, value, title in keys.SWITCHES:
            if getattr(self.live.settings, name) != value:
                yield SystemCommand(title, f"The setting {name}", partial(self._set, name, value))
        yield SystemCommand("Set the number of suggestions", "From 1 to 9", self._ask_length)
        if self.live.storage.saves_files:
            yield SystemCommand("Save under another name", "", self.controller.save_as)
        if self.controller.awaited:
            yield SystemCommand("Abort", "Leave with status 1", partial(self.action_leave, True))
        if self._forgotten:
            yield SystemCommand("Offer the last forgotten word again", "", self._allow_forgotten)
        yield SystemCommand("Insert a tab character", "", lambda: self.input.type("\t"))

    def _set(self, name: str, value: Any) -> None:
        """Changes a setting of the view, and lays the screen out again."""
        if not (name == "quiet" and self._always_quiet):
            self.live.change_setting(name, value)
        self.suggestions.set_styles(width=None, height=None, offset=None)  # of a list at the cursor
        self._spoken = None
        self._fit()
        self.reanalyse()
        self.refresh(layout=True)
        self.call_after_refresh(self._follow_view)
        self.call_after_refresh(self.editor.scroll_cursor_visible)

    async def _ask_length(self) -> None:
        hint, now = f"Give a number from 1 to {MOST_SUGGESTIONS}.", self.live.settings.suggestions

        def accept(text: str) -> None:
            require(length := read_whole(text, 1, MOST_SUGGESTIONS), hint)
            self._set("suggestions", length)

        await self.ask("Suggestions", hint, now, accept)

    async def action_accept(self) -> None:
        await self._opened.wait()
        editor, index = self.editor, self.offers.current.highlighted
        if index is not None and self.offers.suggestion():
            self.action_pick(index + 1)
        elif editor.selection.is_empty and in_indent(editor.text, editor.cursor):
            self.input.indent()

    def action_pick(self, rank: int) -> None:
        offer, suggestion = self.offers.current, self.offers.suggestion(rank - 1)
        if suggestion and not offer.doubted:
            self.input.accept(suggestion)
        elif suggestion and offer.doubted and rank < len(offer.rows):
            self.input.correct(suggestion, offer.doubted[1])
        elif suggestion and offer.doubted:
            self._add_word(self.editor.text[slice(*offer.doubted)])
        self.update()

    def _add_word(self, word: str) -> None:
        note = f"“{word}” is one of your words. Ctrl+Z takes it out."
        if self._change_memory(word, note, self.live.add_word) and self.live.predictor:
            steps = self.live.forget, self.live.predictor.allow  # erased, but not banned
            self._undo = partial(self._change_memory, word, f"“{word}” is taken out.", *steps)
            self.offers.dismiss()  # or else Tab would correct the word that was just added

    def action_accept_word(self) -> None:
        """Only straight after typing, so that moving through the text never changes it."""
        editor, offers = self.editor, self.offers
        wanted = editor.just_edited and editor.cursor_at_end_of_line and offers.ghost
        if wanted and (suggestion := offers.suggestion()) and offers.completion(suggestion):
            self.input.accept(suggestion, one_word=True)
        else:
            editor.action_cursor_right()

    def action_next(self, step: int = 1) -> None:
        if self.offers.move_highlight(step):
            self.editor.begin_revising()
            self.input.keys += 1
            self.update()

    def action_previous(self) -> None:
        if self.offers.suggestion() or not self.input.shift_item(outwards=True):
            self.action_next(-1)

    def action_arrow(self, step: int) -> None:
        """Moves through a list that the user has entered, and otherwise through the text."""
        if self.offers.is_open:
            self.action_next(step)
        elif step > 0:
            self.editor.action_cursor_down()
        else:
            self.editor.action_cursor_up()

    def action_spelling(self) -> None:
        if self.live.predictor and not self.offers.doubt_next():
            self.app.say("No word looks misspelled.")
        self.update()

    def action_read(self) -> None:
        """Speaks the selection, or else the sentence at the cursor."""
        self.update()  # or else a suggestion that is still to be spoken would cut in
        text, prose = self.editor.selected_text, self.document.prose
        found = self.live.predictor and Passage.around(prose, self.editor.cursor, self.live.model)
        self._speak(text or (found.text[slice(*found.span)] if found else ""), self.app.say)

    @work(group="voice", exclusive=True)
    async def _speak(self, text: str, on_problem: Callable[[str], None]) -> None:
        from foretype_tui.speech import speak

        try:
            await speak(text, self.live.options.get("language", "").split(",")[0])
        except Error as error:
            on_problem(str(error))

    async def action_prompt(self, name: str) -> None:
        from foretype_tui.write import finding

        await self.app.push_screen(getattr(finding, name)(self.editor))

    def action_quiet(self) -> None:
        self.quiet = not self.quiet
        self._set("quiet", self.quiet)

    def action_sample(self) -> None:
        if self.offers.current.outlook:
            try:
                self.input.sample()
            except Error as error:
                self.app.say(error)

    def action_plain(self) -> None:
        if self.live.predictor:
            self.live.plain = not self.live.plain
            self.app.status_changed.publish(None)
            self.reanalyse()

    def action_pause(self) -> None:
        if self.live.storage.writes_user_data:
            self.live.paused = not self.live.paused
            self.app.status_changed.publish(None)
        else:
            self.app.say(f"Nothing is learned in a {self.live.storage.label} run.")

    async def action_forget(self) -> None:
        suggestion = self.offers.suggestion() or self.offers.suggestion(0)
        if suggestion is None or self.offers.current.doubted:
            return
        if self.live.plain:
            self.app.say("The plain model forgets nothing. Switch back to forget a word.")
            return
        word = suggestion.text.strip()

        def forget() -> None:
            lasting = "" if self.live.storage.writes_user_data else " for this run"
            note = f"“{word}” is forgotten{lasting}. Ctrl+Z brings it back."
            if self._change_memory(word, note, self.live.forget):
                self._forgotten, self._undo = word, self._allow_forgotten

        message = f"Erase “{label_of(suggestion)}” from the memory, and stop offering it?"
        # No letter confirms: after a stray key, the question meets text meant for the editor.
        choices = Choice("", "Forget it", forget), Choice("escape", "Keep it")
        await self.app.push_screen(ChoiceDialog("Forget", message, *choices))

    def _allow_forgotten(self) -> None:
        word, predictor = self._forgotten, self.live.predictor
        if predictor and self._change_memory(word, f"“{word}” is offered again.", predictor.allow):
            self._forgotten = ""

    def _change_memory(self, word: str, done: str, *steps: Callable[[str], object]) -> bool:
        """Whether it worked. Either way, the user is told."""
        try:
            for step in steps:
                step(word)
        except Error as error:
            self.app.say(error, "error")
            return False
        self.app.say(done)
        self.reanalyse()
        return True

    def action_new_line(self) -> None:
        self.input.type("\n")

    async def action_enter(self) -> None:
        if self.offers.is_open and self.offers.suggestion():
            await self.action_accept()
        elif self.controller.prints:
            await self.controller.save()
        else:
            self.input.new_line()

    async def action_save(self) -> None:
        await self.controller.save()

    async def action_copy(self) -> None:
        if self.editor.selected_text:
            self.app.copy(self.editor.selected_text)
        elif self.controller.awaited:
            await self.action_leave(abort=True)
        else:
            self.app.action_help_quit()

    async def action_escape(self) -> None:
        if self.offers.is_open:
            self.offers.dismiss()
        elif self.controller.prints:
            await self.action_leave(abort=True)
        else:
            if self._shows_tip and self.editor.selection.is_empty:
                self.live.change_setting("learning_tip", False)
            self.editor.move_cursor(self.editor.cursor_location)
            self.offers.dismiss()
            self.app.clear_notifications()

    async def action_leave(self, abort: bool = False) -> None:
        await self.controller.quit(abort=abort)
