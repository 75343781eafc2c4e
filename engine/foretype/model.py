"""A model: a distribution over the next token, with a vocabulary and a tokenizer.

A subclass supplies the distribution. Suggesting, scoring, sampling and explaining are each
written once, in the modules of those names, and this class is the way in to them.
"""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from foretype import suggestions
from foretype.arrays import Flags, Floats, Ints
from foretype.component import Component
from foretype.errors import require
from foretype.lexicon import START_ID, UNKNOWN_ID, Lexicon, last_sentence
from foretype.results import Outlook, Report, Score, Suggestion, silent
from foretype.tokenizers.base import START, UNKNOWN, Tokenizer

if TYPE_CHECKING:
    from foretype.findings import Evaluation, Explanation, Follower, Sentence
    from foretype.sampling.walk import Walk
    from foretype.sources import Source


class Model(Component):
    order: int
    smoothing: str
    lexicon: Lexicon
    tokens: int  # N of the training text; 0 if unknown

    @abstractmethod
    def options(self, ids: Sequence[int], backward: bool = False) -> Iterator[tuple[Ints, Floats]]:
        """The tokens seen after (or before) these and their counts, longest context first."""

    @abstractmethod
    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        """A draw from the first of `options`, for each row of n−1 ids and its random number.

        `states` start at −1. They are the model's to change, and come back with their rows.
        """

    @abstractmethod
    def counts_after(self, history: Sequence[int]) -> dict[int, int] | None:
        """How often each token followed the last n−1 of a history, if that is known."""

    @abstractmethod
    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        """Marks the sentences that were in the training text, wholly or, if `partly`, mostly."""

    @property
    @abstractmethod
    def plain(self) -> Model:
        """The model itself or, for a mixture, its main n-gram."""

    @property
    @abstractmethod
    def sizes(self) -> list[int]:
        """The number of n-grams of each order."""

    @property
    @abstractmethod
    def knows_unknown(self) -> bool:
        """Whether training saw `<unk>`."""

    @abstractmethod
    def reestimate(
        self, order: int | None = None, smoothing: str | None = None, parameter: float | None = None
    ) -> Model:
        """The same counts under another method, or cut to a lower order."""

    @property
    def reach(self) -> int:
        return self.order - 1

    def usable(self, history: Sequence[int]) -> Sequence[int]:
        """The longest end of a history after which the model has a distribution."""
        return history

    @property
    def with_fallback(self) -> Model:
        """The model itself or, under mle, one that uses the longest context that was seen."""
        return self

    def matched(self, ids: Ints) -> Ints:
        """The length of the longest n-gram at each position that `options` knows of."""
        return self.chances(ids).order

    @property
    def tokenizer(self) -> Tokenizer:
        return self.lexicon.tokenizer

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        """Every token that the model can predict, with `</s>` and `<unk>`."""
        return tuple(token for token in self.lexicon.tokens if token != START)

    def history(self, context: Iterable[object]) -> list[int]:
        """The ids of a context. Nothing before its last `<s>` matters."""
        require(not isinstance(context, str), "A context is a list of tokens, such as ['I', 'am'].")
        ids = [max(self.lexicon.id_of(str(token)), UNKNOWN_ID) for token in context]
        return last_sentence(ids)

    def prob(self, token: object, context: Iterable[object] = ()) -> float:
        """P(token | context). The context is a list of tokens, and may hold `<s>`."""
        ids = self.history(context) + self.history([token])
        if token == UNKNOWN:  # all unknown words together, where `chances` gives one word's share
            return self.forecast(ids[:-1]).over(range(UNKNOWN_ID + 1)).item()
        return 0.0 if ids[-1] == START_ID else float(self.chances(np.array(ids)).prob[-1])

    def suggest(self, text: str, k: int = 5) -> list[Suggestion]:
        """The likeliest next words, or completions of a half-typed one."""
        return suggestions.suggest(self, text, k)

    def outlook(self, text: str, k: int = 5) -> Outlook:
        """`suggest`, with the context that it used and P(`</s>`)."""
        return suggestions.outlook(self, text, k)

    def followers(self, context: Iterable[object], k: int = 10) -> list[Follower]:
        """The likeliest tokens after a context, `</s>` among them."""
        from foretype.explaining import followers

        return followers(self, self.history(context), k)

    def score(self, text: str, *, finished: bool = True, before: str = "") -> Score:
        """Each token's log-probability. `before` is for a `Predictor`, which has the same call."""
        from foretype.scoring import score

        return score(self, text, finished)

    def evaluate(
        self,
        source: Source,
        *,
        accuracy: bool = False,
        adapt: bool = False,
        encoding: str | None = None,
        field: str | None = None,
        report: Report = silent,
    ) -> Evaluation:
        """Perplexity on a text of any size. With `adapt`, the text read so far counts too."""
        from foretype.evaluation import evaluate
        from foretype.sources import Reading

        stream = Reading(source, encoding, field, report).stream(self.tokenizer)
        return evaluate(self, stream, accuracy, adapt, report)

    def explain(self, text: str, index: int | None = None, *, before: str = "") -> Explanation:
        """Where the probability of `score(text).tokens[index]` comes from."""
        from foretype.explaining import explain

        return explain(self, text, index)

    def generate(
        self,
        prompt: str = "",
        count: int = 1,
        seed: int | None = None,
        *,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        greedy: bool = False,
        smoothed: bool = False,
        min_length: int | None = None,
        max_length: int | None = None,
        include: Iterable[str] = (),
        avoid: Iterable[str] = (),
        original: bool = False,
        sentences: int = 1,
    ) -> list[Sentence]:
        """Samples `count` sentences, or paragraphs of several `sentences`."""
        from foretype.sampling.drawing import Drawer, Knobs
        from foretype.sampling.generation import Request, generate

        drawer = Drawer(self, Knobs(temperature, top_k, top_p, greedy, smoothed), avoid, seed)
        request = Request(count, sentences, min_length, max_length, include, original)
        return generate(drawer, prompt, request)

    def walk(
        self,
        prompt: str = "",
        seed: int | None = None,
        *,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        greedy: bool = False,
        smoothed: bool = False,
        avoid: Iterable[str] = (),
    ) -> Walk:
        """Samples a token at a time, with the knobs of `generate` that shape one draw."""
        from foretype.sampling.drawing import Drawer, Knobs
        from foretype.sampling.walk import Walk

        knobs = Knobs(temperature, top_k, top_p, greedy, smoothed)
        return Walk(Drawer(self, knobs, avoid, seed), prompt)

    def save(self, path: str | os.PathLike[str]) -> None:
        from foretype.storage import save

        save(self, path)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as an ARPA file."""
        from foretype.arpa.writing import export

        export(self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets `multiprocessing` send a model to its workers."""
        from foretype.restoring import restore

        return restore, (self.state(),)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: order {self.order}, {self.smoothing}>"
