"""The typing aid: a model, plus the text being written and a personal memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Self

from foretype.errors import PersonalMemoryError, require, require_no_table, require_text
from foretype.memory.learning import SecretFilter
from foretype.model import Model, Queries
from foretype.personal.context import PersonalContext, PersonalModel
from foretype.personal.stock_phrases import stock_phrases
from foretype.personal.suggester import PersonalSuggester
from foretype.results import Outlook, Report, silent
from foretype.suggest import sources
from foretype.suggest.pipeline import checked
from foretype.suggest.position import Proposer
from foretype.suggest.tuning import TUNING

if TYPE_CHECKING:
    from foretype.neural.fetching import NeuralSource
    from foretype.personal.neural import Refiner
    from foretype.query.context import Context
    from foretype.text.sources import Source

_TEXTS_AT_ONCE = 8
_EDITED = 200  # characters at the end of a text that may change, and leave it the same text


class Predictor(Queries):
    """A model that also draws on the text being typed, and on what the user has taught it.

    `memory` is a path, or None to learn in RAM. A `private` predictor never writes to it.

    A memory that can't be used leaves a `problem` to show, and learning goes on in RAM.
    `neural` adds a pretrained network: True for the default, a name on the hub, or a folder.
    Any thread may call any method, and the calls take turns.
    Grey text is drawn from `confidence` up. `abbreviations` maps short forms to their phrases.
    """

    def __init__(
        self,
        model: Model,
        memory: str | os.PathLike[str] | None = None,
        *,
        private: bool = False,
        neural: NeuralSource | None = False,
        confidence: float | None = None,
        manners: bool = True,
        abbreviations: Mapping[str, str] | None = None,
        report: Report = silent,
    ) -> None:
        require(isinstance(model, Model), "A Predictor needs a model, such as foretype.load().")
        self.model = model
        self._confidence, self._manners = checked(confidence, TUNING.sure_enough), manners
        self.personal = PersonalModel(model.lm, memory, private)
        # The sources of suggestions. Each sees what those before it have found.
        self._sources: list[Proposer] = [
            sources.words,
            sources.last_parts,
            sources.phrases,
            self.personal.corrections,
            partial(stock_phrases, self.personal.store),
        ]
        if abbreviations:
            self._sources.append(partial(sources.abbreviations, dict(abbreviations)))
        self._suggesters: list[PersonalSuggester] = []  # for `suggest`, the latest first
        self.neural: Refiner | None = None
        if neural:
            self.use_neural(neural, report)

    def use_neural(self, source: NeuralSource = True, report: Report = silent) -> None:
        """Adds a pretrained network, downloading it if need be. Other threads may type on."""
        from foretype.neural.fetching import load_network

        network = load_network(source, report)
        from foretype.personal.neural import Refiner

        self.neural = Refiner(self.personal, network)

    def outlook(self, text: str, k: int = 5, *, confidence: float | None = None) -> Outlook:
        """The list and its grey text. This waits for a network, where a `Document` does not."""
        suggester = self._suggester_for(text)
        if self.neural:
            suggester.consult(self.neural, text, k, after_learned=True)
        return suggester.outlook(text, k, confidence)

    def suggester(self) -> PersonalSuggester:
        return PersonalSuggester(
            self.context(), self._sources, self._confidence, self._manners, lambda: self.neural
        )

    def _suggester_for(self, text: str) -> PersonalSuggester:
        """`suggest` is given whole texts, so it knows a text again by how it begins."""
        require_text(text)
        with self.personal.lock:
            continued = [each for each in self._suggesters if _continues(text, each.head)]
            found = max(continued, key=lambda each: len(each.head), default=None)
            found = found or self.suggester()
            others = (each for each in self._suggesters if each is not found)
            self._suggesters = [found, *others][:_TEXTS_AT_ONCE]
            return found

    def context(self) -> PersonalContext:
        with self.personal.lock:
            return PersonalContext(self.personal)

    def text_context(self) -> PersonalContext:
        with self.personal.lock:
            return PersonalContext(self.personal, memory=False)

    def with_network(self, context: Context) -> Context:
        if self.neural and not self.neural.problem:
            self.neural.add_to(context)
        return context

    @property
    def problem(self) -> str | None:
        return self.personal.store.problem

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.personal.lock:
            self.personal.revision += 1
            self._suggesters.clear()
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
        secrets = SecretFilter(self.model.tokenizer)
        texts = [list(secrets.sentences(text)) for text in reader.texts()]
        with self._changing():
            return self.personal.store.learn_new(texts, report)

    def add_words(self, words: Iterable[str]) -> int:
        """Stores words or names at once, with their capitals. Returns how many words were new.

        They are offered from now on, even if they were forgotten or look like misspellings.
        """
        require(not isinstance(words, str), 'Give a list of words, such as ["Okonkwo"].')
        require_no_table(words)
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
