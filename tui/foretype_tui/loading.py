"""Loads a model in a thread, so that the app starts and takes keys meanwhile."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import foretype
from foretype.errors import require
from foretype.results import Progress, Report
from foretype_tui.jobs import Job
from foretype_tui.language import with_language

_QUICK = 0.25  # seconds


class Loading(Job["foretype.Model"]):
    """If `held`, long work waits for `release`: it would make the app's start four times slower."""

    def __init__(
        self, specs: Sequence[str], options: Mapping[str, Any], *, cache: bool, held: bool = False
    ) -> None:
        self.specs = list(specs)
        self.options = with_language(specs, options)
        self._underway = threading.Event()  # it has ended, or has reported progress
        self._released = threading.Event()
        if not held:
            self.release()

        def load(report: Report) -> "foretype.Model":
            for spec in specs:
                refuse_standard_input(spec)
            return foretype.load_blend(self.specs, **self.options, cache=cache, report=report)

        super().__init__(load, "Opening the model")
        self.result.add_done_callback(lambda _: self._underway.set())

    def wait_if_quick(self) -> None:
        """Opening a saved model is mostly imports, which two threads only slow down."""
        self._underway.wait(_QUICK)

    def wait_until_underway(self) -> None:
        """Until it has ended, or has turned out to be long work."""
        self._underway.wait()

    def release(self) -> None:
        self._released.set()

    def _report(self, progress: Progress) -> None:
        self._underway.set()
        self._released.wait()
        super()._report(progress)


def refuse_standard_input(spec: str) -> None:
    """It is the keyboard: reading it would swallow what the user types."""
    require(spec.partition(":")[0] != "-", "The app can't read standard input. Name a file.")


def absolute_spec(spec: str) -> str:
    """A name for the model that holds in any folder."""
    return str(Path(spec).absolute()) if Path(spec).exists() else spec
