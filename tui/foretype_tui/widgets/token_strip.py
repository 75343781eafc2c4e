"""Tokens in a row, each above its log-probability."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from foretype.results import TokenScore
from foretype_tui.display import number, token_label
from foretype_tui.widgets.lines import Lines, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

_HEADINGS = ("token   ", "log₂ p  ", "order   ")
_WIDEST_TOKEN = 16
_GAP = 2


class TokenStrip(Lines):
    """Shows the last tokens that fit, or those around the selected one.

    With a height of 3 it also shows the order that matched.
    """

    DEFAULT_CSS = "TokenStrip { height: 2; }"

    tokens: Sequence[TokenScore] = ()
    selected: int | None = None

    def show(self, tokens: Sequence[TokenScore], selected: int | None = None) -> None:
        if (tokens, selected) != (self.tokens, self.selected):
            self.tokens, self.selected = tokens, selected
            self.refresh()

    def draw(self, width: int) -> list[Text]:
        styles = tints(self.app)
        lines = [Text.assemble((heading, MUTED)) for heading in _HEADINGS[: self.size.height]]
        for index in self._fitting(width - len(_HEADINGS[0]) + _GAP):
            token = self.tokens[index]
            tint = styles.of(token) + (BOLD + UNDERLINE if index == self.selected else None)
            row_styles = (tint, Style.null(), MUTED)
            for line, cell, style in zip(lines, _cells(token), row_styles, strict=False):
                line.append(fitted(Text.assemble((cell, style)), _width(token) - _GAP))
                line.append(" " * _GAP)
        return lines

    def _fitting(self, room: int) -> range:
        """Grows outwards from the selected token, or back from the end."""
        count = len(self.tokens)
        start = stop = count if self.selected is None else min(self.selected, count)
        while True:
            before = (start, stop)
            if stop < count and (width := _width(self.tokens[stop])) <= room:
                stop, room = stop + 1, room - width
            if start > 0 and (width := _width(self.tokens[start - 1])) <= room:
                start, room = start - 1, room - width
            if (start, stop) == before:
                return range(start, stop)


def _cells(token: TokenScore) -> tuple[str, str, str]:
    """An unknown word gets a question mark, which shows without colour too."""
    logprob = number(token.logprob) + "?" * token.unknown
    order = "<unk>" if token.unknown else str(token.order)
    return token_label(token.token), logprob, order


def _width(token: TokenScore) -> int:
    return min(max(map(cell_len, _cells(token))), _WIDEST_TOKEN) + _GAP
