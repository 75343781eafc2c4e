"""A panel of drawn lines that scrolls, and keeps its chosen lines in view."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.events import Click, MouseScrollDown, MouseScrollUp

from foretype_tui.display import visible
from foretype_tui.widgets.lines import Lines, fitted
from foretype_tui.widgets.tints import MUTED, tints


class Page(NamedTuple):
    lines: Sequence[Text]
    chosen: range = range(0)


class Pane(Lines):
    """`picked` is told the number that `clickable` gave to whatever was clicked."""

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
                fitted(line.copy(), width - 1), ("▐" * (first <= y < first + thumb), MUTED)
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

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.scroll_lines(1)

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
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
