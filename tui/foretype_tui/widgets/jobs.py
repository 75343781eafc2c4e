"""Slow work for a screen, done in a thread. Only the latest job counts."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from textual.widget import Widget

from foretype.errors import Error
from foretype.results import Progress, Report

Result = TypeVar("Result")


class _Overtaken(Exception):
    """Raised inside a job that nobody waits for, to stop it."""


class Jobs:
    """`progress` is None while no job runs. `on_progress` is called a few times a second."""

    def __init__(self, owner: Widget, on_progress: Callable[[], None]) -> None:
        self._owner = owner
        self._on_progress = on_progress
        self._latest: object = None
        self._turn = threading.Lock()  # so that a held key doesn't pile up running jobs
        self.progress: Progress | None = None

    def start(
        self,
        work: Callable[[Report], Result],
        done: Callable[[Result], None],
        failed: Callable[[Error], None],
    ) -> None:
        result: Future[Result] = Future()
        result.set_running_or_notify_cancel()
        self._latest, self.progress = result, Progress("", 0.0)
        # A daemon, so that quitting never waits for it.
        threading.Thread(target=self._work, args=(work, result), daemon=True).start()
        self._owner.run_worker(self._deliver(result, done, failed))

    def cancel(self) -> None:
        self._latest = self.progress = None

    def _work(self, work: Callable[[Report], Result], result: Future[Result]) -> None:
        def report(progress: Progress) -> None:
            if self._latest is not result:
                raise _Overtaken
            if progress.fraction is not None:
                self.progress = progress

        with self._turn:
            try:
                if self._latest is result:
                    result.set_result(work(report))
            except Exception as error:  # noqa: BLE001 - raised again where the result is read
                result.set_exception(error)

    async def _deliver(
        self,
        result: Future[Result],
        done: Callable[[Result], None],
        failed: Callable[[Error], None],
    ) -> None:
        pause = 0.002
        while self._latest is result and not result.done():
            await asyncio.sleep(pause)
            pause = min(2 * pause, 0.1)
            if pause == 0.1:
                self._on_progress()
        if self._latest is not result:
            return
        self.cancel()
        try:
            value = result.result()
        except Error as error:
            failed(error)
        else:
            done(value)
