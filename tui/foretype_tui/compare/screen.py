"""The Compare screen: orders × methods on one split."""

from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

import foretype
from foretype import Comparison, Row
from foretype.errors import Error, require
from foretype.ngram.smoothing import MAX_ORDER
from foretype.results import abridged
from foretype_tui.answers import read_path, read_shares, read_whole
from foretype_tui.compare.panes import Experiment, Grid, Plot, Setup, Summary, source_of
from foretype_tui.display import order_name
from foretype_tui.jobs import LatestJob
from foretype_tui.live import refuse_standard_input
from foretype_tui.plot import fit_curves, method_curves
from foretype_tui.widgets.screen import LetteredScreen, bind


class CompareScreen(LetteredScreen):
    CSS_PATH = "compare.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("compare.run", "enter,space", "run", "Compare the orders and methods", "Compare"),
        bind("compare.cancel", "escape", "cancel", "Cancel the comparison", "Cancel"),
        bind("compare.use", "u,enter", "use", "Make the chosen one the live model", "Use it"),
        bind("compare.down", "down", "move(1, 0)", "Choose the next method", "Method"),
        bind("compare.up", "up", "move(-1, 0)", "Choose the method before"),
        bind("compare.right", "right", "move(0, 1)", "Choose a higher order", "Order"),
        bind("compare.left", "left", "move(0, -1)", "Choose a lower order"),
        bind(
            "compare.plot",
            "p",
            "plot",
            "Plot one method on its training text, or all methods",
            "Plot",
        ),
        bind("compare.corpus", "c", "corpus", "Name the corpus, file or folder to compare on"),
        bind("compare.dev", "d", "held_out('dev')", "Name a file to tune and choose on"),
        bind("compare.test", "t", "held_out('test')", "Name a file to measure the winner on"),
        bind("compare.highest", "n", "highest", "Set the highest order"),
        bind("compare.ratio", "r", "ratio", "Set the shares of train, dev and test"),
        bind("compare.striped", "s", "switch('striped')", "Split in stripes, or in runs"),
        bind("compare.mixture", "m", "switch('mixture')", "Add the mixture, which takes longer"),
        bind("compare.neural", "a", "neural", "Also try the winner with the neural part"),
    ]
    HELP = """\
Each model is counted on the training part, tuned and judged on dev, and only the winner is \
measured on test. Lower is better, and unknown words are left out.

A higher order usually fits its training text better. The plot of one method shows when that \
stops helping on held-out text. Using a model trains it again on the whole corpus."""

    def __init__(self) -> None:
        super().__init__()
        self.experiment = Experiment("", {})
        self.result: Comparison | None = None
        self.chosen = 0
        self._all_methods = True  # in the plot
        self._failure = ""
        self._followed: object = None  # the live model's source, when it was last taken
        self.jobs = LatestJob(self.run_worker, self.update)
        self.setup = Setup()
        self.grid = Grid(self._choose)
        self.plot = Plot()
        self.summary = Summary()

    def compose_body(self) -> ComposeResult:
        yield from (self.setup, self.grid, self.plot, self.summary)

    def on_mount(self) -> None:
        self.app.model_changed.subscribe(self, lambda _: self._follow_model())
        self._follow_model()

    def on_screen_resume(self) -> None:
        self.update()

    def _follow_model(self) -> None:
        source = source_of(self.app.live.model, self.app.live.specs, self.app.live.options)
        if source != self._followed:
            self._followed = source
            self._change(**source)

    def _change(self, **changes: Any) -> None:
        if (experiment := replace(self.experiment, **changes)) != self.experiment:
            self.jobs.cancel()
            self.experiment, self.result, self._failure = experiment, None, ""
        self.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        running, finished = self.jobs.progress is not None, self.result is not None
        idle = not (running or finished)
        return {"run": idle, "cancel": running, "use": finished, "move": finished}.get(action, True)

    async def action_run(self) -> None:
        if not self.experiment.source:
            await self.action_corpus()
            return
        self._failure = ""
        self.jobs.start(self.experiment.run, self._finish, self._fail)
        self.update()

    def action_cancel(self) -> None:
        self.jobs.cancel()
        self.update()

    def _finish(self, result: Comparison) -> None:
        self.result = result
        for note in abridged(self.jobs.notes):
            self.app.say(note, "warning")
        self._choose(result.rows.index(result.best))

    def _fail(self, error: Error) -> None:
        self._failure = str(error)
        self.update()

    def _choose(self, index: int) -> None:
        self.chosen = index
        self.update()

    def action_move(self, down: int, across: int) -> None:
        orders, methods = self.experiment.highest, len(self.experiment.methods)
        method, order = divmod(self.chosen, orders)
        self._choose((method + down) % methods * orders + (order + across) % orders)

    def action_use(self) -> None:
        if self.result:
            self.run_worker(self._use(self.experiment, self.result.rows[self.chosen]))

    async def _use(self, experiment: Experiment, row: Row) -> None:
        options = {**experiment.options, "order": row.order, "smoothing": row.smoothing}
        if row.parameter is not None:
            options["parameter"] = row.parameter
        try:
            if await self.app.load_model([experiment.source], **options):
                self.app.say(f"The live model is now the {row.smoothing} {order_name(row.order)}.")
        except Error as error:
            self.app.say(error, "error")

    async def action_corpus(self) -> None:
        def accept(text: str) -> None:
            require(source := _source_named(text), "Name a corpus, a file or a folder.")
            if source != self.experiment.source:
                self._change(source=source, options={})

        hint = "A file, a folder, or a name such as python-docs, austen or brown."
        await self.ask("Corpus", hint, self.experiment.source, accept)

    async def action_held_out(self, part: str) -> None:
        def accept(text: str) -> None:
            self._change(**{part: _source_named(text) or None})

        hint = f"A file, a folder or a corpus name. Leave it empty to cut {part} from the corpus."
        given = getattr(self.experiment, part) or ""
        await self.ask(f"Text for {part}", hint, given, accept)

    def action_plot(self) -> None:
        self._all_methods = not self._all_methods
        self.update()

    async def action_highest(self) -> None:
        hint = f"Give an order from 1 to {MAX_ORDER}."

        def accept(text: str) -> None:
            require(highest := read_whole(text, 1, MAX_ORDER), hint)
            self._change(highest=highest)

        await self.ask("Highest order", hint, self.experiment.highest, accept)

    async def action_ratio(self) -> None:
        def accept(text: str) -> None:
            ratio = read_shares(text) or ()
            problem = "Give three shares above 0, for train, dev and test, such as 80/10/10."
            require(len(ratio) == 3 and all(ratio), problem)
            self._change(ratio=ratio)

        hint = "The shares of train, dev and test."
        await self.ask("Split", hint, self.experiment.shares, accept)

    def action_switch(self, name: str) -> None:
        self._change(**{name: not getattr(self.experiment, name)})

    def action_neural(self) -> None:
        source = False if self.experiment.neural else self.app.live.neural or True
        try:
            if source and (download := foretype.neural_download(source)):
                raise Error(download.advice)
        except Error as error:
            self.app.say(error, "warning")
        else:
            self._change(neural=source)

    def update(self) -> None:
        experiment, result, summary = self.experiment, self.result, self.summary
        self.refresh_bindings()
        self.setup.show(experiment, lambda name: self.key_for(f"compare.{name}"))
        self.grid.experiment, self.grid.result, self.grid.chosen = experiment, result, self.chosen
        self.grid.border_title = "held-out perplexity: lower is better"
        summary.result, summary.chosen, summary.failure = result, self.chosen, self._failure
        summary.progress, summary.message = self.jobs.progress, self._advice()
        self.plot.curves, self.plot.border_title = (), "perplexity by order"
        if result:
            method = result.rows[self.chosen].smoothing
            self.plot.curves = (method_curves if self._all_methods else fit_curves)(
                result.rows, method
            )
            self.plot.border_title = f"{'held-out' if self._all_methods else method} by order"
        for panel in (self.setup, self.grid, self.plot, summary):
            panel.refresh()

    def _advice(self) -> str:
        if self.jobs.progress:
            return f"{self.key_for('compare.cancel')} cancels. The other screens still work."
        if not self.experiment.source:
            key = self.key_for("compare.corpus")
            return f"This model has no text to count. Press {key} to name a corpus."
        models = len(self.experiment.methods) * self.experiment.highest
        return (
            f"Press {self.key_for('compare.run')} to train {models} models on one split. "
            "The winner is chosen on dev, and only then measured on test."
        )


def _source_named(text: str) -> str:
    name = text.strip()
    refuse_standard_input(name)
    return str(read_path(name)) if name.startswith("~") else name
