"""Screens that hold no editor, so that plain letters can be their keys."""

from typing import ClassVar

from textual.binding import Binding
from textual.events import Key, Paste

from foretype_tui.widgets.ordered import OrderedKeys
from foretype_tui.widgets.screen import BaseScreen


class LetteredScreen(OrderedKeys, BaseScreen):
    AUTO_FOCUS: ClassVar[str] = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def on_mount(self) -> None:
        """The app can't check these names at its start, before the screen is imported."""
        self.app.check_key_names(self)

    async def take(self, event: Key | Paste) -> None:
        if isinstance(event, Paste):
            self.take_paste(event.text)
        else:
            await self.run_binding(event.key)

    def take_paste(self, text: str) -> None:
        """Does nothing, unless the screen has a use for text."""

    def key_for(self, name: str) -> str:
        """The key of the binding with this id as it is shown, after any remapping."""
        for active in self.active_bindings.values():
            if active.binding.id == name:
                return self.app.get_key_display(active.binding)
        return ""


def bind(name: str, keys: str, action: str, tooltip: str, footer: str = "") -> Binding:
    """A key that is in the footer if it has a label for it."""
    return Binding(keys, action, footer or tooltip, bool(footer), tooltip=tooltip, id=name)
