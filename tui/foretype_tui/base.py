"""What every screen may ask of the app. It knows none of them."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from textual.binding import Binding
from textual.dom import DOMNode
from textual.signal import Signal

import foretype
from foretype.errors import Error
from foretype_tui.file import TextFile
from foretype_tui.jobs import Job, JobCancelled
from foretype_tui.live import LiveModel
from foretype_tui.loading import Loading
from foretype_tui.settings import Settings, save_setting
from foretype_tui.terminal import TerminalApp


class BaseApp(TerminalApp):
    SEED: int | None = None  # of the seeds that Generate draws
    line: int | None = None  # where the cursor starts, counted from 1

    def __init__(
        self, live: LiveModel, file: TextFile | None, settings: Settings, inline: bool
    ) -> None:
        super().__init__()
        self.live, self.file, self.settings, self.inline = live, file, settings, inline
        self.started = asyncio.Event()  # set once frames reach the terminal
        self.model_changed: Signal[None] = Signal(self, "model-changed")
        self.status_changed: Signal[None] = Signal(self, "status-changed")
        self._reported_problem: str | None = None

    def use_model(self, model: "foretype.Model", specs: Sequence[str] = (), **options: Any) -> None:
        self.live.use(model, specs, options)
        self._adopt_predictor()

    def reopen_memory(self) -> None:
        self.live.reopen_memory()
        self._adopt_predictor()

    def _adopt_predictor(self) -> None:
        self.model_changed.publish(None)
        self.report_memory_problem()
        if self.live.neural and self.live.predictor:
            self.run_worker(self._add_neural(self.live.predictor), group="neural", exclusive=True)

    async def _add_neural(self, predictor: "foretype.Predictor") -> None:
        await self.started.wait()
        try:
            await Job(partial(predictor.use_neural, self.live.neural)).wait(lambda: None)
        except Exception as error:  # noqa: BLE001 - whatever it was, typing must go on
            self.say(f"{error} The counts go on alone.", "warning")
        else:
            self.model_changed.publish(None)
            self.status_changed.publish(None)

    def report_neural_problem(self) -> None:
        if self.live.neural and (problem := self.live.neural_problem):
            self.live.neural = False
            self.say(f"{problem} The counts go on alone.", "warning")
            self.status_changed.publish(None)

    def report_memory_problem(self) -> None:
        problem = self.live.predictor.problem if self.live.predictor else None
        if problem and problem != self._reported_problem:
            self._reported_problem = problem
            self.say(problem, "warning")
        self.status_changed.publish(None)

    def keep_setting(self, name: str, value: str | bool) -> bool:
        if not self.live.storage.writes_user_data:
            return False
        try:
            save_setting(name, value)
        except Error as error:
            self.say(error, "warning")
            return False
        return True

    async def load_model(self, specs: Sequence[str], **options: Any) -> bool:
        cache = self.live.storage.caches_models
        return await self.finish_loading(Loading(specs, options, cache=cache))

    async def finish_loading(self, loading: Loading) -> bool:
        """Shows progress in the header. False if a later load overtook it. Raises `Error`."""
        if self.live.loading and self.live.loading is not loading:
            self.live.loading.cancelled = True
        self.live.loading = loading
        try:
            model = await loading.wait(lambda: self.status_changed.publish(None))
        except JobCancelled:
            return False
        finally:
            if self.live.loading is loading:
                self.live.loading = None
            self.status_changed.publish(None)
        self.use_model(model, loading.specs, **loading.options)
        for note in loading.notes:
            self.say(note, "warning")
        return True

    def check_key_names(self, *owners: DOMNode, modes: Collection[str] = ()) -> None:
        """Warns of remapped ids that are meant for `owners`, but are not among their bindings.

        With `modes`, the screens that check their own, every other id is meant for them.
        """
        known = {each.id or "" for node in owners for each in Binding.make_bindings(node.BINDINGS)}
        groups = {name.partition(".")[0] for name in known}
        for name in self.settings.keys.keys() - known:
            group = name.partition(".")[0]
            if group in groups or (modes and group not in modes):
                self.say(f"The settings remap {name!r}, which is no action. See help.", "warning")
