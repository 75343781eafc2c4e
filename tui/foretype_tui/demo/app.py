"""The app, with a tour at its keyboard."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from pathlib import Path

from rich.style import Style
from rich.text import Text
from textual.events import Event, InputEvent, Key, Paste
from textual.pilot import Pilot
from textual.screen import Screen
from textual.worker import Worker

from foretype import Model
from foretype.errors import Error
from foretype.support.files import write_atomically
from foretype_tui.app import ForetypeApp
from foretype_tui.demo.tour import Keystroke, ModelChoice, Tour, pressed, typed
from foretype_tui.display import visible
from foretype_tui.live import DEMO, LiveModel
from foretype_tui.settings import Settings
from foretype_tui.widgets.lines import Lines, spread
from foretype_tui.widgets.tints import BOLD
from foretype_tui.write.screen import WriteScreen

_TYPING, _PRESSING = 0.07, 0.55  # seconds before a key
_TICK = 0.02  # seconds
_BETWEEN = "between"  # an empty mode, shown while the others are made afresh
_KEY = Style(reverse=True, bold=True)
_KEYS_SHOWN = 4


class DemoApp(ForetypeApp):
    CSS_PATH = "../app.tcss"
    SEED = 0  # a tour shows the same sentences in the room as in rehearsal

    def __init__(
        self,
        tour: Tour,
        models: Mapping[ModelChoice, Model],
        screenshots: Path | None = None,
        *,
        timed: bool = True,
    ) -> None:
        """Unless it is `timed`, the tour plays as fast as it can and the app then ends."""
        super().__init__(live=LiveModel(Settings(theme=tour.theme), DEMO))
        self.tour, self._models, self._screenshots, self._timed = tour, models, screenshots, timed
        self.place = (0, False)  # the step, and whether all its keys have been pressed
        self._goal = self.place if timed else (len(tour.steps), True)  # the tour hurries there
        self.caption = ""
        self.keys: list[str] = []  # pressed in this step
        self._captions: dict[object, Caption] = {}  # by screen
        self.playing, self.paused, self._rewinding = True, False, False
        self._player: Worker[None] | None = None
        self._sent: Key | None = None  # the tour's own key, and not the presenter's
        self.add_mode(_BETWEEN, Screen)
        self._use(tour.steps[0].model)

    def on_ready(self) -> None:
        self._player = self.run_worker(self._play())

    async def on_event(self, event: Event) -> None:
        is_input = isinstance(event, InputEvent | Paste) and not event.is_forwarded
        if not (self.playing and is_input) or event is self._sent:
            await super().on_event(event)
        elif isinstance(event, Key):
            self._control(event.key)

    def _control(self, key: str) -> None:
        if key == "space":
            self.paused = not self.paused
        elif key in ("right", "down", "pagedown"):
            self._skip(1)
        elif key in ("left", "up", "pageup"):
            self._skip(-1)
        elif key == "escape":
            self.playing = False
        elif key in ("ctrl+q", "ctrl+c"):
            self.exit()
        self._show_caption()

    def _skip(self, steps: int) -> None:
        """While paused, the step is shown with its keys already pressed."""
        heading_for = self._goal if self._rewinding or self.hurried else self.place
        self._goal = (min(max(heading_for[0] + steps, 0), len(self.tour.steps)), self.paused)
        self._rewinding = self._goal < self.place

    @property
    def hurried(self) -> bool:
        return self.place < self._goal

    @property
    def _goes_on(self) -> bool:
        return self.playing and not self._rewinding

    async def _play(self) -> None:
        """To go back, the tour starts again and hurries to that step."""
        try:
            while self.playing:
                async for seconds in self._perform():
                    while self._goes_on and not self.hurried and (seconds > 0 or self.paused):
                        await asyncio.sleep(_TICK)
                        seconds -= 0 if self.paused else _TICK
                    if not self._goes_on:
                        break
                if self._rewinding:
                    await self._start_afresh()
                else:
                    self.playing = False
        except Error as error:
            self.failure = error
        if self.failure or not self._timed:
            self.exit(return_code=int(bool(self.failure)))
        else:
            self.animation_level = "full"
            self._show_caption()
            self.say("The keyboard is yours. Nothing is saved or learned.")

    async def _perform(self) -> AsyncIterator[float]:
        """Plays the steps, and gives the seconds of each pause between their keys."""
        for number, step in enumerate(self.tour.steps):
            self.place, self.caption, self.keys = (number, False), step.caption, []
            if (step.model and number) or step.neural:
                self.live.neural = step.neural
                self._use(step.model)
            if step.screen:
                await self._show(step.screen)
            await self._settle()
            for each in step.strokes:
                for key in written(each, WriteScreen.of(self)) if isinstance(each, str) else [each]:
                    yield _PRESSING if key.shown else _TYPING
                    self.keys += filter(None, [key.shown])
                    self._sent = Key(key.key, key.character)
                    self.post_message(self._sent)
                    await self._settle()
            if step.neural and self.live.predictor and (refiner := self.live.predictor.neural):
                await asyncio.to_thread(refiner.wait)
            self.place = (number, True)
            if self._screenshots:
                await Pilot(self).pause(0.05)
                save_picture(self, self._screenshots, step.picture)
            yield step.wait

    def _use(self, named: ModelChoice | None) -> None:
        """A model that the tour names starts plain, so that its numbers are the textbook's."""
        choice = named or ModelChoice()
        options = dict(choice.options)
        self.use_model(self._models[choice], choice.specs, **options)
        self.live.plain = named is not None and options.get("smoothing") != "mixture"
        self.model_changed.publish(None)

    async def _settle(self) -> None:
        """Waits for the work that a key began, so that the next key meets its results."""
        self.animation_level = "none" if self.hurried else "full"
        self._show_caption()
        while self._goes_on:
            await Pilot(self).pause(0.001)
            if all(each is self._player or each.is_finished for each in self.workers):
                break
            await asyncio.sleep(_TICK)

    def _show_caption(self) -> None:
        screen = self.screen_stack[0]
        if screen not in self._captions:
            screen.mount(self._captions.setdefault(screen, Caption()))
        for caption in self._captions.values():
            caption.display = self.playing and bool(self.caption or self.paused)
            caption.refresh()

    async def _show(self, mode: str) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        await self.switch_mode(mode)

    async def _start_afresh(self) -> None:
        self._rewinding, self.place = False, (0, False)
        self.clear_notifications()
        await self._show(_BETWEEN)
        for mode, screen in self.MODES.items():
            await self.remove_mode(mode)
            self.add_mode(mode, screen)
        if self.live.loading:
            self.live.loading.cancelled = True
        self.live.paused = self.live.neural = False
        self.theme = self.tour.theme
        self._use(self.tour.steps[0].model)
        await self.switch_mode(self.DEFAULT_MODE)


