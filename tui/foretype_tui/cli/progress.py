"""The engine's reports, on standard error: notes always, and a bar on a terminal."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from foretype_tui.cli import output
from foretype_tui.display import visible

if TYPE_CHECKING:
    import rich.progress

    from foretype import Progress


class Reporter:
    """`with Reporter() as report`. Quick work reports nothing, and so never imports Rich."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Reporter:
        return self

    def __exit__(self, *exception: object) -> None:
        self._hide()

    def __call__(self, progress: Progress) -> None:
        if progress.fraction is None:
            self._hide()
            output.note(progress.message)
        elif sys.stderr.isatty():
            self._show(visible(progress.message), progress.fraction)

    def _show(self, message: str, fraction: float) -> None:
        if self._bar is None:
            self._bar = _bar()
            self._bar.add_task(message, total=1)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=message, completed=fraction)

    def _hide(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _bar() -> rich.progress.Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    return Progress(
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
