"""The public face of a model. Each method hands over to `query` or `formats`.

Imports inside methods keep a quick command, such as `suggest`, from loading the rest.
"""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from foretype.errors import ModelFileError, require
from foretype.formats.native import FileReference, restore, save
from foretype.lm.base import LanguageModel, State
from foretype.mixture import MIXTURE
from foretype.query.context import Context
from foretype.results import Outlook, Parameter, Report, Rows, Score, Suggestion, silent
from foretype.suggest.pipeline import Suggester
from foretype.text.tokenizers.base import START, UNKNOWN, Tokenizer
from foretype.text.vocabulary import START_ID, UNKNOWN_ID, TokenTuple

if TYPE_CHECKING:
    from foretype.neural.fetching import NeuralSource
    from foretype.query.explaining import Table
    from foretype.query.scoring import Evaluation, Scores
    from foretype.results.explanations import Explanation, Follower
    from foretype.sampling.prompt import Sentence
    from foretype.sampling.walk import Walk
    from foretype.text.sources import Source


class Queries(ABC):
    """What both a `Model` and a `Predictor` answer."""

    @abstractmethod
    def context(self) -> Context:
        """A context for reading one text."""

    @abstractmethod
    def suggester(self) -> Suggester:
        """A suggester for one text that is being typed."""

    @abstractmethod
    def outlook(self, text: str, k: int = 5, *, confidence: float | None = None) -> Outlook:
        """`suggest`, with the grey text, the context that it used and P(`</s>`)."""

    def text_context(self) -> Context:
        """As `context`, but without a memory, which may have learned this very text."""
        return self.context()

    def with_network(self, context: Context) -> Context:
        """A new context, given any part that is too slow to ask for every key."""
        return context

    def scoring_context(self) -> Context:
        return self.with_network(self.context())

    def suggest(self, text: str, k: int = 5) -> list[Suggestion]:
        """The likeliest next words, or completions of a half-typed one."""
        return Rows(self.outlook(text, k).suggestions)

    def ghost_text(self, text: str, confidence: float | None = None) -> str:
        """What to append to a text, or "" unless it is sure enough."""
        return self.outlook(text, confidence=confidence).ghost

    def score(self, text: str, *, finished: bool = True) -> Score:
        """Each token's log-probability."""
        from foretype.query.scoring import score

        return score(self.scoring_context(), text, finished)

    def explain(self, text: str, index: int | None = None) -> Explanation:
        """Where the probability of `score(text).tokens[index]` comes from."""
        from foretype.query.explaining import explain

        return explain(self.scoring_context(), text, index)

    def followers(
        self, context: Iterable[object], k: int = 10, *, polite: bool = False
    ) -> list[Follower]:
        """The likeliest tokens after a context, `</s>` among them. `polite` applies manners."""
        from foretype.query.explaining import followers

        return Rows(followers(self.scoring_context(), context, k, polite))