class Caption(Lines):
    """The caption, the keys being pressed and the controls. It takes the footer's place."""

    DEFAULT_CSS = """
    Caption { dock: bottom; height: 3; padding: 0 1; background: $primary-muted; color: $text; }
    """

    app: DemoApp

    def draw(self, width: int) -> list[Text]:
        app = self.app
        lines = [*Text(visible(app.caption), BOLD).wrap(app.console, width), Text()][:2]
        keys = Text(" ").join(Text(f" {visible(key)} ", _KEY) for key in app.keys[-_KEYS_SHOWN:])
        state = "PAUSED · space plays" if app.paused else "space pauses"
        place = f"{app.place[0] + 1}/{len(app.tour.steps)}"
        return [*lines, spread(keys, Text(f"{place} · {state} · ←→ step · esc takes over"), width)]


def written(text: str, screen: WriteScreen) -> Iterator[Keystroke]:
    """The keys that enter a text with whatever suggestions fit it, so a tour outlives its model.

    Each stroke must have been taken before the next is asked for.
    """
    editor = screen.editor
    while text:
        gains = [_gain(text, screen, index) for index in range(screen.live.settings.suggestions)]
        if (gain := max(gains)) > 1:
            index = gains.index(gain)
            yield pressed(
                "tab"
                if screen.offers.suggestion() is screen.offers.suggestion(index)
                else f"f{index + 1}"
            )
            spaced = text[gain] == editor.text[editor.cursor - 1] == " "
            text = text[gain + spaced :]
        else:
            yield from typed(text[0])
            text = text[1:]


def _gain(text: str, screen: WriteScreen, index: int) -> int:
    """How much of `text` a suggestion enters. What follows must want its space, or remove it."""
    if (suggestion := screen.offers.suggestion(index)) is None:
        return 0
    begun = screen.editor.text[suggestion.start : screen.editor.cursor]
    if not (suggestion.text.startswith(begun) and (begun + text).startswith(suggestion.text)):
        return 0
    gain = len(suggestion.text) - len(begun)
    following = text[gain : gain + 1]
    return (
        gain if following in (" ", "\n") or screen.live.model.tokenizer.attaches(following) else 0
    )


def save_picture(app: DemoApp, folder: Path, name: str) -> None:
    """Saves a screenshot that stands alone."""
    # Rich's template fetches its font from the web; without that, the viewer's own is used.
    svg = re.sub(
        r"\s*@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL
    )
    svg = svg.replace("Fira Code, monospace", "Fira Code, Menlo, Consolas, monospace")
    # Some viewers trim the spaces around each run of text.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / f"{name}.svg", [svg.encode()])
    except OSError as error:
        raise Error(f"Can't save in {folder}: {error.strerror}. Name another folder.") from error
