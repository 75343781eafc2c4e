"""Probabilities as labelled bars."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from foretype_tui.display import bar, percent, visible
from foretype_tui.widgets.lines import Lines, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, tints


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    prob: float | None  # None shows neither a bar nor a figure
    note: str = ""  # after the percentage: an order or a count
    key: str = ""  # before the label: the key that picks it


class Bars(Lines):
    """A line for each bar. A full bar is a probability of 1."""

    DEFAULT_CSS = "Bars { height: 5; }"
    LABEL_WIDTH = 12  # at least, so that the bars stay put while the labels change

    bars: Sequence[Bar] = ()
    highlighted: int | None = None

    def show(self, bars: Sequence[Bar], highlighted: int | None = None) -> None:
        if (bars, highlighted) != (self.bars, self.highlighted):
            self.bars, self.highlighted = bars, highlighted
            self.refresh()

    def draw(self, width: int) -> list[Text]:
        if not self.bars:
            return []
        styles = tints(self.app)
        labels = [visible(row.label) for row in self.bars]
        key_width = max(len(row.key) + bool(row.key) for row in self.bars)
        note_width = max(len(row.note) + 2 * bool(row.note) for row in self.bars)
        room = width - key_width - len("▸ " + " " + " 100.0%")
        if room - note_width >= self.LABEL_WIDTH:  # or else the notes fall off the edge
            room -= note_width
        label_width = min(max(self.LABEL_WIDTH, *map(cell_len, labels)), room - 3)
        lines = []
        for index, (row, label) in enumerate(zip(self.bars, labels, strict=True)):
            chosen = index == self.highlighted
            line = Text.assemble(
                ("▸ " if chosen else "  ", styles.accent),
                (row.key.ljust(key_width), MUTED),
                fitted(Text(label, styles.accent + BOLD if chosen else ""), label_width),
                " ",
                (
                    bar(row.prob or 0, room - label_width),
                    styles.accent if chosen else styles.primary,
                ),
                ("" if row.prob is None else percent(row.prob)).rjust(7),
                (row.note.rjust(note_width), MUTED),
            )
            lines.append(line)
        return lines
