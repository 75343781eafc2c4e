"""Probabilities as they are drawn: labelled bars, and a strip of tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.reactive import reactive

from foretype.results import TokenScore
from foretype_tui.display import bar, number, percent, token_label, visible
from foretype_tui.widgets.lines import Lines, around, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

_HEADINGS = ("token   ", "log₂ p  ", "order   ")
_WIDEST_TOKEN = 16
_GAP = 2


class Bar(NamedTuple):
    label: str
    prob: float | None  # None shows neither a bar nor a figure
    note: str = ""  # after the percentage: an order or a count
    key: str = ""  # before the label: the key that picks it


class Bars(Lines):
    """A line for each bar. A full bar is a probability of 1."""

    DEFAULT_CSS = "Bars { height: 5; }"
    LABEL_WIDTH = 12  # at least, so that the bars stay put while the labels change

    bars: reactive[Sequence[Bar]] = reactive(())
    highlighted: reactive[int | None] = reactive(None)

    def show(self, bars: Sequence[Bar], highlighted: int | None = None) -> None:
        self.bars, self.highlighted = bars, highlighted

    def draw(self, width: int) -> list[Text]:
        if not self.bars:
            return []
        styles = tints(self.app)
        labels = [visible(row.label) for row in self.bars]
        key_width = max(len(row.key) + 1 if row.key else 0 for row in self.bars)
        note_width = max(len(row.note) + 2 if row.note else 0 for row in self.bars)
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


class TokenStrip(Lines):
    """Tokens above their log-probabilities: the last that fit, or those around the selected one.

    With a height of 3 it also shows the order that matched.
    """

    DEFAULT_CSS = "TokenStrip { height: 2; }"

    tokens: reactive[Sequence[TokenScore]] = reactive(())
    selected: reactive[int | None] = reactive(None)

    def show(self, tokens: Sequence[TokenScore], selected: int | None = None) -> None:
        self.tokens, self.selected = tokens, selected

    def draw(self, width: int) -> list[Text]:
        styles = tints(self.app)
        lines = [Text.assemble((heading, MUTED)) for heading in _HEADINGS[: self.size.height]]
        widths, last = list(map(_width, self.tokens)), len(self.tokens) - 1
        middle = last if self.selected is None else min(self.selected, last)
        for index in around(middle, widths, width - len(_HEADINGS[0]) + _GAP) if widths else []:
            token = self.tokens[index]
            tint = styles.of(token) + (BOLD + UNDERLINE if index == self.selected else None)
            row_styles = (tint, Style.null(), MUTED)
            for line, cell, style in zip(lines, _cells(token), row_styles, strict=False):
                line.append(fitted(Text.assemble((cell, style)), widths[index] - _GAP))
                line.append(" " * _GAP)
        return lines


def _cells(token: TokenScore) -> tuple[str, str, str]:
    """An unknown word gets a question mark, which shows without colour too."""
    logprob = number(token.logprob) + ("?" if token.unknown else "")
    order = "<unk>" if token.unknown else str(token.order)
    return token_label(token.token), logprob, order


def _width(token: TokenScore) -> int:
    return min(max(map(cell_len, _cells(token))), _WIDEST_TOKEN) + _GAP
