"""The part of the app that holds the live model."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.notifications import SeverityLevel
from textual.signal import Signal

import foretype
from foretype.paths import memory_file
from foretype_tui.display import visible
from foretype_tui.loading import Loading

if TYPE_CHECKING:
    from foretype import Model, Predictor


class ModelApp(App[str]):
    def __init__(self, *, private: bool, sandbox: bool) -> None:
        super().__init__()
        self.private = private
        self.sandbox = sandbox
        self.plain = False
        self.paused = False
        self.model_specs: list[str] = []
        self.model_options: dict[str, Any] = {}
        self.loading_model: Loading | None = None
        self.predictor: Predictor | None = None
        self.model_changed: Signal[Model] = Signal(self, "model-changed")
        self.status_changed: Signal[None] = Signal(self, "status-changed")
        self._reported_problem: str | None = None

    @property
    def ready(self) -> bool:
        """Whether there is a model yet. Only Write is shown until there is."""
        return self.predictor is not None

    @property
    def model(self) -> Model:
        assert self.predictor is not None
        return self.predictor.model

    @property
    def scorer(self) -> Model | Predictor:
        """Where the numbers on the Write screen come from."""
        assert self.predictor is not None
        return self.model.plain if self.plain else self.predictor

    @property
    def learning_state(self) -> str:
        if self.sandbox:
            return "demo"
        if self.predictor and self.predictor.problem and not self.private:
            return "memory off"
        return "private" if self.private else "paused" if self.paused else "learning"

    def use_model(
        self, model: Model, specs: Sequence[str] = (), options: Mapping[str, Any] | None = None
    ) -> None:
        """Make `model` the live one. `specs` and `options` say how to load it again."""
        if self.predictor is not None:
            self.predictor.close()
        memory = None if self.sandbox else memory_file()
        self.predictor = foretype.Predictor(model, memory, private=self.private)
        self.model_specs = list(specs) or [model.name]
        self.model_options = dict(options or {})
        self.model_changed.publish(model)
        self.report_memory_problem()

    def report_memory_problem(self) -> None:
        problem = self.predictor.problem if self.predictor else None
        if problem and problem != self._reported_problem:
            self._reported_problem = problem
            self.say(problem, "warning")
        self.status_changed.publish(None)

    async def load_model(self, specs: Sequence[str], **options: Any) -> None:
        """Load in a thread, with progress in the header. Raises `foretype.Error`."""
        await self.finish_loading(Loading(specs, options, cache=not self.private))

    async def finish_loading(self, loading: Loading) -> None:
        if self.loading_model and self.loading_model is not loading:
            self.loading_model.cancelled = True
        self.loading_model = loading
        ticker = self.set_interval(0.1, partial(self.status_changed.publish, None))
        try:
            model = await asyncio.wrap_future(loading.result)
            loading.check()
        finally:
            loading.cancelled = True
            ticker.stop()
            if self.loading_model is loading:
                self.loading_model = None
            self.status_changed.publish(None)
        self.use_model(model, loading.specs, loading.options)
        for note in loading.notes:
            self.say(note)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        self.say("Copied.")

    def say(self, message: object, severity: SeverityLevel = "information") -> None:
        """A toast that shows `message` as text, never as markup."""
        timeout = 3 if severity == "information" else 10
        text = visible(str(message), multiline=True)
        self.notify(text, severity=severity, timeout=timeout, markup=False)
