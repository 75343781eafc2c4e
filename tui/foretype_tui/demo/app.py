"""The app, with a tour at its keyboard."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from textual.events import Event, InputEvent, Key, Paste
from textual.screen import Screen
from textual.worker import Worker

from foretype import Model
from foretype.errors import Error
from foretype_tui.app import ForetypeApp
from foretype_tui.demo.caption import Caption, CaptionState
from foretype_tui.demo.keys import Keystroke
from foretype_tui.demo.pictures import save_picture
from foretype_tui.demo.playback import Interrupted, Playback, TourPosition
from foretype_tui.demo.tour import ModelChoice, Step, Tour
from foretype_tui.demo.writer import written
from foretype_tui.live import DEMO, LiveModel
from foretype_tui.settings import Settings
from foretype_tui.write.screen import WriteScreen

_TYPING, _PRESSING = 0.07, 0.55  # seconds before a key
_BETWEEN = "between"  # an empty mode, shown while the others are made afresh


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
        self.playback = Playback(len(tour.steps), timed=timed)
        self.caption = CaptionState()
        self._captions: dict[str, Caption] = {}  # by mode
        self.playing = True
        self._player: Worker[None] | None = None
        self._sent: tuple[Key, asyncio.Event] | None = None
        self.add_mode(_BETWEEN, Screen)
        self._use(tour.steps[0].model)

    def on_ready(self) -> None:
        self._player = self.run_worker(self._play())

    async def on_event(self, event: Event) -> None:
        if self._sent and event is self._sent[0] and not event.is_forwarded:
            await super().on_event(event)
            self._sent[1].set()
        elif self.playing and isinstance(event, InputEvent | Paste) and not event.is_forwarded:
            if isinstance(event, Key):
                self._control(event.key)
        else:
            await super().on_event(event)

    def _control(self, key: str) -> None:
        if key == "space":
            self.playback.paused = not self.playback.paused
        elif key in ("right", "down", "pagedown"):
            self.playback.skip(1)
        elif key in ("left", "up", "pageup"):
            self.playback.skip(-1)
        elif key == "escape":
            self.playing = False
            self.playback.stop()
        elif key in ("ctrl+q", "ctrl+c"):
            self.exit()
        self._show_caption()

    async def _play(self) -> None:
        try:
            while self.playing:
                try:
                    for number, step in enumerate(self.tour.steps):
                        await self._perform(number, step)
                    self.playing = False
                except Interrupted:
                    if self.playing:
                        await self._start_afresh()
        except Error as error:
            self.failure = error
        if self.failure or not self._timed:
            self.exit(return_code=int(bool(self.failure)))
        else:
            self.animation_level = "full"
            self._show_caption()
            self.say("The keyboard is yours. Nothing is saved or learned.")

    async def _perform(self, number: int, step: Step) -> None:
        playback = self.playback
        playback.place = TourPosition(number, False)
        self.caption.caption, self.caption.keys = step.caption, []
        if (step.model and number) or step.neural:
            self.live.neural = step.neural
            self._use(step.model)
        if step.screen:
            self._close_dialogs()
            await self.switch_mode(step.screen)
        await self._settle()
        for each in step.strokes:
            for stroke in written(each, WriteScreen.of(self)) if isinstance(each, str) else [each]:
                await playback.wait(_PRESSING if stroke.shown else _TYPING)
                await self._press(stroke)
        await self._settle()
        if step.neural and self.live.predictor and (refiner := self.live.predictor.neural):
            await asyncio.to_thread(refiner.wait)
            await self._settle()
        playback.place = TourPosition(number, True)
        if self._screenshots:
            await self._drawn()
            save_picture(self, self._screenshots, step.picture)
        await playback.wait(step.wait)

    def _use(self, named: ModelChoice | None) -> None:
        """A model that the tour names starts plain, so that its numbers are the textbook's."""
        choice = named or ModelChoice()
        options = dict(choice.options)
        self.use_model(self._models[choice], choice.specs, **options)
        self.live.plain = named is not None and options.get("smoothing") != "mixture"
        self.model_changed.publish(None)
        self.status_changed.publish(None)

    async def _press(self, stroke: Keystroke) -> None:
        self.caption.keys += [stroke.shown] * bool(stroke.shown)
        self._sent = key, taken = Key(stroke.key, stroke.character), asyncio.Event()
        self.post_message(key)
        await taken.wait()
        await self._settle()

    def _busy(self) -> bool:
        return any(each is not self._player and not each.is_finished for each in self.workers)

    async def _settle(self) -> None:
        """Waits for the work that a key began, so that the next key meets its results."""
        self.animation_level = "none" if self.playback.hurried else "full"
        self._show_caption()
        await self._handled(self.screen)
        while self._busy():
            self.playback.check()
            await asyncio.sleep(0.01)
            if not self._busy():
                await self._handled(self.screen)

    async def _handled(self, screen: Screen[Any]) -> None:
        for pump in (self, screen):
            reached = asyncio.Event()
            if pump.call_later(reached.set):
                while pump.is_running and not reached.is_set():
                    await asyncio.sleep(0.001)

    async def _drawn(self) -> None:
        await asyncio.sleep(0.05)
        drawn = asyncio.Event()
        self.screen.call_after_refresh(drawn.set)
        await drawn.wait()

    def _show_caption(self) -> None:
        playback, steps = self.playback, len(self.tour.steps)
        state = "PAUSED · space plays" if playback.paused else "space pauses"
        self.caption.status = (
            f"{playback.place.step + 1}/{steps} · {state} · ←→ step · esc takes over"
        )
        if self.current_mode not in self._captions:
            self._captions[self.current_mode] = Caption(self.caption)
            self.screen_stack[0].mount(self._captions[self.current_mode])
        for caption in self._captions.values():
            caption.display = self.playing and bool(self.caption.caption or playback.paused)
            caption.refresh()

    def _close_dialogs(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()

    async def _start_afresh(self) -> None:
        self._close_dialogs()
        self.clear_notifications()
        await self.switch_mode(_BETWEEN)
        for mode, screen in self.MODES.items():
            await self.remove_mode(mode)
            self.add_mode(mode, screen)
        if self.live.loading:
            self.live.loading.cancelled = True
        self._captions.clear()
        self.live.paused = self.live.neural = False
        self.theme = self.tour.theme
        self._use(self.tour.steps[0].model)
        await self.switch_mode(self.DEFAULT_MODE)
