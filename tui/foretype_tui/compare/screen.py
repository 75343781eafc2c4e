"""The Compare screen: orders × methods on one split."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, cast

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget

import foretype
from foretype import Comparison, Model, Row
from foretype.errors import Error, require
from foretype.formats import format_by_name
from foretype.neural.fetching import NeuralSource
from foretype.ngram.smoothing import MAX_ORDER
from foretype.pipeline.methods import SMOOTHING
from foretype.results import Report, abridged
from foretype_tui.answers import read_path, read_shares, read_whole
from foretype_tui.display import number, order_name, parameter_text, percent, visible
from foretype_tui.jobs import LatestJob
from foretype_tui.live import refuse_standard_input
from foretype_tui.plot import fit_curves, method_curves, plot
from foretype_tui.widgets.lines import Lines, Page, Pane, clickable, fitted
from foretype_tui.widgets.screen import LetteredScreen, bind
from foretype_tui.widgets.tints import BOLD, MUTED, tints

_READING = ("tokenizer", "language", "min_count", "vocab_size", "encoding", "field")


@dataclass(frozen=True)
class Experiment:
    source: str  # empty until there is one
    options: Mapping[str, Any]  # how the source is read
    highest: int = 5
    mixture: bool = False
    neural: NeuralSource = False
    ratio: tuple[float, ...] = (80, 10, 10)
    striped: bool = False
    dev: str | None = None  # a text of its own, in place of a share of the source
    test: str | None = None

    @property
    def orders(self) -> range:
        return range(1, self.highest + 1)

    @property
    def methods(self) -> list[str]:
        return [name for name in SMOOTHING if self.mixture or name != "mixture"]

    @property
    def shares(self) -> str:
        return "/".join(f"{share:g}" for share in self.ratio)

    def run(self, report: Report) -> Comparison:
        return foretype.compare(
            self.source,
            dev=self.dev,
            test=self.test,
            orders=self.orders,
            methods=self.methods,
            ratio=self.ratio,
            striped=self.striped,
            neural=self.neural,
            report=report,
            **self.options,
        )


def source_of(model: Model, specs: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """The text that a model came from. A blend, a saved model or a word list has none."""
    saved = model.smoothing == "arpa" or format_by_name(Path(specs[0]))
    word_list = specs[0] == "everyday" and options.get("language") not in (None, "en")
    if saved or word_list or len(specs) > 1 or model.smoothing == "blend":
        return {"source": "", "options": {}}
    reading = {name: options[name] for name in _READING if options.get(name) is not None}
    return {"source": specs[0], "options": reading}


class _Comparing(Widget):
    """A pane that reads its screen. It is the last base, as CSS sees only the first."""

    @property
    def owner(self) -> "CompareScreen":
        return cast("CompareScreen", self.screen)


class Setup(Lines, _Comparing):
    def _settings(self) -> Iterator[list[tuple[str, str, str]]]:
        """For each line: the name of each setting's action, its label and its value."""
        experiment = self.owner.experiment
        texts = {"corpus": experiment.source or "–", "dev": experiment.dev, "test": experiment.test}
        yield [
            (name, name, (Path(source).name or source) if source else "from the corpus")
            for name, source in texts.items()
        ]
        yield [
            ("highest", "orders", f"1–{experiment.highest}"),
            ("ratio", "split", experiment.shares),
            ("striped", "in", "stripes" if experiment.striped else "runs"),
            ("mixture", "mixture", "on" if experiment.mixture else "off"),
            *([("neural", "neural", "on")] if experiment.neural else []),
        ]

    def draw(self, width: int) -> list[Text]:
        accent, key, lines = tints(self.app).accent + BOLD, self.owner.key, []
        for settings in self._settings():
            cells = [
                Text.assemble((key(name), accent), (f" {label} ", MUTED), visible(value))
                for name, label, value in settings
            ]
            if sum(cell.cell_len + 2 for cell in cells) > width + 2:
                share = (width + 2) // len(cells) - 2
                cells = [fitted(cell, min(cell.cell_len, share)) for cell in cells]
            lines.append(Text("  ").join(cells))
        return lines


_NAME = 14  # cells
_CURSOR = Style(reverse=True)


