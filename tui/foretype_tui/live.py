"""The model in use, with the user's memory and the two switches that apply to it."""

from __future__ import annotations

import string
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import foretype
from foretype.paths import memory_file
from foretype_tui.loading import Loading
from foretype_tui.storage import StoragePolicy

if TYPE_CHECKING:
    from foretype import Model, NeuralSource, Predictor


class LiveModel:
    def __init__(self, storage: StoragePolicy, loading: Loading | None) -> None:
        self.storage = storage
        self.loading = loading
        self.plain = self.paused = False
        self.neural: NeuralSource = False
        self.specs: list[str] = []
        self.options: dict[str, Any] = {}
        self.predictor: Predictor | None = None  # until there is one, only Write is shown
        self._unlearned: list[str] = []  # saved before there was a model
        self.first_options = loading.options if loading else {}

    @property
    def model(self) -> Model:
        assert self.predictor is not None
        return self.predictor.model

    @property
    def shown_model(self) -> Model:
        return self.model.plain if self.plain else self.model

    @property
    def scorer(self) -> Model | Predictor:
        """Where the numbers on the Write screen come from."""
        assert self.predictor is not None
        return self.model.plain if self.plain else self.predictor

    @property
    def learning_state(self) -> str:
        broken = self.predictor and self.predictor.problem
        state = "memory off" if broken else "paused" if self.paused else "learning"
        return self.storage.label or state

    @property
    def memory_is_empty(self) -> bool:
        return self.predictor is not None and not self.predictor.personal.store.counts.total

    @property
    def neural_problem(self) -> str | None:
        return self.predictor.neural.problem if self.predictor and self.predictor.neural else None

    def use(self, model: Model, specs: Sequence[str], options: Mapping[str, Any]) -> None:
        """`specs` and `options` say how to load the model again."""
        if self.predictor is not None:
            self.predictor.close()
        self.predictor = self._predictor_for(model)
        while self._unlearned:
            self.predictor.learn(self._unlearned.pop(0))
        if _names_method(options) or _names_method(self.options):
            self.plain = _names_method(options)
        self.specs, self.options = list(specs) or [model.name], dict(options)

    def reopen_memory(self) -> None:
        """To take in all of what another predictor has added."""
        if self.predictor:
            self.predictor.close()
            self.predictor = self._predictor_for(self.model)

    def learn(self, text: str) -> None:
        if self.predictor:
            self.predictor.learn(text)
        else:
            self._unlearned.append(text)

    def close(self) -> None:
        """If the model never came, a word list tells the memory which words are ordinary."""
        if self._unlearned:
            from foretype.text.sources import english_words  # slow to import

            words = " ".join([*dict(english_words()), *string.punctuation])
            tokenizer = self.first_options.get("tokenizer", "words")
            self.use(foretype.train([words], order=1, tokenizer=tokenizer), (), {})
        if self.predictor:
            self.predictor.close()

    def _predictor_for(self, model: Model) -> Predictor:
        if not self.storage.reads_memory:
            return foretype.Predictor(model)
        return foretype.Predictor(model, memory_file(), private=not self.storage.writes_user_data)


def _names_method(options: Mapping[str, Any]) -> bool:
    """Whoever asks for a smoothing method wants its own numbers, unmixed with recent text."""
    return options.get("smoothing") not in (None, "mixture")
