"""The Generate screen: its keys, and its panels kept in step with the options and the model."""

from __future__ import annotations

import os
import random
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content

from foretype import Sentence
from foretype.errors import Error, require
from foretype.results import Report
from foretype.support.files import write_atomically
from foretype_tui.answers import read_path
from foretype_tui.display import number, order_name, set_apart, visible
from foretype_tui.generate.batches import ORDERS, Batch, BatchSampler, SentenceList
from foretype_tui.generate.options import DEFAULTS, OPTIONS, CommandPanel, OptionsPanel, Values
from foretype_tui.generate.stepping import Stepping, StepView
from foretype_tui.jobs import LatestJob
from foretype_tui.widgets.bars import TokenStrip
from foretype_tui.widgets.screen import LetteredScreen, bind
from foretype_tui.write.screen import WriteScreen

VIEWS = ("batch", "orders", "step")
_WHEN_STEPPING = ("draw", "take", "back", "word")
_UNLESS_STEPPING = ("sample", "across", "copy_command")

_BINDINGS: list[BindingType] = [
    bind("generate.sample", "enter,space,ctrl+g", "sample", "Sample a new batch", "Sample"),
    bind("generate.draw", "enter,space,ctrl+g", "draw", "Draw the next token", "Draw"),
    bind("generate.take", "right", "take", "Take the highlighted token", "Take"),
    bind("generate.back", "left,backspace", "back", "Back up a token", "Back"),
    bind("generate.word", "slash", "word", "Type the next token yourself"),
    bind("generate.turn-up", "plus,equals_sign", "turn(1)", "Turn the underlined option up"),
    bind("generate.turn-down", "minus", "turn(-1)", "Turn the underlined option down"),
    bind("generate.next-knob", "tab", "underline(1)", "Underline the next option"),
    bind("generate.previous-knob", "shift+tab", "underline(-1)", "Underline the previous option"),
    bind("generate.write", "w", "send", "Send the sentence to Write", "Write"),
    bind("generate.copy", "c", "copy", "Copy the sentence", "Copy"),
    bind("generate.save", "s,ctrl+s", "save", "Save the sentences to a file", "Save"),
    bind("generate.explain", "e", "explain", "Explain the sentence", "Explain"),
    bind("generate.copy-command", "y", "copy_command", "Copy the command that repeats the batch"),
    bind("generate.batch", "1", "view('batch')", "Show one batch"),
    bind("generate.orders", "2", "view('orders')", "Show orders 1 to 4 side by side"),
    bind("generate.step", "3", "view('step')", "Step a token at a time"),
    bind("generate.down", "down", "move(1)", "Select the next one"),
    bind("generate.up", "up", "move(-1)", "Select the one before"),
    bind("generate.right", "right", "across(1)", "Show later tokens, or the next order"),
    bind("generate.left", "left", "across(-1)", "Show earlier tokens, or the order before"),
    *(
        bind(each.identifier, each.key, f"option('{name}')", f"Set {each.label}: {each.about}")
        for name, each in OPTIONS.items()
    ),
    bind("generate.reset", "0", "reset", "Put every option back"),
]

_HELP = """\
Each sentence is drawn a token at a time, from <s> to </s>. The figure beside it is its \
perplexity, and ❝ marks one that mostly recites the training text.

An option's letter sets it. Changing an option keeps the seed, so that you see what it did."""


