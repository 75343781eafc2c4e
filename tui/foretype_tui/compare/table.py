"""Held-out perplexity for each method and order, and the verdict on them."""

from rich.style import Style
from rich.text import Text

from foretype import Comparison, Row
from foretype.results import Progress
from foretype_tui.compare.experiment import Experiment
from foretype_tui.display import number, order_name, parameter_text, percent
from foretype_tui.widgets.pane import Page, Pane, clickable
from foretype_tui.widgets.tints import BOLD, MUTED, tints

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
            lines += [Text()] * spaced
            lines.append(Text.assemble(name, *(self._cell(index, cell) for index in indices)))
            chosen = range(len(lines) - 1, len(lines)) if current else chosen
        return Page(lines, chosen)

    def _cell(self, index: int, width: int) -> Text:
        if self.result is None:
            return Text("·".rjust(width), MUTED)
        styles, row = tints(self.app), self.result.rows[index]
        best, value = row == self.result.best, row.dev_perplexity
        forms = (number(value), number(value, 0), f"{number(value / 1000, 0)}k")
        shown = "★" * best + next((each for each in forms if len(each) + best < width), forms[-1])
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
