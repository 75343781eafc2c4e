"""Loads a model in a thread, so that the app starts and takes keys meanwhile."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

import foretype
from foretype.errors import Error, require
from foretype.results import Progress

if TYPE_CHECKING:
    from foretype import Model

_QUICK = 0.25  # seconds


class LoadCancelled(Error):
    """A load that was given up, or overtaken by a later one."""


class Loading:
    """Starts at once. `result` gives the model or the error.

    If `held`, long work waits for `release`: it would make the app's own start four times slower.
    """

    def __init__(
        self, specs: Sequence[str], options: Mapping[str, Any], *, cache: bool, held: bool = False
    ) -> None:
        self.specs = list(specs)
        self.options = dict(options)
        self.progress = Progress("Opening the model", 0.0)
        self.notes: list[str] = []
        self.cancelled = False
        self._underway = threading.Event()  # it has ended, or has reported progress
        self._released = threading.Event()
        if not held:
            self.release()
        self.result: Future[Model] = Future()
        self.result.set_running_or_notify_cancel()
        # A daemon, so that quitting never waits for training.
        threading.Thread(target=self._load, args=(cache,), daemon=True).start()

    def _load(self, cache: bool) -> None:
        try:
            for spec in self.specs:
                refuse_standard_input(spec)
            options = {**self.options, "cache": cache, "report": self._report}
            self.result.set_result(foretype.load_blend(self.specs, **options))
        except Exception as error:  # noqa: BLE001 - raised again where the result is awaited
            self.result.set_exception(error)
        self._underway.set()

    def wait_if_quick(self) -> None:
        """Opening a saved model is mostly imports, which two threads only slow down."""
        self._underway.wait(_QUICK)

    def release(self) -> None:
        self._released.set()

    def check(self) -> None:
        if self.cancelled:
            raise LoadCancelled("Loading was cancelled.")

    def _report(self, progress: Progress) -> None:
        self._underway.set()
        self._released.wait()
        self.check()
        if progress.fraction is None:
            self.notes.append(progress.message)
        else:
            self.progress = progress


def refuse_standard_input(spec: str) -> None:
    """It is the keyboard: reading it would swallow what the user types."""
    require(spec.partition(":")[0] != "-", "The app can't read standard input. Name a file.")


def absolute_spec(spec: str) -> str:
    """A name for the model that holds in any folder."""
    return str(Path(spec).absolute()) if Path(spec).exists() else spec
