"""Small questions over a screen, and its help."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.style import Style
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.events import Click
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from foretype.errors import Error
from foretype_tui.display import visible
from foretype_tui.terminal import OrderedScreen
from foretype_tui.widgets.tints import BOLD, MUTED, tints

Accept = Callable[[str], Awaitable[None] | None]


class Dialog(OrderedScreen, ModalScreen[None]):
    """A box in the middle of the screen. Typing goes to its Input, if it has one."""

    CSS_PATH = Path(__file__).with_suffix(".tcss")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "Close"),
        Binding("ctrl+q", "quit", "Quit", id="app.quit"),
    ]

    def box(self, title: str, keys: str) -> Vertical:
        box = Vertical(classes="panel box")
        box.border_title, box.border_subtitle = title, keys
        return box

    def take_paste(self, text: str) -> None:
        for field in self.query(Input):
            self.set_focus(field)
            field.replace(visible(text.strip("\r\n")), *field.selection)

    async def action_close(self) -> None:
        self.app.pop_screen()

    async def action_quit(self) -> None:
        await self.action_close()
        await self.app.action_quit()


class Choice(NamedTuple):
    key: str  # a letter, "escape", or "" for none
    label: str
    action: Callable[[], Awaitable[None] | None] = lambda: None


class ChoiceDialog(Dialog):
    """Escape takes the last choice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move(1)", "Next"),
        Binding("up,shift+tab", "move(-1)", "Previous"),
        Binding("enter", "choose", "Choose"),
    ]

    def __init__(self, title: str, message: str, *choices: Choice) -> None:
        super().__init__()
        self._heading, self.message, self.choices = title, message, choices
        self._highlighted = 0
        self._body = Static()

    def compose(self) -> ComposeResult:
        self.action_move(0)
        with self.box(self._heading, "↑↓ enter"):
            yield self._body

    def action_move(self, step: int) -> None:
        self._highlighted = (self._highlighted + step) % len(self.choices)
        accent = tints(self.app).accent
        lines = [Text(visible(self.message, multiline=True)), Text()]
        for index, choice in enumerate(self.choices):
            chosen = index == self._highlighted
            line = Text.assemble(
                ("▸ " if chosen else "  ", accent),
                (f"{choice.key[:3]:4}", accent + BOLD),
                (choice.label, BOLD if chosen else ""),
            )
            line.stylize(Style.from_meta({"choice": index}))
            lines.append(line)
        self._body.update(Text("\n").join(lines))

    async def take_character(self, character: str) -> None:
        keys = [choice.key for choice in self.choices]
        if character.lower() in keys:
            await self.action_choose(keys.index(character.lower()))

    def on_click(self, event: Click) -> None:
        if "choice" in event.style.meta:
            self.app.call_later(self.action_choose, event.style.meta["choice"])

    async def action_choose(self, index: int | None = None) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
            if then := self.choices[self._highlighted if index is None else index].action():
                await then

    async def action_close(self) -> None:
        await self.action_choose(-1)


class Field(Input):
    """An Input whose Enter goes straight to its dialog."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.submit", "Submit")]

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False, compact=True)
        self._first_value = value

    def on_mount(self) -> None:
        self.value = self._first_value
        self.select_all()
        self.screen.set_focus(self)


class InputDialog(Dialog):
    """Asks for a value. It stays open, with the reason, if `accept` raises an `Error`.

    Whatever `accept` returns is awaited once the dialog has closed.
    """

    def __init__(self, title: str, hint: str, value: str, accept: Accept) -> None:
        super().__init__()
        self._heading, self._accept = title, accept
        self._field = Field(value)
        self._note = Static(Text(hint, MUTED))

    def compose(self) -> ComposeResult:
        with self.box(self._heading, "enter to go on · esc to go back"):
            yield from (self._field, self._note)

    def take_paste(self, text: str) -> None:
        super().take_paste(" ".join(text.splitlines()))

    async def action_submit(self) -> None:
        try:
            then = self._accept(self._field.value)
        except Error as error:
            self._note.update(Text(visible(str(error)), tints(self.app).levels[3]))
        else:
            self.app.pop_screen()
            if then:
                await then


class Help(Dialog):
    """What a screen shows, and each of its keys."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,f9,ctrl+b", "close", "Close")]

    def __init__(self, about: str, keys: list[tuple[str, ActiveBinding]]) -> None:
        super().__init__()
        self._about, self._keys = about, keys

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
