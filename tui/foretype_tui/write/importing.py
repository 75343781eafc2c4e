"""Learning from the user's own notes, mail or commits, when the palette asks for it."""

import os
from collections.abc import Callable, Iterator

from textual.app import SystemCommand

import foretype
from foretype.errors import Error, require
from foretype.results import Report, abridged
from foretype_tui.answers import read_path
from foretype_tui.app import ForetypeApp
from foretype_tui.display import progress_bar
from foretype_tui.jobs import LatestJob
from foretype_tui.widgets.dialogs import InputDialog


class Importer:
    def __init__(self, app: ForetypeApp, on_change: Callable[[], None]) -> None:
        self._app, self._jobs = app, LatestJob(app.run_worker, on_change)

    @property
    def progress(self) -> str:
        now = self._jobs.progress
        return f"{now.message[:40] or 'Reading'} {progress_bar(now.fraction, 10)}" if now else ""

    @property
    def has_tip(self) -> bool:
        """Whether to say that there is such a thing: only while the memory is empty."""
        live = self._app.live
        if not (live.settings.learning_tip and live.storage.writes_user_data and live.predictor):
            return False
        return not (live.predictor.problem or live.predictor.personal.store.counts.total)

    def commands(self) -> Iterator[SystemCommand]:
        if self._jobs.progress:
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
            # With a predictor of its own, no key waits for the lock of the one in use.
            with self._app.live.new_predictor(self._app.live.model) as predictor:
                return predictor.learn_source(foretype.Sources(source), report=report)

        self._jobs.start(learn, self._finish, self._fail)

    def _fail(self, error: Error) -> None:
        self._app.say(error, "error")
        self._app.status_changed.publish(None)

    def _stop(self) -> None:
        self._jobs.cancel()
        self._app.status_changed.publish(None)

    def _finish(self, learned: int) -> None:
        self._app.model_changed.publish(None)
        summary = (
            "Learned 1 new sentence." if learned == 1 else f"Learned {learned:,} new sentences."
        )
        notes = abridged(self._jobs.notes)
        self._app.say("\n".join([summary, *notes]), "warning" if notes else "information")
