"""Screens that hold no editor, so that plain letters can be their keys."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Key, Paste
from textual.widgets import Static

from foretype.errors import Error
from foretype_tui.display import visible
from foretype_tui.widgets.dialogs import Dialog, Field
from foretype_tui.widgets.ordered import OrderedKeys
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.widgets.tints import MUTED, tints


class LetteredScreen(OrderedKeys, BaseScreen):
    AUTO_FOCUS: ClassVar[str] = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def on_mount(self) -> None:
        """The app can't check these names at its start, before the screen is imported."""
        known = {binding.id or "" for binding in Binding.make_bindings(self.BINDINGS)}
        owners = {name.partition(".")[0] for name in known}
        for name in self.app.settings.keys.keys() - known:
            if name.partition(".")[0] in owners:
                self.app.say(
                    f"The settings remap {name!r}, which is no action. See help.", "warning"
                )

    async def take(self, event: Key | Paste) -> None:
        if isinstance(event, Paste):
            self.take_paste(event.text)
        elif active := self.active_bindings.get(event.key):
            await self.app.run_action(active.binding.action, active.node)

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


class Ask(Dialog):
    """Asks for a value. It stays open, with the reason, if `accept` raises an `Error`."""

    def __init__(self, title: str, hint: str, value: str, accept: Callable[[str], None]) -> None:
        super().__init__()
        self._heading, self._accept = title, accept
        self._field = Field("")
        self._value = value
        self._note = Static(Text(hint, MUTED))

    def compose(self) -> ComposeResult:
        with self.box(self._heading, "enter to go on · esc to go back"):
            yield from (self._field, self._note)

    def on_mount(self) -> None:
        self._field.value = self._value
        self._field.select_all()
        self.set_focus(self._field)

    def take_paste(self, text: str) -> None:
        super().take_paste(" ".join(text.splitlines()))

    def action_submit(self) -> None:
        try:
            self._accept(self._field.value)
        except Error as error:
            self._note.update(Text(visible(str(error)), tints(self.app).levels[3]))
        else:
            self.app.pop_screen()
