"""Slow work, done in a thread so that the app takes keys meanwhile."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, TypeVar

from foretype.errors import Error
from foretype.results import Progress, Report

Result = TypeVar("Result")


class JobCancelled(Exception):
    """A job was given up, or overtaken by a later one. Inside the job, this stops it."""


class Job(Generic[Result]):
    """Starts at once. `result` gives what `work` returns or raises."""

    def __init__(self, work: Callable[[Report], Result], message: str = "") -> None:
        self.progress = Progress(message, 0.0)
        self.notes: list[str] = []
        self.cancelled = False
        self.underway = threading.Event()  # it has ended, or has turned out to be long work
        self.result: Future[Result] = Future()
        self.result.set_running_or_notify_cancel()
        # A daemon, so that quitting never waits for it.
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Report], Result]) -> None:
        try:
            self.result.set_result(work(self._report))
        except Exception as error:  # noqa: BLE001 - raised again by `wait`
            self.result.set_exception(error)
        self.underway.set()

    def _report(self, progress: Progress) -> None:
        self.underway.set()
        if self.cancelled:
            raise JobCancelled
        if progress.fraction is None:
            self.notes.append(progress.message)
        else:
            self.progress = progress

    async def wait(self, on_progress: Callable[[], None]) -> Result:
        """Calls `on_progress` up to ten times a second. The job stops if the waiting does."""
        result, shown = asyncio.wrap_future(self.result), None
        try:
            while not (self.cancelled or result.done()):
                _, pending = await asyncio.wait([result], timeout=0.1)
                if pending and shown is not self.progress:
                    shown = self.progress
                    on_progress()
            if self.cancelled:
                raise JobCancelled
            return result.result()
        finally:
            self.cancelled = True
            result.cancel()


class LatestJob:
    """A screen's jobs, of which only the latest counts. `spawn` is the screen's `run_worker`."""

    def __init__(
        self, spawn: Callable[[Awaitable[None]], object], on_progress: Callable[[], None]
    ) -> None:
        self._spawn, self._on_progress = spawn, on_progress
        self._job: Job[Any] | None = None
        self.notes: list[str] = []  # of the job that was started last, also once it has ended
        self._turn = threading.Lock()  # so that a held key doesn't pile up running jobs

    @property
    def progress(self) -> Progress | None:
        return self._job.progress if self._job else None

    def start(
        self,
        work: Callable[[Report], Result],
        done: Callable[[Result], None],
        failed: Callable[[Error], None],
    ) -> None:
        def in_turn(report: Report) -> Result:
            with self._turn:
                report(Progress("", 0.0))  # ends a job that was overtaken while it waited
                return work(report)

        async def deliver() -> None:
            try:
                outcome = partial(done, await job.wait(self._on_progress))
            except JobCancelled:
                return
            except Error as error:
                outcome = partial(failed, error)
            self.cancel()
            outcome()

        self.cancel()
        job = self._job = Job(in_turn)
        self.notes = job.notes
        self._spawn(deliver())

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled, self._job = True, None