class Model(Queries):
    def __init__(self, lm: LanguageModel, file: FileReference | None = None) -> None:
        self.lm, self._file = lm, file
        self.name, self.order, self.smoothing = lm.name, lm.order, lm.method
        self.tokenizer: Tokenizer = lm.vocabulary.tokenizer
        self._context = Context(lm)
        self._suggester = self.suggester()

    def context(self) -> Context:
        return self._context

    def suggester(self) -> Suggester:
        return Suggester(self._context)

    def outlook(self, text: str, k: int = 5, *, confidence: float | None = None) -> Outlook:
        return self._suggester.outlook(text, k, confidence)

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        """Every token that the model can predict, with `</s>` and `<unk>`."""
        return TokenTuple(token for token in self.lm.vocabulary.tokens if token != START)

    @property
    def tokens(self) -> int:
        """N of the training text; 0 if that is not known."""
        return self.lm.counts.tokens

    @property
    def sizes(self) -> list[int]:
        """The number of n-grams of each order."""
        return self.lm.counts.sizes

    @property
    def weights(self) -> list[float]:
        """Of a blend's models, in the order given. Any other model has the one weight 1."""
        from foretype.mixture.blending import Blend

        return self.lm.weights if isinstance(self.lm, Blend) else [1.0]

    @cached_property
    def plain(self) -> Model:
        """The model itself or, for a mixture, its main n-gram."""
        return self._face_of(self.lm.plain)

    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> Model:
        """The same counts under another method, or cut to a lower order."""
        smoothing = None if smoothing == self.smoothing else smoothing
        require(
            smoothing != MIXTURE,
            f"A mixture is learned from text, and {self.name} holds only counts. Train it again.",
        )
        return self._face_of(self.lm.reestimate(order, smoothing, parameter))

    def _face_of(self, lm: LanguageModel) -> Model:
        return self if lm is self.lm else Model(lm)

    def prob(self, token: object, context: Iterable[object] = ()) -> float:
        """P(token | context). The context is a list of tokens, and may hold `<s>`."""
        from foretype.query.explaining import history_of

        history = history_of(self._context, context)
        if token == UNKNOWN:  # all unknown words together, where a score has one word's share
            return float(self.lm.next_distribution(history).over(range(UNKNOWN_ID + 1))[0])
        ids = np.append(history, self._context.context_ids([str(token)]))
        return 0.0 if ids[-1] == START_ID else float(self.lm.token_probs(ids).prob[-1])

    def logprob(self, text: str | Sequence[object]) -> float:
        """The total of `score` alone, for a text or for one sentence's list of tokens."""
        from foretype.query.scoring import logprob

        return logprob(self.lm, text)

    def score_many(self, texts: Iterable[Any], *, field: str | None = None) -> Scores:
        """The totals of `score`, as arrays, for each text or token list, or row of a table."""
        from foretype.query.scoring import score_many

        return score_many(self.lm, texts, field)

    def table(self, words: str | Iterable[object], show: str = "counts") -> Table:
        """The bigram grid for some words: counts, probabilities or reconstituted counts."""
        from foretype.query.explaining import table

        return table(self._bigram, words, show)

    @cached_property
    def _bigram(self) -> LanguageModel:
        from foretype.query.explaining import bigram_of

        return bigram_of(self.lm)

    def evaluate(
        self,
        source: Source,
        *,
        end: bool = True,
        accuracy: bool = False,
        adapt: bool = False,
        neural: NeuralSource | None = False,
        encoding: str | None = None,
        field: str | None = None,
        report: Report = silent,
    ) -> Evaluation:
        """Perplexity on a text of any size. With `adapt`, the text read so far counts too.

        Without `end`, no `</s>` is scored or counted. `neural` mixes in a pretrained network.
        """
        from foretype.mixture.model import adapting
        from foretype.neural.fetching import mixed_with
        from foretype.query.scoring import evaluate
        from foretype.text.sources import ReadOptions, SourceReader

        reading = ReadOptions(encoding, field, report=report)
        stream = SourceReader(source, reading).stream(self.tokenizer)
        lm = adapting(self.lm) if adapt else self.lm
        lm = mixed_with(lm, neural, report) if neural else lm
        return evaluate(lm, stream, accuracy, report, end)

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
        max_characters: int | None = None,
        distinct: bool | None = None,
    ) -> list[Sentence]:
        """Samples `count` sentences, or paragraphs of several `sentences`.

        They are `distinct` unless no option but `smoothed` is set: then each is a fresh draw.
        """
        from foretype.sampling.generation import Request, generate
        from foretype.sampling.tokens import SamplingOptions

        include = [include] if isinstance(include, str) else list(include)
        options = SamplingOptions(temperature, top_k, top_p, greedy, smoothed)
        request = Request(
            count, sentences, min_length, max_length, max_characters, include, original, distinct
        )
        return Rows(generate(self.lm, prompt, request, options, avoid, seed))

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
        """Samples a token at a time, with the options of `generate` that shape one draw."""
        from foretype.sampling.tokens import SamplingOptions
        from foretype.sampling.walk import Walk

        options = SamplingOptions(temperature, top_k, top_p, greedy, smoothed)
        return Walk(self.lm, prompt, options, avoid, seed)

    def save(self, path: str | os.PathLike[str]) -> None:
        save(self.lm, path)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as an ARPA file."""
        from foretype.formats.arpa import export

        export(self.lm, path)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the path of the user's model file while that holds this model; else all of it."""
        if self._file:
            with suppress(ModelFileError):
                self._file.file()
                return _reopened, (self._file,)
        return _restored, (self.lm.state(),)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: order {self.order}, {self.smoothing}>"


def _reopened(file: FileReference) -> Model:
    return Model(file.model(), file)


def _restored(state: State) -> Model:
    return Model(restore(state))
