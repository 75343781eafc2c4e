"""The typing aid: a model, plus the text being written and a personal memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from foretype.errors import PersonalMemoryError, require, require_text
from foretype.memory.learning import safe_sentences
from foretype.model import Model, Queries
from foretype.personal.context import PersonalContext
from foretype.personal.model import PersonalModel
from foretype.results import Outlook, Report, Rows, Suggestion, silent

if TYPE_CHECKING:
    from foretype.neural.fetching import NeuralSource
    from foretype.personal.neural import Refiner
    from foretype.text.sources import Source

_TEXTS_AT_ONCE = 8
_EDITED = 200  # characters at the end of a text that may change, and leave it the same text


class Predictor(Queries):
    """`memory` is a path, or None to learn in RAM. A `private` predictor never writes to it.

    A memory that can't be used leaves a `problem` to show, and learning goes on in RAM.
    `neural` adds a pretrained network: True for the default, a name on the hub, or a folder.
    Any thread may call any method, and the calls take turns.
    """

    def __init__(
        self,
        model: Model,
        memory: str | os.PathLike[str] | None = None,
        *,
        private: bool = False,
        neural: NeuralSource | None = False,
        report: Report = silent,
    ) -> None:
        require(isinstance(model, Model), "A Predictor needs a model, such as foretype.load().")
        self.model = model
        self.personal = PersonalModel(model.lm, memory, private)
        self._typed: list[PersonalContext] = []  # those that `suggest` used, the latest first
        self.neural: Refiner | None = None
        if neural:
            self.use_neural(neural, report)

    def use_neural(self, source: NeuralSource = True, report: Report = silent) -> None:
        """Adds a pretrained network, downloading it if need be. Other threads may type on."""
        from foretype.neural.fetching import load_network

        network = load_network(source, report)
        from foretype.personal.neural import Refiner

        self.neural = Refiner(self.personal, network)
        self.personal.refine = self.neural.refine

    def suggest(self, text: str, k: int = 5) -> list[Suggestion]:
        return Rows(self.outlook(text, k).suggestions) if self.neural else super().suggest(text, k)

    def outlook(self, text: str, k: int = 5) -> Outlook:
        """This and `suggest` wait for the neural part, where a `Document` does not."""
        if self.neural:
            return self.neural.outlook(self.context(text), text, k)
        return super().outlook(text, k)

    def scoring_context(self) -> PersonalContext:
        if self.neural and not self.neural.problem:
            return self.neural.scoring_context()
        return self.context()

    @property
    def problem(self) -> str | None:
        return self.personal.store.problem

    def context(self, typed: str | None = None) -> PersonalContext:
        """`suggest` is given whole texts, so it knows a text again by how it begins."""
        with self.personal.lock:
            if not isinstance(typed, str):
                return PersonalContext(self.personal)
            continued = [each for each in self._typed if _continues(typed, each.head)]
            found = max(continued, key=lambda each: len(each.head), default=None) or self.context()
            others = (each for each in self._typed if each is not found)
            self._typed = [found, *others][:_TEXTS_AT_ONCE]
            return found

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.personal.lock:
            self.personal.revision += 1
            self._typed.clear()
            yield

    def learn(self, text: str) -> int:
        """Remembers the sentences of a text, less its secrets. Returns how many it kept."""
        require_text(text)
        with self._changing():
            return self.personal.store.learn(text)

    def learn_source(
        self,
        source: Source,
        *,
        encoding: str | None = None,
        field: str | None = None,
        author: str | list[str] | None = None,
        report: Report = silent,
    ) -> int:
        """Remembers the sentences of a source that are not remembered yet. Returns how many.

        Of a chat or a mailbox with several authors, it takes only the messages by `author`.
        """
        from foretype.text.sources import ReadOptions, SourceReader

        if self.problem:
            raise PersonalMemoryError(self.problem)
        reader = SourceReader(
            source, ReadOptions(encoding, field, own=True, author=author, report=report)
        )
        texts = [list(safe_sentences(self.model.tokenizer, text)) for text in reader.texts()]
        with self._changing():
            return self.personal.store.learn_new(texts, report)

    def add_words(self, words: Iterable[str]) -> int:
        """Stores words or names at once, with their capitals. Returns how many words were new.

        They are offered from now on, even if they were forgotten or look like misspellings.
        """
        require(not isinstance(words, str), 'Give a list of words, such as ["Okonkwo"].')
        entries = list(words)
        for entry in entries:
            require_text(entry)
        if self.problem:
            raise PersonalMemoryError(self.problem)
        with self._changing():
            return self.personal.store.add_words(entries)

    def forget(self, word: str) -> None:
        """Erases a word or a phrase from the memory, and neither offers nor learns it again."""
        with self._changing():
            self.personal.store.forget(word)

    def allow(self, word: str) -> bool:
        """Lifts the block that `forget` set, though not the erasure. Says whether there was one."""
        with self._changing():
            return self.personal.store.allow(word)

    def close(self) -> None:
        if self.neural:
            self.neural.close()
        with self._changing():
            self.personal.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _continues(text: str, head: str) -> bool:
    return text.startswith(head[:-_EDITED] if len(head) > 2 * _EDITED else head)
