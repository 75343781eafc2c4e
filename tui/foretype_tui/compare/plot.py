"""Perplexity against order for one method, on training text and on held-out text."""

from collections.abc import Sequence

from rich.text import Text

from foretype import Row
from foretype_tui.plot import plot
from foretype_tui.widgets.pane import Page, Pane
from foretype_tui.widgets.tints import MUTED, tints

_FOOT = 3  # lines for the axis, the orders and the legend


class Plot(Pane):
    rows: Sequence[Row] = ()

    def page(self, width: int) -> Page:
        if not self.rows:
            return Page([])
        colours = tints(self.app)
        styles = {"axis": MUTED, "training": colours.primary, "held-out": colours.accent}
        *lines, legend = plot(
            [row.order for row in self.rows],
            [row.train_perplexity for row in self.rows],
            [row.dev_perplexity for row in self.rows],
            width + 1,
            self.size.height - _FOOT,
        )
        lines.append(legend[1:])  # without its indent, which a narrow panel has no room for
        return Page(
            [Text.assemble(*((text, styles[role]) for text, role in line)) for line in lines]
        )
