"""The help panel: what a screen shows, and each of its keys."""

from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from foretype_tui.widgets.dialogs import Dialog
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.widgets.tints import BOLD, MUTED, tints


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,f9,ctrl+b", "close", "Close")]

    def __init__(self, screen: BaseScreen) -> None:
        super().__init__()
        self._about = screen.HELP or ""
        self._keys = screen.named_bindings()

    def compose(self) -> ComposeResult:
        styles = tints(self.app)
        table = Table.grid(padding=(0, 2), expand=True)
        table.add_column(style=styles.accent + BOLD, no_wrap=True)
        table.add_column(ratio=1)
        table.add_column(style=MUTED, no_wrap=True)
        for keys, (_, binding, *_) in self._keys:
            cells = (keys, binding.tooltip or binding.description, binding.id or "")
            table.add_row(*map(Text, cells))
        with self.box(f"Help: {self.app.current_mode.title()}", "↑↓ scroll · esc close"):
            yield VerticalScroll(
                Static(Text(self._about)),
                Static(Text.assemble("Tints: ", styles.legend())),
                Static(table),
                Static(Text("^ is Ctrl. The settings file remaps a key by its grey name.", MUTED)),
            )
