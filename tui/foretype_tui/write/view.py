"""The Write screen's editor and panels, kept in step with the text and the model."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Self

from textual.app import ComposeResult
from textual.content import Content
from textual.events import ScreenResume

from foretype.personal.document.accepting import completion, replaced_end
from foretype.results import Suggestion
from foretype_tui.base import BaseApp
from foretype_tui.display import visible
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.widgets.tints import MUTED, tints
from foretype_tui.widgets.token_strip import TokenStrip
from foretype_tui.write.analysis import SUGGESTIONS, Analysis
from foretype_tui.write.controller import DocumentController, Hooks
from foretype_tui.write.editor import Editor
from foretype_tui.write.input import InputController
from foretype_tui.write.opening import document_for
from foretype_tui.write.panels import Meter, Suggestions, TokenTable
from foretype_tui.write.rows import Span

_RECENT_TOKENS = 60
_QUIET = 0.25  # seconds after a key in which nothing else is scored
_SLICE = 0.004  # seconds of idle scoring at a time


class WriteView(BaseScreen):
    def __init__(self) -> None:
        super().__init__()
        app = self.app
        self._fit()
        self.document = document_for(app.file, app.live)
        self.editor = Editor(self.document, self._spans)
        self.input = InputController(app.live, self.editor)
        hooks = Hooks(app.push_screen, app.say, app.exit, self.update, app.report_memory_problem)
        self.controller = DocumentController(
            app.live, self.input, hooks, app.file, inline=app.inline
        )
        self.suggestions = Suggestions(classes="panel")
        self.meter = Meter(classes="panel")
        self.strip = TokenStrip()
        self.table = TokenTable(classes="panel")
        self._analysis: Analysis | None = None
        self.last_key = 0.0
        self._labels: object = None
        self._shown: object = None
        self._pick_keys: list[str] = []

    @classmethod
    def of(cls, app: BaseApp) -> Self:
        screen = app.get_screen_stack("write")[0]
        assert isinstance(screen, cls)
        return screen

    def compose_body(self) -> ComposeResult:
        yield from (self.editor, self.strip, self.suggestions, self.meter, self.table)

    def on_mount(self) -> None:
        self.set_focus(self.editor)
        keys = {
            active.binding.id or "": shown.split()[0] for shown, active in self.named_bindings()
        }
        self._pick_keys = [keys.get(f"write.pick-{n + 1}", "") for n in range(SUGGESTIONS)]
        self.editor.hint = "" if self.app.inline else _hint(keys)
        self._idle_scoring = self.set_interval(_SLICE / 2, self._score_a_slice, pause=True)
        self.set_interval(1, self.controller.keep_draft)
        self.app.model_changed.subscribe(self, lambda _: self.reanalyse(), immediate=True)
        self.app.status_changed.subscribe(self, lambda _: self.update())
        self.watch(self.editor, "scroll_y", self._score_view, init=False)
        self.update()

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
            analysis.read(editor.cursor, typing=editor.just_edited)
        return analysis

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
        self.update_classes(
            {"-tiny": width < 70, "-wide": width >= 120 and not short, "-short": short},
            update=self.is_mounted,
            animate=False,
        )

    def on_resize(self) -> None:
        self._fit()
        self.call_after_refresh(self._score_view)

    def update(self) -> None:
        editor, file, analysis = self.editor, self.controller.file, self.analysis
        title = (file.path.name if file else "untitled") + " •" * self.controller.modified
        if (labels := (title, self.controller.note)) != self._labels:
            self._labels = labels
            editor.border_title, editor.border_subtitle = map(Content, map(visible, labels))
        self.meter.count(self.input.keys, self.input.characters)
        if analysis is None:
            if loading := self.app.live.loading:
                self.suggestions.explain(loading.progress.message, loading.progress.fraction)
            else:
                self.suggestions.explain("No model is loaded. The palette can choose one.")
        elif self._shown != (
            shown := (analysis, analysis.moment, analysis.highlighted, self.editor.typed_from)
        ):
            self._shown = shown
            self._offer(analysis)
            self._score_view()
            self._idle_scoring.resume()
        editor.ghost = self._ghost()

    def _offer(self, analysis: Analysis) -> None:
        if (outlook := analysis.outlook) is None:
            self.suggestions.explain("Only prose is scored and learned.")
            return
        text, cursor, tokens = self.editor.text, self.editor.cursor, outlook.context
        context = text[tokens[0].start : tokens[-1].end] if tokens else ""
        if self.app.live.model.order == 1:
            context = "anything"
        title = f"after “{context}”" if context else "at a sentence's start"
        chosen = self.suggestion() or self.suggestion(0)
        if chosen and (end := replaced_end(text, cursor, chosen, self.editor.typed_from)) > cursor:
            title = f"in place of “{text[chosen.start : end]}”"
        respells = [self.completion(each) is None for each in outlook.suggestions]
        self.suggestions.offer(outlook, title, analysis.highlighted, self._pick_keys, respells)

    def _ghost(self) -> str:
        editor, suggestion = self.editor, self.suggestion()
        if not (suggestion and editor.cursor_at_end_of_line):
            return ""
        rest = self.completion(suggestion)
        return visible(f" → {suggestion.text.strip()}" if rest is None else rest)

    def completion(self, suggestion: Suggestion) -> str | None:
        return completion(self.editor.text, self.editor.cursor, suggestion)

    def _spans(self, start: int, end: int) -> Iterator[Span]:
        yield from ((*span, MUTED) for span in self.document.non_prose(start, end))
        if self._analysis:
            yield from self._analysis.spans(start, end, tints(self.app))

    def _view(self) -> range:
        rows = self.editor.rows()
        return range(rows[0].start, rows[-1].start + len(rows[-1].text))

    def _score_view(self) -> None:
        if (analysis := self.analysis) and self.editor.size:
            view = self._view()
            analysis.scores.cover(view.start, view.stop)
            self._show_scores(analysis)
            self.editor.refresh()

    def _show_scores(self, analysis: Analysis) -> None:
        scores = analysis.scores
        tokens = scores.before(self.editor.cursor, _RECENT_TOKENS)
        self.strip.show(tokens)
        self.table.show(tokens)
        self.meter.show(tokens, scores.perplexity, round(scores.fraction_scored, 2))

    def _score_a_slice(self) -> None:
        started = time.monotonic()
        if started - self.last_key < _QUIET or not (analysis := self.analysis):
            return
        view = self._view()
        while (scored := analysis.scores.advance()) is not None:
            if scored.start < view.stop and view.start < scored.stop:
                self.editor.refresh()
            if time.monotonic() - started > _SLICE:
                break
        else:
            self._idle_scoring.pause()
        if scored is None or round(analysis.scores.fraction_scored, 2) > self.meter.fraction_scored:
            self._show_scores(analysis)


def _hint(keys: dict[str, str]) -> str:
    uses = {
        "write.accept": "takes the grey suggestion",
        "write.next": "moves to another",
        "write.sample": "samples the rest of the sentence",
        "app.model": "chooses a model",
        "app.palette": "lists every command",
    }
    lines = [f"  {keys[name]:4} {use}" for name, use in uses.items() if name in keys]
    return "\n".join(["Start typing.", *lines])
