"""The app: what every screen may ask of it, and the keys that work on all of them."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.events import Event, Key, Paste
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.signal import Signal

from foretype.errors import Error
from foretype_tui.display import NOT_TEXT, visible
from foretype_tui.file import TextFile
from foretype_tui.jobs import Job, JobCancelled
from foretype_tui.live import LiveModel
from foretype_tui.terminal import OrderedScreen, without_kitty_keyboard

if TYPE_CHECKING:
    from foretype import Model


def _screen_named(name: str) -> Screen[Any]:
    """`name`/screen.py holds `NameScreen`, which is imported when it is first shown."""
    screen = getattr(import_module(f"foretype_tui.{name}.screen"), f"{name.title()}Screen")()
    assert isinstance(screen, Screen)
    return screen


class ForetypeApp(App[str]):
    """Give it a `model`, or a `live` model that names one. `line` is where the cursor starts."""

    TITLE = "Foretype"
    CSS_PATH = "app.tcss"
    DEFAULT_MODE = "write"
    INLINE_PADDING = 0
    SEED: int | None = None  # of the seeds that Generate draws
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {
        name: partial(_screen_named, name) for name in ("write", "generate", "explain", "compare")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "next_screen", "Screen", tooltip="Next screen", id="app.screen"),
        Binding("ctrl+o", "screen.pick_model", "Model", tooltip="Choose a model", id="app.model"),
        Binding("ctrl+p", "command_palette", "Menu", tooltip="Every command", id="app.palette"),
        Binding("f9,ctrl+b,ctrl+underscore", "screen.help", "Help", id="app.help"),
        Binding("ctrl+q", "quit", "Quit", priority=True, id="app.quit"),
    ]

    def __init__(
        self,
        model: Model | None = None,
        *,
        live: LiveModel | None = None,
        file: TextFile | None = None,
        inline: bool = False,
        line: int | None = None,
    ) -> None:
        super().__init__()
        self.live, self.file, self.inline, self.line = live or LiveModel(), file, inline, line
        self.live.warn = lambda message: self.say(message, "warning")
        self.started = asyncio.Event()  # set once frames reach the terminal
        self.model_changed: Signal[None] = Signal(self, "model-changed")
        self.status_changed: Signal[None] = Signal(self, "status-changed")
        self.failure: Error | None = None  # why the app could not start
        self._copied = ""
        if self.no_color:
            # Turned to grey, the terminal's own colours all come out black.
            for name in ("ansi-dark", "ansi-light"):
                self.unregister_theme(name)
        if (theme := self.live.settings.theme) != self.theme and theme in self.available_themes:
            self.theme = theme
            self.stylesheet.set_variables(self.get_css_variables())
        if model is not None:
            self.use_model(model)

    def _build_driver(self, *arguments: Any, **options: Any) -> Driver:
        return without_kitty_keyboard(super()._build_driver(*arguments, **options))

    def on_load(self) -> None:
        self.set_keymap(self.live.settings.keys)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual asks for this while the first screen mounts, and would parse all CSS twice."""
        if self.started.is_set():
            super().refresh_css(animate)

    def on_mount(self) -> None:
        self.call_later(self.started.set)
        if (theme := self.live.settings.theme) not in self.available_themes:
            self.say(f"There is no theme {theme!r}. The palette lists them.", "warning")
        self.watch(self, "theme", self._keep_theme, init=False)

    def _keep_theme(self, theme: str) -> None:
        self.live.change_setting("theme", theme)

    def on_unmount(self) -> None:
        self.live.close()

    async def on_event(self, event: Event) -> None:
        if (
            isinstance(event, Key | Paste)
            and not event.is_forwarded
            and isinstance(self.screen, OrderedScreen)
        ):
            self.app_focus = True
            self.started.set()  # a key that was typed ahead may come before `on_mount`'s call
            await self.screen.take(event)
        else:
            await super().on_event(event)

    def use_model(self, model: Model, specs: Sequence[str] = (), **options: Any) -> None:
        self.live.use(model, specs, options)
        self._announce_model()

    async def load_model(self, specs: Sequence[str], **options: Any) -> bool:
        """Shows progress in the header. False if a later load overtook it. Raises `Error`."""
        loading = self.live.load(specs, options)
        try:
            await loading.wait(lambda: self.status_changed.publish(None))
        except JobCancelled:
            return False
        finally:
            if self.live.loading is loading:
                self.live.loading = None
            self.status_changed.publish(None)
        self.live.adopt(loading)
        self._announce_model()
        return True

    def _announce_model(self, with_network: bool = False) -> None:
        self.model_changed.publish(None)
        self.status_changed.publish(None)
        if self.live.neural and not with_network:
            self.run_worker(self._add_network(), group="neural", exclusive=True)

    async def _add_network(self) -> None:
        await Job(lambda _: self.live.add_network()).wait(lambda: None)
        self._announce_model(with_network=True)

    def say(self, message: object, severity: SeverityLevel = "information") -> None:
        """A toast that shows `message` as text, never as markup."""
        timeout = 3 if severity == "information" else 10
        text = visible(str(message), multiline=True)
        self.notify(text, severity=severity, timeout=timeout, markup=False)

    @property
    def clipboard(self) -> str:
        return self._copied

    def copy_to_clipboard(self, text: str) -> None:
        self._send_to_clipboard(text)

    def copy(self, text: str) -> None:
        self.say(self._send_to_clipboard(text))

    def _send_to_clipboard(self, text: str) -> str:
        """Returns what to tell the user. A damaged byte stays itself only inside the app."""
        self._copied, text = text, text.translate(NOT_TEXT)
        super().copy_to_clipboard(text)
        if self.is_headless or "TMUX" not in os.environ:
            return "Copied. If your terminal blocks that, select with Shift and the mouse."
        if _copy_in_tmux(text):
            return "Copied to tmux's buffer, and to the clipboard if your terminal allows it."
        return "To copy out of tmux, run `tmux set -g set-clipboard on`, then copy again."

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, OrderedScreen):
            yield from screen.commands()
        for mode in self.MODES:
            if mode != self.current_mode and not self.inline:
                yield SystemCommand(f"Go to {mode.title()}", "", partial(self.action_show, mode))
        yield SystemCommand("Change the theme", "", self.action_change_theme)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.inline and action in ("next_screen", "show"))

    async def action_show(self, mode: str) -> None:
        if self.live.predictor:
            await self.switch_mode(mode)
        else:
            self.say("The other screens open once there is a model.")

    async def action_next_screen(self) -> None:
        modes = list(self.MODES)
        await self.action_show(modes[(modes.index(self.current_mode) + 1) % len(modes)])

    async def action_quit(self) -> None:
        """The Write screen decides, since it may hold unsaved text."""
        await self.run_action("leave", self.get_screen_stack("write")[0])


def _copy_in_tmux(text: str) -> bool:
    """By default tmux ignores a program's request to set the clipboard, but takes a command."""
    import subprocess

    command = ["tmux", "load-buffer", "-w", "-"]
    try:
        subprocess.run(command, input=text.encode(), capture_output=True, timeout=2, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
