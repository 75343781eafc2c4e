"""What is compared: a corpus, a split, the orders and the methods."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.style import Style
from rich.text import Text

import foretype
from foretype import Comparison, Model, Row
from foretype.formats import format_by_name
from foretype.neural.fetching import NeuralSource
from foretype.pipeline.methods import SMOOTHING
from foretype.results import Progress, Report
from foretype_tui.display import number, order_name, parameter_text, percent, visible
from foretype_tui.plot import Curve, plot
from foretype_tui.widgets.lines import Lines, Page, Pane, clickable, fitted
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


class Setup(Lines):
    _settings: tuple[list[tuple[str, str, str]], ...] = ()  # for each line: key, label and value

    def show(self, experiment: Experiment, key_for: Callable[[str], str]) -> None:
        texts = {"corpus": experiment.source or "–", "dev": experiment.dev, "test": experiment.test}
        self._settings = (
            [
                (
                    key_for(name),
                    name,
                    (Path(source).name or source) if source else "from the corpus",
                )
                for name, source in texts.items()
            ],
            [
                (key_for("highest"), "orders", f"1–{experiment.highest}"),
                (key_for("ratio"), "split", experiment.shares),
                (key_for("striped"), "in", "stripes" if experiment.striped else "runs"),
                (key_for("mixture"), "mixture", "on" if experiment.mixture else "off"),
                *([(key_for("neural"), "neural", "on")] if experiment.neural else []),
            ],
        )

    def draw(self, width: int) -> list[Text]:
        accent, lines = tints(self.app).accent + BOLD, []
        for settings in self._settings:
            cells = [
                Text.assemble((key, accent), (f" {label} ", MUTED), visible(value))
                for key, label, value in settings
            ]
            if sum(cell.cell_len + 2 for cell in cells) > width + 2:
                share = (width + 2) // len(cells) - 2
                cells = [fitted(cell, min(cell.cell_len, share)) for cell in cells]
            lines.append(Text("  ").join(cells))
        return lines


_NAME = 14  # cells
_CURSOR = Style(reverse=True)


class Grid(Pane):
    """Its cells are numbered row by row, as a comparison's rows are."""

    experiment = Experiment("", {})
    result: Comparison | None = None
    chosen = 0

    def page(self, width: int) -> Page:
        orders, methods = self.experiment.orders, self.experiment.methods
        cell = min((width + 1 - _NAME) // len(orders), 12)
        heading = "".join(str(order).rjust(cell) for order in orders)
        lines = [Text("order".ljust(_NAME) + heading, MUTED)]
        spaced = self.size.height > 2 * len(methods)
        chosen = range(0)
        for place, method in enumerate(methods):
            indices = range(place * len(orders), (place + 1) * len(orders))
            current = bool(self.result) and self.chosen in indices
            name = (method.ljust(_NAME), BOLD if current else "")
            lines += [Text()] if spaced else []
            lines.append(Text.assemble(name, *(self._cell(index, cell) for index in indices)))
            chosen = range(len(lines) - 1, len(lines)) if current else chosen
        return Page(lines, chosen)

    def _cell(self, index: int, width: int) -> Text:
        if self.result is None:
            return Text("·".rjust(width), MUTED)
        styles, row = tints(self.app), self.result.rows[index]
        best, value = row == self.result.best, row.dev_perplexity
        forms = (number(value), number(value, 0), f"{number(value / 1000, 0)}k")
        marked = [f"★{each}" for each in forms] if best else forms
        shown = next((each for each in marked if len(each) < width), marked[-1])
        close = value < 1.25 * self.result.best.dev_perplexity
        style = styles.accent + BOLD if best else styles.levels[0 if close else 1]
        figure = Text(shown, style + _CURSOR if index == self.chosen else style)
        return clickable(Text.assemble(" " * (width - len(shown)), figure), index)


class Summary(Pane):
    result: Comparison | None = None
    chosen = 0
    progress: Progress | None = None
    message = ""
    failure = ""

    def page(self, width: int) -> Page:
        if self.progress:
            return Page(
                [
                    tints(self.app).waiting(self.progress),
                    *self.wrap(Text(self.message, MUTED), width),
                ]
            )
        if self.failure:
            return Page(self.problem(self.failure, width))
        if (result := self.result) is None:
            return Page(self.wrap(Text(self.message), width))
        accent, test, row = tints(self.app).accent + BOLD, result.test, result.rows[self.chosen]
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


def _name(row: Row) -> str:
    tuned = "" if row.parameter is None else f" ({parameter_text(row.parameter)})"
    return f"{row.smoothing}{tuned} {order_name(row.order)}"


class Plot(Pane):
    curves: Sequence[Curve] = ()

    def page(self, width: int) -> Page:
        if not self.curves:
            return Page([])
        colours = tints(self.app)
        styles = {
            "axis": MUTED,
            "other": colours.primary,
            "training": colours.primary,
            "chosen": colours.accent + BOLD,
        }
        lines = plot(self.curves, width + 1, self.size.height)
        return Page(
            [Text.assemble(*((text, styles[role]) for text, role in line)) for line in lines]
        )
