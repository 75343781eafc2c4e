"""The Generate screen's panels, kept in step with the options and the model."""

from __future__ import annotations

import random
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from foretype import Sentence
from foretype.errors import Error
from foretype.results import Report
from foretype_tui.display import order_name
from foretype_tui.generate.batches import ORDERS, Batch, BatchSampler
from foretype_tui.generate.bindings import VIEWS
from foretype_tui.generate.options import DEFAULTS, OPTIONS, Values
from foretype_tui.generate.panels import CommandPanel, OptionsPanel, figures
from foretype_tui.generate.sentences import SentenceList
from foretype_tui.generate.stepping import Stepping, StepView
from foretype_tui.jobs import LatestJob
from foretype_tui.widgets.bars import TokenStrip
from foretype_tui.widgets.screen import LetteredScreen


class GenerateView(LetteredScreen):
    CSS_PATH = "generate.tcss"

    def __init__(self) -> None:
        super().__init__()
        self.view = VIEWS[0]
        self.chosen: Values = {}  # what the user has set
        self._random = random.Random(self.app.SEED)
        self.roll_seed()
        self.row = self.column = self.token = 0
        self.stepping: Stepping | None = None
        self._sampler: BatchSampler | None = None
        self._sampled: dict[str, Values] = {}  # what each view last showed
        self._awaited: object = None
        self.jobs = LatestJob(self.run_worker, self.update)
        self.single = SentenceList(partial(self.select, 0), perplexities=True)
        self.orders = [
            SentenceList(partial(self.select, column), perplexities=False)
            for column in range(len(ORDERS))
        ]
        self.steps = StepView(self.take_choice)
        self.strip = TokenStrip(classes="panel")
        self.options = OptionsPanel(lambda index: self.click_option(list(OPTIONS)[index]))
        self.command = CommandPanel()

    def compose_body(self) -> ComposeResult:
        with Container(id="body"):
            with Vertical(id="results"):
                yield self.single
                yield Container(*self.orders, id="orders")
                yield from (self.steps, self.strip)
            yield self.options
        yield self.command

    def on_mount(self) -> None:
        self.app.model_changed.subscribe(self, lambda _: self.sample() if self.is_current else None)

    def on_screen_resume(self) -> None:
        self.sample()

    def click_option(self, name: str) -> None:
        self.app.call_later(self.app.run_action, f"option('{name}')", self)

    def roll_seed(self) -> None:
        self._seed = self._random.randrange(10_000)

    @property
    def values(self) -> Values:
        """Every option, as it is in force in this view."""
        started = self.single.shown.started if self.view == "batch" else {}
        return {**DEFAULTS, **started, **self.chosen}

    @property
    def request(self) -> Values:
        fixed = self.chosen.get("seed")
        return {"prompt": "", **self.chosen, "seed": self._seed if fixed is None else fixed}

    @property
    def lists(self) -> list[SentenceList]:
        return self.orders if self.view == "orders" else [self.single]

    @property
    def current(self) -> SentenceList:
        return self.orders[self.column] if self.view == "orders" else self.single

    @property
    def sentence(self) -> Sentence | None:
        if self.view == "step":
            return self.stepping.sentence if self.stepping and self.stepping.walk.text else None
        return next(iter(self.current.shown.sentences[self.row :]), None)

    def sample(self, *, again: bool = False) -> None:
        """Brings the view up to date. Unless `again`, results that still hold are kept."""
        app, view, request = self.app, self.view, self.request
        if self._sampler is None or self._sampler.model is not app.live.model:
            cache = app.live.storage.caches_models
            self._sampler = BatchSampler(
                app.live.model, app.live.specs, app.live.options, cache=cache
            )
            self._sampled, self.stepping = {}, None
        asked = (self._sampler, view, request)
        if self.jobs.progress and asked == self._awaited:
            return
        self._awaited = asked
        self.jobs.cancel()
        if again or self._sampled.get(view) != request:
            if view == "step":
                self._start_walk(request, again)
            else:
                work = partial(_batches, self._sampler, view, request)
                self.jobs.start(work, partial(self._show, request), app.say)
        self.update()

    def _start_walk(self, request: Values, afresh: bool) -> None:
        afresh |= self._sampled.get("step", {}).get("prompt") != request["prompt"]
        try:
            self.stepping = Stepping(
                self.app.live.model, request, None if afresh else self.stepping
            )
        except Error as error:
            self.app.say(error, "warning")
        else:
            self._sampled["step"] = request

    def _show(self, request: Values, batches: list[Batch]) -> None:
        self._sampled[self.view] = request
        for pane, batch in zip(self.lists, batches, strict=True):
            pane.show(batch)
        self.row = self.token = 0
        self.update()

    def select(self, column: int, row: int) -> None:
        if self.view == "orders":
            self.column = column % len(ORDERS)
        self.row, self.token = max(min(row, len(self.current.shown.sentences) - 1), 0), 0
        self.update()

    def step(self, token: str | None = None) -> None:
        if self.stepping:
            try:
                self.stepping.step(token)
            finally:
                self.update()

    def take_choice(self, index: int) -> None:
        if self.stepping and self.stepping.choices:
            self.try_step(self.stepping.choices[index].token)

    def try_step(self, token: str | None = None) -> None:
        try:
            self.step(token)
        except Error as error:
            self.app.say(error, "warning")

    def update(self) -> None:
        for view in VIEWS:
            self.set_class(view == self.view, f"-{view}")
        for pane in self.lists:
            pane.selected = self.row if pane is self.current else None
            pane.progress = self.jobs.progress
            pane.set_class(pane is self.current, "-chosen")
            pane.refresh()
        if self.stepping and self.view == "step":
            self.steps.show(self.stepping, self.key_for("generate.draw"))
        self._title_results()
        sentence = self.sentence
        tokens = sentence.score.tokens if sentence else []
        self.strip.show(tokens, None if self.view == "step" else self.token)
        self.strip.border_title = figures(sentence) if sentence else ""
        self._show_options()
        self.command.command = self.current.shown.command
        self.command.copy_key = self.key_for("generate.copy-command")
        self.command.refresh(layout=True)

    def _title_results(self) -> None:
        seed = "sampling…" if self.jobs.progress else f"seed {self.request['seed']}"
        seed += " (fixed)" * (self.values["seed"] is not None)
        self.single.border_title = self.steps.so_far.border_title = seed
        self.single.border_subtitle = "❝ recited · perplexity"
        for order, pane in zip(ORDERS, self.orders, strict=True):
            pane.border_title = f"{order_name(order)} · {seed}" if order == 1 else order_name(order)

    def _show_options(self) -> None:
        options, key = self.options, self.key_for
        options.values, options.stepping = self.values, self.view == "step"
        options.keys = {name: key(option.identifier) for name, option in OPTIONS.items()}
        tabs = [
            Content.assemble(
                (key(f"generate.{view}"), "bold $text-accent"),
                " ",
                (view, "bold underline $foreground" if view == self.view else ""),
            )
            for view in VIEWS
        ]
        options.border_title = Content("  ").join(tabs)
        turn = f"{key('generate.turn-down')} {key('generate.turn-up')}"
        options.border_subtitle = Content(f"{key('generate.next-knob')} next · {turn} turn")
        options.refresh()


def _batches(sampler: BatchSampler, view: str, request: Values, report: Report) -> list[Batch]:
    return sampler.side_by_side(request, report) if view == "orders" else [sampler.batch(request)]
