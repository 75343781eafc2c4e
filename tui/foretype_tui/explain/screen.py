"""The Explain screen: why this number?"""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from foretype import Model, Predictor
from foretype.document.passage import Passage
from foretype.errors import Error, require
from foretype.pipeline.methods import SMOOTHING
from foretype.results import Report
from foretype.results.explanations import Explanation
from foretype_tui.display import conditional, figure, number, order_name, percent, words
from foretype_tui.explain.notes import CAPTIONS, counted_as, unknown_share
from foretype_tui.explain.panes import (
    BigramGrid,
    Chain,
    Derivation,
    FollowerTree,
    MarkedTable,
    Window,
    grid_around,
)
from foretype_tui.jobs import LatestJob
from foretype_tui.widgets.screen import LetteredScreen, bind
from foretype_tui.write.screen import WriteScreen

_EXAMPLE = "I would like a cup of tea."
_METHODS = [name for name in SMOOTHING if name != "mixture"]
_VIEWS = [None, *CAPTIONS]  # the working, and then each form of the grid


class ExplainScreen(LetteredScreen):
    CSS_PATH = "explain.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("explain.next", "right", "move(1)", "Explain the next token", "Token"),
        bind("explain.previous", "left", "move(-1)", "Explain the token before"),
        bind("explain.method", "m", "method(1)", "Try the next smoothing method", "Method"),
        bind("explain.previous-method", "M", "method(-1)", "Try the method before"),
        bind("explain.order", "n", "order", "Try a lower order, and round again", "Order"),
        bind("explain.text", "t", "text", "Type a text to explain", "Text"),
        bind(
            "explain.grid",
            "g",
            "grid",
            "Show the bigram grid in its three forms, and go back",
            "Grid",
        ),
        bind("explain.plain", "r,ctrl+r", "plain", "Explain the plain n-gram, or go back", "Plain"),
        bind("explain.write", "w", "from_write", "Go back to the text in Write"),
        bind("explain.walk-in", "enter,space", "walk(True)", "Walk into the highlighted follower"),
        bind("explain.walk-out", "backspace", "walk(False)", "Walk back out of the branch"),
        bind("explain.down", "down", "highlight(1)", "Highlight the next follower"),
        bind("explain.up", "up", "highlight(-1)", "Highlight the follower before"),
        bind("explain.next-sentence", "tab", "skip(1)", "Go to the next sentence"),
        bind("explain.previous-sentence", "shift+tab", "skip(-1)", "Go to the sentence before"),
        bind("explain.more", "j,pagedown", "read_on(1)", "Scroll the working down"),
        bind("explain.less", "k,pageup", "read_on(-1)", "Scroll the working up"),
    ]
    HELP = """\
The brackets are the window: the token, and the n−1 before it. The working starts from the \
shortest context, and each order builds on the one before. Under Kneser-Ney the lower orders \
count an n-gram's contexts: the distinct words that it follows.

The grid has a row for each first word and a column for each second. \
Trying another method or order here leaves the live model as it is."""

    def __init__(self) -> None:
        super().__init__()
        self.window = Window(self._go_to)
        self.derivation = Derivation()
        self.grid = BigramGrid()
        self.chain = Chain(self._go_to)
        self.followers = FollowerTree()
        self._write = WriteScreen.of(self.app)
        self.jobs = LatestJob(self.run_worker, self._show_waiting)
        self.passage: Passage | None = None
        self._view: str | None = None
        self._source = ""
        self._adapt = True
        self._own: tuple[str, int] | None = None  # a text given here, and the place in it
        self._written: tuple[str, int] | None = None  # Write's, when it was last read
        self._live: object = None
        self._trial: tuple[int, str] | None = None  # an order and method tried in place of the live
        self._tried: tuple[object, Model] | None = None

    def compose_body(self) -> ComposeResult:
        yield from (self.window, self.derivation, self.grid, self.chain, self.followers)

    def on_mount(self) -> None:
        self.app.model_changed.subscribe(
            self, lambda _: self._catch_up() if self.is_current else None
        )
        self.chain.border_title = "chain rule: p, log₂ p"

    def on_screen_resume(self) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        written, live = (self._write.editor.text, self._write.editor.cursor), self.app.live.scorer
        if written != self._written:
            self._own, self._adapt = None, True
        elif live is self._live:
            return
        self._written = written
        self._open()

    def read(self, text: str, offset: int, *, adapt: bool = True) -> None:
        """Explains a text other than Write's. Without `adapt`, what you write doesn't count."""
        self._own, self._adapt = (text, offset), adapt
        self._written = (self._write.editor.text, self._write.editor.cursor)
        self._open()

    def _open(self) -> None:
        app = self.app
        if self._live is not app.live.scorer:
            self._live, self._trial = app.live.scorer, None
        text, offset = self._own or (self._write.document.prose, self._write.editor.cursor)
        self.passage = Passage.around(text, offset, app.live.model)
        self._source = "your text" if self._own else "from Write"
        if self.passage is None:
            self.passage = Passage.around(_EXAMPLE, len("I would like"), app.live.model)
            self._source = "an example, since Write is empty"
        self._explain(self.passage)

    def _explain(self, passage: Passage | None) -> None:
        if passage:
            self.passage = passage
            work = partial(self._work_out, passage, self._trial, self._view)
            self.jobs.start(work, lambda found: self._show(passage, *found), self._show_problem)

    def _work_out(
        self, passage: Passage, trial: tuple[int, str] | None, view: str | None, report: Report
    ) -> tuple[Model | Predictor, Explanation, MarkedTable | Error | None]:
        live = self.app.live
        model, scorer = live.model, live.scorer if self._adapt else live.model
        if trial:
            plain = model.plain
            if self._tried is None or self._tried[0] != (plain, trial):
                order, method = trial
                changed = None if method == plain.smoothing else method
                self._tried = (plain, trial), plain.reestimate(order, changed)
            scorer = model = self._tried[1]
        slow = live.refines and scorer is live.predictor  # and Write's keys would wait for its lock
        found = passage.explain(live.aside() if slow else scorer, neural=True)
        if slow:  # only the predictor in use knows what was forgotten for this run
            context = scorer.text_context()
            gone, normal = context.holds_forgotten, context.tokenizer.normalise
            kept = [each for each in found.followers if not gone([normal(each.token)])]
            found = replace(found, followers=kept)
        try:
            return scorer, found, grid_around(model, found, view) if view else None
        except Error as problem:  # such as a unigram, whose working can still be shown
            return scorer, found, problem

    def _show_waiting(self) -> None:
        self.derivation.border_subtitle = self.grid.border_subtitle = "working it out…"

    def _show(
        self,
        passage: Passage,
        scorer: Model | Predictor,
        found: Explanation,
        grid: MarkedTable | Error | None,
    ) -> None:
        self.set_class(grid is not None, "-grid")
        self.grid.show(grid)
        self.window.explanation = self.derivation.explanation = self.chain.explanation = found
        place = f" · sentence {passage.sentence + 1} of {len(passage.sentences)}"
        self.window.border_title = self._source + (place if len(passage.sentences) > 1 else "")
        token = found.chain.tokens[found.position - len(found.padded)]
        name = conditional(
            found.token if unknown_share(found.parts) else counted_as(found), found.context
        )
        chance = figure(found.prob) + (f" = {percent(found.prob)}" if found.prob >= 0.0001 else "")
        self.derivation.border_title = Content(
            f"{name} = {chance} · log₂ p = {number(token.logprob, 2)}"
        )
        method = f"{order_name(len(found.context) + 1)} · {found.method}"
        scroll = f"{self.key_for('explain.more')} {self.key_for('explain.less')} scroll"
        self.derivation.border_subtitle = Content(
            f"{method} · {self.key_for('explain.grid')} grid · {scroll}"
        )
        history = ["<s>", *found.padded[: found.position]]
        self.followers.plant(
            found.followers,
            found.token,
            lambda path, k: scorer.followers([*history, *path], k, polite=True),
        )
        after = f"after “{words(found.context)}”" if found.context else "after anything"
        self.followers.border_title = Content(after)
        keys = [self.key_for(f"explain.{name}") for name in ("up", "down", "walk-in", "walk-out")]
        self.followers.border_subtitle = Content("{}{} · {} walk in · {} out".format(*keys))
        for pane in (self.window, self.derivation, self.chain):
            pane.refresh()

    def _show_problem(self, error: Error) -> None:
        if self._trial:
            self.app.say(error, "warning")
            self._trial = None
            self._explain(self.passage)
        else:
            self.remove_class("-grid")
            self.derivation.explanation, self.derivation.message = None, str(error)
            self.derivation.border_title = self.derivation.border_subtitle = ""
            self.derivation.refresh()

    def _go_to(self, token: int) -> None:
        self._explain(self.passage and self.passage.at(token))

    def take_paste(self, text: str) -> None:
        self.read(text, len(text))

    def action_move(self, step: int) -> None:
        self._explain(self.passage and self.passage.moved(step))

    def action_skip(self, step: int) -> None:
        self._explain(self.passage and self.passage.skipped(step))

    @property
    def _plain(self) -> tuple[int, str]:
        return self.app.live.model.plain.order, self.app.live.model.plain.smoothing

    def _try(self, trial: tuple[int, str] | None) -> None:
        self._trial = trial
        self.derivation.rewind()
        self._explain(self.passage)

    def action_plain(self) -> None:
        self._try(None if self._trial else self._plain)

    def action_method(self, step: int) -> None:
        order, method = self._trial or self._plain
        place = _METHODS.index(method) if method in _METHODS else -1
        self._try((order, _METHODS[(place + step) % len(_METHODS)]))

    def action_order(self) -> None:
        order, method = self._trial or self._plain
        self._try((order - 1 or self._plain[0], method))

    def action_grid(self) -> None:
        self._view = _VIEWS[(_VIEWS.index(self._view) + 1) % len(_VIEWS)]
        self._explain(self.passage)

    async def action_text(self) -> None:
        def accept(text: str) -> None:
            require(text.strip(), "Type a word or more.")
            self.read(text, len(text))

        start, end = self.passage.span if self.passage else (0, 0)
        shown = " ".join(self.passage.text[start:end].splitlines()) if self.passage else ""
        hint = "The text in Write stays as it is."
        await self.ask("Text to explain", hint, shown, accept)

    def action_from_write(self) -> None:
        self._written = None
        self._catch_up()

    def action_highlight(self, step: int) -> None:
        self.followers.move(step)

    def action_walk(self, inwards: bool) -> None:
        (self.followers.walk_in if inwards else self.followers.walk_out)()

    def action_read_on(self, step: int) -> None:
        self.derivation.scroll_lines(step * max(self.derivation.size.height - 2, 1))
