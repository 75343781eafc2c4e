"""The bigram grid for the words around the chosen token."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.content import Content

from foretype import Model, Table
from foretype.errors import Error
from foretype.results.explanations import Explanation
from foretype_tui.display import token_label
from foretype_tui.grid import CAPTIONS, cell_text, unknown_note
from foretype_tui.widgets.lines import fitted
from foretype_tui.widgets.pane import Page, Pane
from foretype_tui.widgets.tints import BOLD, MUTED, tints

_REACH = 15  # tokens on each side of the chosen one
_LONGEST_LABEL = 12  # cells


class Grid(NamedTuple):
    table: Table
    chosen: tuple[int, int]  # the row and column of the bigram that ends in the chosen token


def grid_around(model: Model, found: Explanation, show: str) -> Grid:
    tokens = ["<s>", *found.padded]
    place = found.position + 1
    table = model.table(tokens[max(place - _REACH, 0) : place + _REACH], show)
    counted = [model.tokenizer.normalise(word) for word in table.words]
    row, column = (
        counted.index(model.tokenizer.normalise(tokens[at])) for at in (place - 1, place)
    )
    return Grid(table, (row, column))


class BigramGrid(Pane):
    """Shows as many rows and columns as fit around the chosen cell, under fixed headings."""

    grid: Grid | Error | None = None

    def show(self, grid: Grid | Error | None) -> None:
        self.grid, self.border_title, self.border_subtitle = grid, "bigram grid", ""
        if isinstance(grid, Grid):
            table = grid.table
            self.border_title = Content(f"bigram {table.show}: {CAPTIONS[table.show]}")
            facts = [unknown_note(table), table.method, f"V = {table.vocab_size:,}"]
            self.border_subtitle = Content(" · ".join(filter(None, facts)))
        self.refresh()

    def page(self, width: int) -> Page:
        if not isinstance(self.grid, Grid):
            return Page(self.problem(str(self.grid or ""), width))
        styles, (table, (row, column)) = tints(self.app), self.grid
        labels = [token_label(word) for word in table.words]
        figures = [list(map(cell_text, values)) for values in table.values]
        side = min(max(map(cell_len, labels)), _LONGEST_LABEL)
        widths = [
            2 + max(min(cell_len(label), _LONGEST_LABEL), *(len(line[at]) for line in figures))
            for at, label in enumerate(labels)
        ]
        totals = [f"{total:,}" for total in table.totals or []]
        end = 2 + max(map(len, ["C(row)", *totals])) if totals else 0
        columns = _around(column, widths, width - side - end)

        def heading(at: int, chosen: int, room: int) -> Text:
            label = Text(labels[at], styles.accent + BOLD if at == chosen else BOLD)
            return fitted(label, room)

        def cell(first: int, second: int) -> Text:
            style = Style() if table.values[first][second] else MUTED
            shown = figures[first][second]
            if (first, second) == (row, column):
                shown, style = f"▸{shown}", styles.accent + BOLD
            return Text(shown.rjust(widths[second]), style)

        titles = [heading(at, column, min(cell_len(labels[at]), _LONGEST_LABEL)) for at in columns]
        for at, title in zip(columns, titles, strict=True):
            title.align("right", widths[at])
        lines = [Text.assemble(" " * side, *titles, ("C(row)".rjust(end) * bool(end), MUTED))]
        for first in _around(row, [1] * len(labels), self.size.height - 1):
            total = (totals[first].rjust(end) if totals else "", MUTED)
            cells = (cell(first, second) for second in columns)
            lines.append(Text.assemble(heading(first, row, side), *cells, total))
        return Page(lines)


def _around(chosen: int, sizes: list[int], room: int) -> range:
    """The places that fit in `room`, taken in turn from each side of the chosen one."""
    start, stop = chosen, chosen + 1
    for at in sorted(range(len(sizes)), key=lambda at: abs(at - chosen)):
        if sum(sizes[min(start, at) : max(stop, at + 1)]) > room:
            break
        start, stop = min(start, at), max(stop, at + 1)
    return range(start, stop)
