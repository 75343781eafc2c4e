"""The app: its screens, the live model and the keys that work everywhere."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.signal import Signal

import foretype
from foretype.paths import memory_file
from foretype_tui.display import visible
from foretype_tui.loading import Loading
from foretype_tui.settings import Settings
from foretype_tui.widgets.screen import BaseScreen
from foretype_tui.write.screen import WriteScreen

if TYPE_CHECKING:
    from foretype import Model, Predictor


def _lazy(name: str) -> Callable[[], Screen[Any]]:
    """`name`/screen.py holds `NameScreen`, imported when it is first shown."""
    return lambda: getattr(import_module(f"foretype_tui.{name}.screen"), f"{name.title()}Screen")()


class ForetypeApp(App[str]):
    TITLE = "Foretype"
    CSS_PATH = "app.tcss"
    DEFAULT_MODE = "write"
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {
        "write": lambda: WriteScreen(),
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "next_screen", "Screen", tooltip="Next screen", id="app.screen"),
        Binding("ctrl+q", "quit", "Quit", priority=True, id="app.quit"),
    ]

    def __init__(
        self,
        model: Model | None = None,
        *,
        settings: Settings | None = None,
        private: bool = False,
        sandbox: bool = False,
    ) -> None:
        """`sandbox` reads and writes none of the user's settings, memory, drafts or files."""
        super().__init__()
        self.settings = settings or Settings()
        self.private = private
        self.sandbox = sandbox
        self.plain = False
        self.paused = False
        self.model_specs: list[str] = []
        self.model_options: dict[str, Any] = {}
        self.loading_model: Loading | None = None
        self.predictor: Predictor | None = None
        self.model_changed: Signal[Model] = Signal(self, "model-changed")
        self.status_changed: Signal[None] = Signal(self, "status-changed")
        if model is not None:
            self.use_model(model)

    @property
    def ready(self) -> bool:
        """Whether there is a model yet. Only Write is shown until there is."""
        return self.predictor is not None

    @property
    def model(self) -> Model:
        assert self.predictor is not None
        return self.predictor.model

    @property
    def scorer(self) -> Model | Predictor:
        """Where the numbers on the Write screen come from."""
        assert self.predictor is not None
        return self.model.plain if self.plain else self.predictor

    @property
    def learning_state(self) -> str:
        if self.sandbox:
            return "demo"
        return "private" if self.private else "paused" if self.paused else "learning"

    @property
    def write_screen(self) -> WriteScreen:
        screen = self.get_screen_stack("write")[0]
        assert isinstance(screen, WriteScreen)
        return screen

    @property
    def text(self) -> str:
        return self.write_screen.editor.text

    @property
    def cursor_offset(self) -> int:
        return self.write_screen.cursor_offset

    def send_to_write(self, text: str) -> None:
        self.switch_mode("write")
        self.write_screen.insert_generated(text)

    def use_model(
        self, model: Model, specs: Sequence[str] = (), options: Mapping[str, Any] | None = None
    ) -> None:
        """Make `model` the live one. `specs` and `options` say how to load it again."""
        if self.predictor is not None:
            self.predictor.close()
        memory = None if self.sandbox else memory_file()
        self.predictor = foretype.Predictor(model, memory, private=self.private)
        self.model_specs = list(specs) or [model.name]
        self.model_options = dict(options or {})
        self.announce_model()

    def announce_model(self) -> None:
        self.model_changed.publish(self.model)
        self.status_changed.publish(None)

    async def load_model(self, specs: Sequence[str], **options: Any) -> None:
        """Load in a thread, with progress in the header. Raises `foretype.Error`."""
        await self._finish(Loading(specs, options, cache=not self.private))

    async def _finish(self, loading: Loading) -> None:
        if self.loading_model:
            self.loading_model.cancelled = True
        self.loading_model = loading
        ticker = self.set_interval(0.1, partial(self.status_changed.publish, None))
        try:
            model = await asyncio.wrap_future(loading.result)
            loading.check()
        finally:
            loading.cancelled = True
            ticker.stop()
            if self.loading_model is loading:
                self.loading_model = None
            self.status_changed.publish(None)
        self.use_model(model, loading.specs, loading.options)
        for note in loading.notes:
            self.say(note)

    def say(self, message: object, severity: SeverityLevel = "information") -> None:
        """A toast that shows `message` as text, never as markup."""
        timeout = 3 if severity == "information" else 10
        text = visible(str(message), multiline=True)
        self.notify(text, severity=severity, timeout=timeout, markup=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, BaseScreen):
            yield from screen.commands()
        for mode in self.MODES:
            if mode != self.current_mode:
                yield SystemCommand(f"Go to {mode.title()}", "", partial(self.action_show, mode))
        yield SystemCommand("Change the theme", "", self.action_change_theme)

    async def action_show(self, mode: str) -> None:
        if self.ready:
            await self.switch_mode(mode)
        else:
            self.say("The other screens open once there is a model.")

    async def action_next_screen(self) -> None:
        modes = list(self.MODES)
        await self.action_show(modes[(modes.index(self.current_mode) + 1) % len(modes)])
