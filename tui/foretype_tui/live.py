"""The part of the app that holds the live model."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.signal import Signal

import foretype
from foretype.paths import memory_file
from foretype_tui.loading import Loading
from foretype_tui.terminal import TerminalApp

if TYPE_CHECKING:
    from foretype import Model, Predictor


class ModelApp(TerminalApp):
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
        if names_method(options or {}) or names_method(self.model_options):
            self.plain = names_method(options or {})
        self.model_options = dict(options or {})
        self.model_changed.publish(model)
        self.report_memory_problem()

    @contextmanager
    def learner(self) -> Iterator[Predictor]:
        """Until there is a model, an empty one stands in: the memory needs only its tokenizer."""
        if self.predictor:
            yield self.predictor
            return
        options = self.loading_model.options if self.loading_model else {}
        model = foretype.train(["a"], order=1, tokenizer=options.get("tokenizer", "words"))
        with closing(foretype.Predictor(model, memory_file())) as predictor:
            yield predictor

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


def names_method(options: Mapping[str, Any]) -> bool:
    """Whoever asks for a smoothing method wants its own numbers, unmixed with recent text."""
    return options.get("smoothing") not in (None, "mixture")
