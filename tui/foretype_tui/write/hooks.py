"""All that saving, leaving and keeping drafts need of the app."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from textual.notifications import SeverityLevel

from foretype_tui.widgets.dialogs import ChoiceDialog, InputDialog


class Hooks(NamedTuple):
    ask: Callable[[InputDialog | ChoiceDialog], Awaitable[object]]
    say: Callable[[object, SeverityLevel], None]
    exit: Callable[[str | None, int], None]
    on_saved: Callable[[], None]
    on_learned: Callable[[], None]
