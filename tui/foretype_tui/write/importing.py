"""Learning from the user's own notes, mail or commits, when the palette asks for it."""

import os
from collections.abc import Callable, Iterator

from textual.app import SystemCommand
from textual.notifications import SeverityLevel

import foretype
from foretype.errors import Error, require
from foretype.results import Report, abridged
from foretype_tui.answers import read_path
from foretype_tui.app import ForetypeApp
from foretype_tui.display import progress_bar
from foretype_tui.jobs import Job, JobCancelled
from foretype_tui.widgets.dialogs import InputDialog


class Importer:
    def __init__(self, app: ForetypeApp, on_change: Callable[[], None]) -> None:
        self._app, self._on_change = app, on_change
        self._job: Job[int] | None = None
        self._tip_wanted = app.live.settings.learning_tip and app.live.storage.writes_user_data

    @property
    def progress(self) -> str:
        if self._job is None:
            return ""
        message, fraction = self._job.progress.message, self._job.progress.fraction
        return f"{message[:40]} {progress_bar(fraction, 10)}"

    @property
    def has_tip(self) -> bool:
        """Whether to say that there is such a thing."""
        if self._tip_wanted and (predictor := self._app.live.predictor):
            self._tip_wanted = not predictor.problem and not predictor.personal.store.counts.total
            return self._tip_wanted
        return False

    def dismiss_tip(self) -> None:
        self._tip_wanted = False
        self._app.live.change_setting("learning_tip", False)

    def commands(self) -> Iterator[SystemCommand]:
        if self._job:
            yield SystemCommand("Stop learning from the source", "", self._stop)
        elif self._app.live.storage.writes_user_data:
            yield SystemCommand("Learn from your notes or mail", "Asks where they are", self._ask)
            yield SystemCommand(
                "Learn from your commits", "In this repository", lambda: self._start("git")
            )

    async def _ask(self) -> None:
        def named(name: str) -> None:
            path = read_path(name.strip())
            require(name.strip() and os.path.lexists(path), "There is no such file or folder.")
            self._start(str(path.absolute()))

        hint = "A file, a folder or a mailbox of your own writing, such as ~/notes."
        await self._app.push_screen(InputDialog("Learn from", hint, "", named))

    def _start(self, source: str) -> None:
        if self._app.live.predictor is None:
            self._app.say("There is no model yet. Try again once there are suggestions.")
            return

        def learn(report: Report) -> int:
            with self._app.live.aside() as predictor:
                return predictor.learn_source(foretype.Sources(source), report=report)

        self._job = Job(learn, "Reading")
        self._app.run_worker(self._finish(self._job))

    def _stop(self) -> None:
        if self._job:
            self._job.cancelled = True

    async def _finish(self, job: Job[int]) -> None:
        try:
            learned = await job.wait(self._on_change)
        except JobCancelled:
            self._app.say("Stopped.")
        except Error as error:
            self._app.say(error, "error")
        else:
            self._app.model_changed.publish(None)
            summary = f"Learned {learned:,} new sentence{'s' * (learned != 1)}."
            severity: SeverityLevel = "warning" if job.notes else "information"
            self._app.say("\n".join([summary, *abridged(job.notes)]), severity)
        self._job = None
        self._on_change()
