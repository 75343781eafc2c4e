"""Panels that draw their own lines, and the helpers that lay a line out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.events import Click
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from foretype_tui.display import visible
from foretype_tui.widgets.tints import MUTED, tints

_NARROWEST = 8  # cells; a narrower panel is drawn at this width and then cut


class Lines(Widget):
    """Shows the lines that `draw` returns, cut to fit. It needs a height from CSS.

    Unlike `Static.update`, a `refresh` here never lays the screen out again.
    """

    ALLOW_SELECT = False
    _lines: list[Text] | None
    _base: Style  # `rich_style`, which is worked out anew at each use

    @property
    def link_style(self) -> Style:
        """What can be clicked keeps its own look, not a link's."""
        return Style()

    def draw(self, width: int) -> list[Text]:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines = None  # Textual asks for no line that it has cached
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._lines is None:
            self._lines, self._base = self.draw(max(self.size.width, _NARROWEST)), self.rich_style
        style, width = self._base, self.size.width
        if y >= len(self._lines):
            return Strip.blank(width, style)
        line = self._lines[y]
        # Text.render drops the base style of a text that has no spans.
        strip = Strip(Text.assemble(line).render(self.app.console))
        return strip.adjust_cell_length(width).apply_style(style)


class Page(NamedTuple):
    lines: Sequence[Text]
    chosen: range = range(0)


class Pane(Lines):
    """It scrolls, and keeps its chosen lines in view.

    `picked` is told the number that `clickable` gave to whatever was clicked.
    """

    def __init__(self, picked: Callable[[int], None] | None = None, id: str | None = None) -> None:
        super().__init__(classes="panel", id=id)
        self._picked = picked
        self._top = 0
        self._followed: range | None = None

    def page(self, width: int) -> Page:
        raise NotImplementedError

    def draw(self, width: int) -> list[Text]:
        height = self.size.height
        lines, chosen = self.page(width - 1)
        if chosen and chosen != self._followed:
            self._top = min(max(self._top, chosen.stop - height), chosen.start)
        self._followed = chosen
        self._top = top = max(min(self._top, len(lines) - height), 0)
        if len(lines) <= height:
            return list(lines)
        thumb = max(height * height // len(lines), 1)
        first = round((height - thumb) * top / (len(lines) - height))
        return [
            Text.assemble(
                fitted(line.copy(), width - 1), ("▐" if 0 <= y - first < thumb else "", MUTED)
            )
            for y, line in enumerate(lines[top : top + height])
        ]

    def scroll_lines(self, lines: int) -> None:
        self._top += lines
        self.refresh()

    def rewind(self) -> None:
        self._top, self._followed = 0, None
        self.refresh()

    def on_resize(self) -> None:
        self._followed = None

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-1)

    def on_click(self, event: Click) -> None:
        if self._picked and "pick" in event.style.meta:
            self._picked(event.style.meta["pick"])

    def wrap(self, text: Text, width: int) -> list[Text]:
        return list(text.wrap(self.app.console, max(width, 2), overflow="fold"))

    def problem(self, message: str, width: int) -> list[Text]:
        return self.wrap(Text(visible(message, multiline=True), tints(self.app).levels[3]), width)


def clickable(text: Text, number: int) -> Text:
    text.stylize(Style.from_meta({"pick": number}))
    return text


def around(chosen: int, sizes: list[int], room: int) -> range:
    """The places that fit in `room`, taken in turn from each side of the chosen one."""
    start, stop = chosen, chosen + 1
    for at in sorted(range(len(sizes)), key=lambda at: abs(at - chosen)):
        if sum(sizes[min(start, at) : max(stop, at + 1)]) > room:
            break
        start, stop = min(start, at), max(stop, at + 1)
    return range(start, stop)


def fitted(text: Text, width: int) -> Text:
    """`text` padded or cut to exactly `width` cells."""
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with a text at each edge. The left one gives way."""
    return Text.assemble(fitted(left, width - right.cell_len - 1), " ", right)
