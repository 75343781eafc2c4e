"""The bar under the screen during a tour: the caption, the keys being pressed and the controls."""

from dataclasses import dataclass, field

from rich.style import Style
from rich.text import Text

from foretype_tui.display import visible
from foretype_tui.widgets.lines import Lines, spread
from foretype_tui.widgets.tints import BOLD

_KEY = Style(reverse=True, bold=True)
_KEYS_SHOWN = 4


@dataclass
class CaptionState:
    caption: str = ""
    keys: list[str] = field(default_factory=list)
    status: str = ""


class Caption(Lines):
    """It takes the footer's place, since the footer's keys wait until the tour is over."""

    DEFAULT_CSS = """
    Caption { dock: bottom; height: 3; padding: 0 1; background: $primary-muted; color: $text; }
    """

    def __init__(self, state: CaptionState) -> None:
        super().__init__()
        self._state = state

    def draw(self, width: int) -> list[Text]:
        state = self._state
        lines = [*Text(visible(state.caption), BOLD).wrap(self.app.console, width), Text()][:2]
        keys = Text(" ").join(Text(f" {visible(key)} ", _KEY) for key in state.keys[-_KEYS_SHOWN:])
        return [*lines, spread(keys, Text(state.status), width)]