class Grid(Pane, _Comparing):
    """Its cells are numbered row by row, as a comparison's rows are."""

    def page(self, width: int) -> Page:
        orders, methods = self.owner.experiment.orders, self.owner.experiment.methods
        cell = min((width + 1 - _NAME) // len(orders), 12)
        heading = "".join(str(order).rjust(cell) for order in orders)
        lines = [Text("order".ljust(_NAME) + heading, MUTED)]
        spaced = self.size.height > 2 * len(methods)
        chosen = range(0)
        for place, method in enumerate(methods):
            indices = range(place * len(orders), (place + 1) * len(orders))
            current = bool(self.owner.result) and self.owner.chosen in indices
            name = (method.ljust(_NAME), BOLD if current else "")
            lines += [Text()] if spaced else []
            lines.append(Text.assemble(name, *(self._cell(index, cell) for index in indices)))
            chosen = range(len(lines) - 1, len(lines)) if current else chosen
        return Page(lines, chosen)

    def _cell(self, index: int, width: int) -> Text:
        if (result := self.owner.result) is None:
            return Text("·".rjust(width), MUTED)
        styles, row = tints(self.app), result.rows[index]
        best, value = row == result.best, row.dev_perplexity
        forms = (number(value), number(value, 0), f"{number(value / 1000, 0)}k")
        marked = [f"★{each}" for each in forms] if best else forms
        shown = next((each for each in marked if len(each) < width), marked[-1])
        close = value < 1.25 * result.best.dev_perplexity
        style = styles.accent + BOLD if best else styles.levels[0 if close else 1]
        figure = Text(shown, style + _CURSOR if index == self.owner.chosen else style)
        return clickable(Text.assemble(" " * (width - len(shown)), figure), index)


class Summary(Pane, _Comparing):
    def page(self, width: int) -> Page:
        owner = self.owner
        if progress := owner.jobs.progress:
            advice = Text(f"{owner.key('cancel')} cancels. The other screens still work.", MUTED)
            return Page([tints(self.app).waiting(progress), *self.wrap(advice, width)])
        if owner.failure:
            return Page(self.problem(owner.failure, width))
        if (result := owner.result) is None:
            return Page(self.wrap(Text(self._advice()), width))
        accent, test, row = tints(self.app).accent + BOLD, result.test, result.rows[owner.chosen]
        train, dev, tested = result.sentences
        facts = [
            Text.assemble((f"★ {_name(result.best)}", accent), " wins on dev"),
            Text.assemble(
                f"  dev {number(result.best.dev_perplexity)}, then test ",
                (number(test.perplexity_known), accent),
            ),
            Text(
                f"  {number(test.perplexity)} with its {percent(test.unknown_rate)} unknown words",
                MUTED,
            ),
            Text(f"▸ {_name(row)}", BOLD),
            Text(f"  training {number(row.train_perplexity)}, dev {number(row.dev_perplexity)}"),
            Text(f"{train:,} / {dev:,} / {tested:,} sentences", MUTED),
        ]
        if trial := result.neural:
            gain = f"{number(trial.alone)} → {number(trial.with_neural)}"
            facts.insert(3, Text(f"  {gain} with neural, on {trial.tokens:,} test tokens"))
        if test.seen_sentences:
            facts.append(
                Text(f"{test.seen_sentences:,} test sentences occur in training too", MUTED)
            )
        return Page([line for fact in facts for line in self.wrap(fact, width)])

    def _advice(self) -> str:
        experiment, key = self.owner.experiment, self.owner.key
        if not experiment.source:
            return f"This model has no text to count. Press {key('corpus')} to name a corpus."
        return (
            f"Press {key('run')} to train {len(experiment.methods) * experiment.highest} models on "
            "one split. The winner is chosen on dev, and only then measured on test."
        )


def _name(row: Row) -> str:
    tuned = "" if row.parameter is None else f" ({parameter_text(row.parameter)})"
    return f"{row.smoothing}{tuned} {order_name(row.order)}"


class Plot(Pane, _Comparing):
    def page(self, width: int) -> Page:
        if not (result := self.owner.result):
            return Page([])
        curves_of = method_curves if self.owner.plots_all else fit_curves
        curves = curves_of(result.rows, result.rows[self.owner.chosen].smoothing)
        colours = tints(self.app)
        styles = {
            "axis": MUTED,
            "other": colours.primary,
            "training": colours.primary,
            "chosen": colours.accent + BOLD,
        }
        lines = plot(curves, width + 1, self.size.height)
        return Page(
            [Text.assemble(*((text, styles[role]) for text, role in line)) for line in lines]
        )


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
        self.plots_all = True  # the methods, and not only the chosen one
        self.failure = ""
        self._followed: object = None  # the live model's source, when it was last taken
        self.jobs = LatestJob(self.run_worker, self.update)
        self.setup = Setup()
        self.grid = Grid(self._choose)
        self.plot = Plot()
        self.summary = Summary()

    def compose_body(self) -> ComposeResult:
        yield from (self.setup, self.grid, self.plot, self.summary)

    def on_mount(self) -> None:
        self.grid.border_title = "held-out perplexity: lower is better"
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
            self.experiment, self.result, self.failure = experiment, None, ""
        self.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        running, finished = self.jobs.progress is not None, self.result is not None
        idle = not (running or finished)
        return {"run": idle, "cancel": running, "use": finished, "move": finished}.get(action, True)

    async def action_run(self) -> None:
        if not self.experiment.source:
            await self.action_corpus()
            return
        self.failure = ""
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
        self.failure = str(error)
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
        self.plots_all = not self.plots_all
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
        self.refresh_bindings()
        self.plot.border_title = "perplexity by order"
        if self.result:
            plotted = "held-out" if self.plots_all else self.result.rows[self.chosen].smoothing
            self.plot.border_title = f"{plotted} by order"
        for panel in (self.setup, self.grid, self.plot, self.summary):
            panel.refresh()

    def key(self, action: str) -> str:
        return self.key_for(f"compare.{action}")


def _source_named(text: str) -> str:
    name = text.strip()
    refuse_standard_input(name)
    return str(read_path(name)) if name.startswith("~") else name
