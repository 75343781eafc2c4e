"""Where a tour is, and how the presenter's keys hold it or hurry it."""

import asyncio
from typing import NamedTuple

_TICK = 0.02  # seconds


class TourPosition(NamedTuple):
    step: int
    keys_in: bool  # the step's keys have all been pressed


class Interrupted(Exception):
    """The tour stops, or starts again to hurry to an earlier step."""


class Playback:
    def __init__(self, steps: int, *, timed: bool) -> None:
        self._steps = steps
        self.place = TourPosition(0, False)
        self._goal = self.place if timed else TourPosition(steps, True)
        self.paused = False
        self._interrupted = False

    @property
    def hurried(self) -> bool:
        return self.place < self._goal

    @property
    def heading_for(self) -> int:
        return self._goal.step if self._interrupted or self.hurried else self.place.step

    def skip(self, steps: int) -> None:
        """While paused, the step is shown with its keys already pressed."""
        step = min(max(self.heading_for + steps, 0), self._steps)
        self._goal = TourPosition(step, self.paused)
        self._interrupted = self._goal < self.place

    def stop(self) -> None:
        self._interrupted = True

    def check(self) -> None:
        if self._interrupted:
            self._interrupted, self.place = False, TourPosition(0, False)
            raise Interrupted

    async def wait(self, seconds: float) -> None:
        self.check()
        while not self.hurried and (seconds > 0 or self.paused):
            await asyncio.sleep(_TICK)
            seconds -= 0 if self.paused else _TICK
            self.check()
