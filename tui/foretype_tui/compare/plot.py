"""The panel that plots perplexity against order."""

from collections.abc import Sequence

from rich.text import Text

from foretype_tui.plot import Curve, plot
from foretype_tui.widgets.pane import Page, Pane
from foretype_tui.widgets.tints import BOLD, MUTED, tints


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