class GenerateScreen(LetteredScreen):
    BINDINGS: ClassVar[list[BindingType]] = _BINDINGS
    HELP = _HELP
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
        self.options = OptionsPanel(self.click_option)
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

    def click_option(self, index: int) -> None:
        self.call_later(self.action_option, [*OPTIONS][index])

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
        self.strip.border_title = _figures(sentence) if sentence else ""
        self._show_options()
        self.command.command = self.current.shown.command
        self.command.copy_key = self.key_for("generate.copy-command")
        self.command.refresh(layout=True)

    def _title_results(self) -> None:
        seed = "sampling…" if self.jobs.progress else f"seed {self.request['seed']}"
        if self.values["seed"] is not None:
            seed += " (fixed)"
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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in (_UNLESS_STEPPING if self.view == "step" else _WHEN_STEPPING)

    def take_paste(self, text: str) -> None:
        self._set("prompt", visible(" ".join(text.splitlines())))

    def action_view(self, view: str) -> None:
        self.view, self.row, self.token = view, 0, 0
        self.refresh_bindings()
        self.sample()

    def action_sample(self) -> None:
        self.roll_seed()
        self.sample(again=True)

    async def action_option(self, name: str) -> None:
        option, value = OPTIONS[name], self.values[name]
        if option.read is None:
            self._set(name, not value)
            return
        title, typed = option.label.capitalize(), option.typed(value)
        await self.ask(title, option.about, typed, lambda text: self._set(name, option.parse(text)))

    def action_underline(self, step: int) -> None:
        names = list(OPTIONS)
        self.options.chosen = names[(names.index(self.options.chosen) + step) % len(names)]
        self.update()

    def action_turn(self, step: int) -> None:
        name = self.options.chosen
        if name == "seed":
            self._set(name, max(self.request[name] + step, 0))
        else:
            self._set(name, OPTIONS[name].turned(self.values[name], step))

    def _set(self, name: str, value: Any) -> None:
        self.chosen = {**self.chosen, name: value}
        if OPTIONS[name].stops or OPTIONS[name].read is None or name == "seed":
            self.options.chosen = name
        self.sample()

    def action_reset(self) -> None:
        self.chosen = {}
        self.sample()

    def action_move(self, step: int) -> None:
        if self.view != "step":
            self.select(self.column, self.row + step)
        elif self.stepping and self.stepping.choices:
            self.stepping.highlighted = (self.stepping.highlighted + step) % len(
                self.stepping.choices
            )
            self.update()

    def action_across(self, step: int) -> None:
        if self.view == "orders":
            self.select(self.column + step, self.row)
        elif sentence := self.sentence:
            self.token = min(max(self.token + step, 0), len(sentence.score.tokens) - 1)
            self.update()

    def action_draw(self) -> None:
        if self.stepping and self.stepping.choices:
            self.try_step()
        else:
            self.action_sample()

    def action_take(self) -> None:
        if self.stepping:
            self.take_choice(self.stepping.highlighted)

    def action_back(self) -> None:
        if self.stepping:
            self.stepping.back()
            self.update()

    async def action_word(self) -> None:
        hint = "Any token that the model knows."
        await self.ask("Next token", hint, "", lambda text: self.step(text.strip() or text))

    def action_copy(self) -> None:
        if sentence := self.sentence:
            self.app.copy(sentence.text)

    def action_copy_command(self) -> None:
        if self.command.command:
            self.app.copy(self.command.command)

    def action_send(self) -> None:
        if sentence := self.sentence:
            self.app.switch_mode("write")
            WriteScreen.of(self.app).insert_generated(sentence.text)

    async def action_explain(self) -> None:
        from foretype_tui.explain.screen import ExplainScreen

        if sentence := self.sentence:
            tokens = sentence.score.tokens
            offset = tokens[-1 if self.view == "step" else self.token].end if tokens else 0
            await self.app.switch_mode("explain")
            assert isinstance(self.app.screen, ExplainScreen)
            self.app.screen.read(sentence.text, offset, adapt=False)

    async def action_save(self) -> None:
        if not self.app.live.storage.saves_files:
            self.app.say("Nothing is saved during a demo.")
        elif sentence := self.sentence:
            shown = [each for pane in self.lists for each in pane.shown.sentences]
            texts = [each.text for each in ([sentence] if self.view == "step" else shown)]
            hint = "The name of a new file, such as sentences.txt."
            await self.ask("Save as", hint, "", lambda name: self._save(texts, name))

    def _save(self, texts: list[str], name: str) -> None:
        name = name.strip()
        require(name, "Give the file a name.")
        path = read_path(name)
        require(not os.path.lexists(path), f"{name} is there already. Give another name.")
        try:
            write_atomically(path, [f"{set_apart(texts)}\n".encode()])
        except OSError as error:
            raise Error(f"Can't write {name}: {error.strerror}. Give another name.") from error
        self.app.say(f"Saved to {name}.")


def _batches(sampler: BatchSampler, view: str, request: Values, report: Report) -> list[Batch]:
    return sampler.side_by_side(request, report) if view == "orders" else [sampler.batch(request)]


def _figures(sentence: Sentence) -> str:
    score = sentence.score
    origin = {True: ["recites the training text"], False: ["original"], None: []}
    facts = [f"perplexity {number(score.perplexity)}", f"log₂ p {number(score.logprob)}"]
    return " · ".join([*facts, f"{len(score.tokens)} tokens", *origin[sentence.recited]])
