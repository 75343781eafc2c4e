"""The Write screen's editor and panels, kept in step with the text and the model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Self

from textual.app import ComposeResult
from textual.content import Content
from textual.events import ScreenResume

from foretype.document.accepting import Spacing, completion, replaced_end
from foretype.errors import Error
from foretype.results import Outlook, Suggestion
from foretype_tui.app import ForetypeApp
from foretype_tui.display import visible
from foretype_tui.live import Loading, offer_staged_words
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.widgets.tints import tints
from foretype_tui.widgets.token_strip import TokenStrip
from foretype_tui.write import labels
from foretype_tui.write.analysis import SUGGESTIONS, Analysis
from foretype_tui.write.controller import DocumentController
from foretype_tui.write.editor import Editor
from foretype_tui.write.figures import Figures
from foretype_tui.write.hooks import Hooks
from foretype_tui.write.importing import Importer
from foretype_tui.write.input import InputController
from foretype_tui.write.opening import document_for
from foretype_tui.write.panels import Meter, Suggestions, TokenTable, label_of
from foretype_tui.write.rows import StyledSpan


class WriteView(BaseScreen):
    def __init__(self) -> None:
        super().__init__()
        app = self.app
        self.quiet = app.live.settings.quiet
        self._fit()
        self.document, self._commit = document_for(app.file, app.live)
        self.editor = Editor(self.document, self._spans)
        self.input = InputController(app.live, self.editor, self._commit)
        self.importer = Importer(app, self.update)
        hooks = Hooks(app.push_screen, app.say, app.exit, self.update, self.update)
        self.controller = DocumentController(
            app.live, self.input, hooks, app.file, inline=app.inline
        )
        self.suggestions = Suggestions(classes="panel")
        self.suggestions.in_a_row = self.quiet
        self.meter = Meter(classes="panel")
        self.strip = TokenStrip()
        self.table = TokenTable(classes="panel")
        self._analysis: Analysis | None = None
        self.figures = Figures(self.editor, self.strip, self.meter, self.table)
        self._labels: object = None
        self._shown: object = None
        self._keys: dict[str, str] = {}

    @classmethod
    def of(cls, app: ForetypeApp) -> Self:
        screen = app.get_screen_stack("write")[0]
        assert isinstance(screen, cls)
        return screen

    def compose_body(self) -> ComposeResult:
        yield from (self.editor, self.strip, self.suggestions, self.meter, self.table)

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        self._keys = {
            active.binding.id or "": shown.split()[0] for shown, active in self.named_bindings()
        }
        self.editor.hint = "" if self.app.inline else labels.hint(self._keys)
        self.set_interval(1, self.controller.keep_draft)
        self.app.model_changed.subscribe(self, lambda _: self.reanalyse(), immediate=True)
        self.app.status_changed.subscribe(self, lambda _: self.update())
        self.watch(self.editor, "scroll_y", self._score_view, init=False)
        self.update()
        if self.app.line:
            self.editor.go_to_line(self.app.line)
            self.call_after_refresh(self.editor.scroll_cursor_visible, center=True)
        if self._commit:
            offer_staged_words(self.document)
        self.check_key_names(self.editor, self.app)
        self.app.call_later(self._begin)

    async def _begin(self) -> None:
        app = self.app
        if app.live.loading:
            app.run_worker(self._load_first_model(app.live.loading))
        if (file := app.file) and file.guessed:
            app.say(file.guessed, "warning")
        elif file and file.opened and file.opened.damaged and not self.controller.git:
            app.say(file.opened.damaged, "warning")
        await self.controller.drafts.offer()

    async def _load_first_model(self, loading: Loading) -> None:
        try:
            await self.app.finish_loading(loading)
        except Error as error:
            if self.controller.modified:
                self.app.say(error, "error")
            else:
                self.app.failure = error
                self.app.exit(return_code=1)

    async def action_leave(self) -> None:
        await self.controller.quit()

    async def on_screen_resume(self, event: ScreenResume) -> None:
        """At the start, Textual would style the screen again and draw a frame that it drops."""
        if not self.app.started.is_set():
            event.refresh_styles = False
            await self.app.started.wait()

    def on_unmount(self) -> None:
        self.controller.close()

    @property
    def analysis(self) -> Analysis | None:
        """Always of the present text, also in the middle of a burst of keys."""
        if not self.app.live.predictor:
            return None
        if self._analysis is None:
            self.document.use(self.app.live.scorer)
            self._analysis = Analysis(self.document)
        analysis, editor = self._analysis, self.editor
        if analysis.moment != editor.moment:
            analysis.moment = editor.moment
            on_refined = partial(self._post_refined, analysis, editor.moment)
            analysis.read(editor.cursor, self.input.rest, on_refined, typing=editor.just_edited)
        return analysis

    def _post_refined(self, analysis: Analysis, moment: tuple[int, int], outlook: Outlook) -> None:
        """Called from the model's thread."""
        self.call_later(self._refine, analysis, moment, outlook)

    def _refine(self, analysis: Analysis, moment: tuple[int, int], outlook: Outlook) -> None:
        if moment == self.editor.moment:
            analysis.await_drawing()
            analysis.refine(outlook)
            self.update()
            self.call_after_refresh(analysis.note_drawn, moment)

    def suggestion(self, index: int | None = None) -> Suggestion | None:
        """The highlighted one, unless `index` is given."""
        if (analysis := self.analysis) is None or analysis.outlook is None:
            return None
        index = analysis.highlighted if index is None else index
        if index is None or not self.editor.selection.is_empty:
            return None
        return next(iter(analysis.outlook.suggestions[index:]), None)

    def reanalyse(self) -> None:
        self._analysis = None
        self.update()

    def on_text_area_changed(self) -> None:
        self.update()

    def on_text_area_selection_changed(self) -> None:
        self.update()

    def _fit(self) -> None:
        """Textual's breakpoints apply only after a first layout, which then has to be redone."""
        width, height = self.app.size
        short = height < 20 or self.app.inline
        sizes = {"-tiny": width < 70, "-wide": width >= 120 and not short, "-short": short}
        classes = {name: fits and not self.quiet for name, fits in sizes.items()}
        self.update_classes(classes | {"-quiet": self.quiet}, update=self.is_mounted, animate=False)

    def show_quietly(self, quiet: bool) -> None:
        self.quiet = self.suggestions.in_a_row = quiet
        self._fit()
        self.update()
        self.call_after_refresh(self._score_view)
        self.call_after_refresh(self.editor.scroll_cursor_visible)

    @property
    def shows_tip(self) -> bool:
        busy = self.quiet or self.app.inline or self.controller.awaited or self.controller.note
        return not busy and self.importer.has_tip

    def _label_editor(self) -> None:
        file, state = self.controller.file, self.app.live.learning_state
        title = [(file.path.name if file else "untitled") + " •" * self.controller.modified]
        title += [labels.subject(self._commit)] if self._commit else []
        note = self.importer.progress or self.controller.note
        if self.quiet:  # there is no header or footer
            title += [state] * (state != "learning")
            key = self._keys.get("write.quiet") or self._keys.get("app.palette", "")
            note += " · " * bool(note) + f"{key} full view"
        elif not note and self.shows_tip:
            note = labels.learning_tip(self._keys)
        if (shown := (" · ".join(title), note)) != self._labels:
            self._labels, editor = shown, self.editor
            editor.border_title, editor.border_subtitle = map(Content, map(visible, shown))

    def on_resize(self) -> None:
        self._fit()
        self.call_after_refresh(self._score_view)

    def update(self) -> None:
        editor, analysis = self.editor, self.analysis
        self._label_editor()
        self.app.live.report_problems()
        self.meter.count(self.input.keys, self.input.characters)
        if analysis is None:
            if loading := self.app.live.loading:
                self.suggestions.explain(loading.progress.message, loading.progress.fraction)
            else:
                self.suggestions.explain("No model is loaded. The palette can choose one.")
        elif self._shown != (shown := (analysis, *analysis.state, editor.typed_from)):
            self._shown = shown
            self._offer(analysis)
            self._score_view()
        if editor.ghost != (ghost := self._ghost()):
            editor.ghost = ghost
            editor.refresh()

    def _offer(self, analysis: Analysis) -> None:
        if (outlook := analysis.outlook) is None:
            self.suggestions.explain("Only prose is scored and learned.")
            return
        text, cursor = self.editor.text, self.editor.cursor
        title = labels.context(outlook, text, self.app.live.model.order)
        chosen = self.suggestion() or self.suggestion(0)
        if chosen and (end := replaced_end(text, cursor, chosen, self.editor.typed_from)) > cursor:
            title = f"in place of “{text[chosen.start : end]}”"
        respells = [self.completion(each) is None for each in outlook.suggestions]
        keys = [self._keys.get(f"write.pick-{n + 1}", "") for n in range(SUGGESTIONS)]
        self.suggestions.offer(outlook, title, analysis.highlighted, keys, respells)

    def _ghost(self) -> str:
        """Inside a line only while revising, so that the text holds still as the cursor moves."""
        editor, suggestion = self.editor, self.suggestion()
        if not (suggestion and (editor.cursor_at_end_of_line or editor.just_edited)):
            return ""
        edit = self.document.accept(editor.cursor, suggestion, editor.typed_from)
        if edit.end > editor.cursor:  # the list's title says what would be replaced
            return ""
        rest = self.completion(suggestion)
        ghost = f" → {label_of(suggestion)}" if rest is None else rest
        gap = " " * (edit.spacing is Spacing.ADDED and not editor.cursor_at_end_of_line)
        return "\n".join(map(visible, ghost.split("\n"))) + gap

    def completion(self, suggestion: Suggestion) -> str | None:
        return completion(self.editor.text, self.editor.cursor, suggestion)

    def _spans(self, start: int, end: int) -> Iterator[StyledSpan]:
        if self._analysis and not self.quiet:
            yield from self._analysis.spans(start, end, tints(self.app))

    def _score_view(self) -> None:
        if self.analysis and not self.quiet:
            self.figures.show()
        else:
            self.figures.stop()
