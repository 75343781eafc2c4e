"""The app: its screens, and the keys and commands that work on all of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.events import Event, Key, Paste
from textual.screen import Screen

from foretype.errors import Error
from foretype_tui.base import BaseApp
from foretype_tui.file import TextFile
from foretype_tui.live import LiveModel
from foretype_tui.loading import Loading, absolute_spec
from foretype_tui.settings import Settings
from foretype_tui.storage import NORMAL, StoragePolicy
from foretype_tui.widgets.ordered import OrderedKeys
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.write.screen import WriteScreen

if TYPE_CHECKING:
    from foretype import Model


def _lazy(name: str) -> Callable[[], Screen[Any]]:
    """`name`/screen.py holds `NameScreen`, imported when it is first shown."""
    return lambda: getattr(import_module(f"foretype_tui.{name}.screen"), f"{name.title()}Screen")()


class ForetypeApp(BaseApp):
    TITLE = "Foretype"
    CSS_PATH = "app.tcss"
    DEFAULT_MODE = "write"
    INLINE_PADDING = 0
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {
        "write": lambda: WriteScreen(),
        "generate": _lazy("generate"),
        "explain": _lazy("explain"),
        "compare": _lazy("compare"),
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "next_screen", "Screen", tooltip="Next screen", id="app.screen"),
        Binding("ctrl+o", "pick_model", "Model", tooltip="Choose a model", id="app.model"),
        Binding(
            "ctrl+p",
            "command_palette",
            "Menu",
            priority=True,
            tooltip="Every command",
            id="app.palette",
        ),
        Binding("f9,ctrl+b,ctrl+underscore", "help", "Help", id="app.help"),
        Binding("ctrl+q", "quit", "Quit", priority=True, id="app.quit"),
    ]

    def __init__(
        self,
        model: Model | None = None,
        *,
        loading: Loading | None = None,
        file: TextFile | None = None,
        settings: Settings | None = None,
        storage: StoragePolicy = NORMAL,
        inline: bool = False,
        line: int | None = None,
    ) -> None:
        """Give a `model`, or the `loading` of one."""
        super().__init__(LiveModel(storage, loading), file, settings or Settings(), inline)
        self.line = line
        self.failure: Error | None = None  # why the app could not start
        self.after_first_paint: list[Callable[[], None]] = []
        if self.no_color:
            # Turned to grey, the terminal's own colours all come out black.
            for name in ("ansi-dark", "ansi-light"):
                self.unregister_theme(name)
        if self.settings.theme != self.theme and self.settings.theme in self.available_themes:
            self.theme = self.settings.theme
            self.stylesheet.set_variables(self.get_css_variables())
        if model is not None:
            self.use_model(model)

    async def on_load(self) -> None:
        self.set_keymap(self.settings.keys)
        if self.live.loading and self.live.loading.result.done():
            await self._load_first_model(self.live.loading)  # in time for the first paint

    def refresh_css(self, animate: bool = True) -> None:
        """Textual asks for this while the first screen mounts, and would parse all CSS twice."""
        if self.started.is_set():
            super().refresh_css(animate)

    async def on_mount(self) -> None:
        self.call_later(self.started.set)
        for job in self.after_first_paint:
            self.call_after_refresh(job)
        if self.settings.theme not in self.available_themes:
            self.say(
                f"There is no theme {self.settings.theme!r}. The palette lists them.", "warning"
            )
        if self.settings.keys:
            write = self.write_screen
            self.check_key_names(self, write, write.editor, modes=self.MODES)
        self.watch(self, "theme", self._keep_theme, init=False)
        if self.live.loading:
            self.run_worker(self._load_first_model(self.live.loading))
        if (file := self.file) and file.guessed:
            self.say(file.guessed, "warning")
        elif file and file.opened and file.opened.damaged and not self.write_screen.controller.git:
            self.say(file.opened.damaged, "warning")
        await self.write_screen.controller.drafts.offer()

    def on_unmount(self) -> None:
        self.live.close()

    async def on_event(self, event: Event) -> None:
        if (
            isinstance(event, Key | Paste)
            and not event.is_forwarded
            and isinstance(self.screen, OrderedKeys)
        ):
            self.app_focus = True
            await self.screen.take(event)
        else:
            await super().on_event(event)

    async def _load_first_model(self, loading: Loading) -> None:
        try:
            await self.finish_loading(loading)
        except Error as error:
            if self.screen_stack and self.write_screen.controller.modified:
                self.say(error, "error")
            else:
                self.failure = error
                self.exit(return_code=1)

    @property
    def write_screen(self) -> WriteScreen:
        return WriteScreen.of(self)

    @property
    def text(self) -> str:
        return self.write_screen.editor.text

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, BaseScreen):
            yield from screen.commands()
        for mode in self.MODES:
            if mode != self.current_mode and not self.inline:
                yield SystemCommand(f"Go to {mode.title()}", "", partial(self.action_show, mode))
        yield SystemCommand("Change the theme", "", self.action_change_theme)
        if len(self.live.specs) == 1 and self.live.storage.writes_user_data:
            yield SystemCommand("Make this corpus or model the default", "", self._keep_model)

    def _keep_theme(self, theme: str) -> None:
        self.keep_setting("theme", theme)

    def _keep_model(self) -> None:
        if self.keep_setting("model", absolute_spec(self.live.specs[0])):
            self.say(f"{self.live.specs[0]} is now the default.")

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

    async def action_pick_model(self) -> None:
        from foretype_tui.picker import Picker

        await self.push_screen(Picker())

    async def action_help(self) -> None:
        from foretype_tui.help import Help

        if isinstance(self.screen, BaseScreen):
            await self.push_screen(Help(self.screen))

    async def action_quit(self) -> None:
        await self.write_screen.controller.quit()
