"""Sampling by hand: see the distribution, draw or choose a token, back up."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.results import Tabular
from foretype.results.explanations import Follower
from foretype.sampling.prompt import Endings, Prompt, Sentence
from foretype.sampling.tokens import SamplingOptions, TokenSampler, pick
from foretype.support.arrays import best
from foretype.text.vocabulary import END_ID


@dataclass(frozen=True, slots=True)
class Draw(Tabular):
    """One step of a walk."""

    token: str
    prob: float  # its chance in the distribution that was drawn from
    roll: float | None  # the random number in [0, 1); None when the caller chose


class Walk:
    def __init__(
        self,
        model: LanguageModel,
        text: str,
        options: SamplingOptions,
        avoid: Iterable[str],
        seed: int | None,
    ) -> None:
        prompt = Prompt(model, text)
        self._prompt = prompt if options.smoothed else prompt.with_longest_counts()
        self._sampler = TokenSampler(self._prompt.model, options, avoid, seed, [text])
        self._vocabulary = model.vocabulary
        self._drawn: list[int] = []
        self.seed = self._sampler.seed

    @property
    def done(self) -> bool:
        return self._drawn[-1:] == [END_ID]

    @property
    def text(self) -> str:
        return self._prompt.texts(self._sentence)[0]

    @property
    def _sentence(self) -> Endings:
        return Endings.of([self._drawn[:-1] if self.done else self._drawn])

    def choices(self, k: int = 10) -> list[Follower]:
        """The likeliest tokens of the distribution that the next step draws from."""
        if self.done:
            return []
        words, weights = self._sampler.polite_choices(self._prompt.history + self._drawn)
        probs = weights / weights.sum()
        return [
            Follower(self._vocabulary.form(words[at]), float(probs[at])) for at in best(probs, k)
        ]

    def step(self, token: str | None = None) -> Draw:
        """Draws the next token, or takes the one given."""
        require(not self.done, "The sentence has ended. Back up, or start another.")
        words, weights = self._sampler.polite_choices(self._prompt.history + self._drawn)
        if token is None:
            roll = self._sampler.random.random()
            # Likeliest first, as `choices` lists them, so that the roll can be shown on that list.
            listed = np.array(best(weights, len(weights)))
            word = int(words[listed[pick(weights[listed], roll)]])
        else:
            roll, word = None, self._vocabulary.id_of(token)
            require(word >= END_ID, f"{token!r} is not in the model's vocabulary.")
        self._drawn.append(word)
        prob = float(weights[words == word].sum() / weights.sum())
        return Draw(self._vocabulary.form(word), prob, roll)

    def back(self) -> None:
        del self._drawn[-1:]

    def sentence(self) -> Sentence:
        [recited] = self._prompt.recited(drawn := self._sentence)
        return self._prompt.sentence((drawn.words, self.text, recited), self.seed, self.done)
