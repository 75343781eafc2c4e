"""A model of several languages, whose weights follow the last few words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from foretype.errors import require
from foretype.lm.base import History, LanguageModel, State, TokenProbs
from foretype.lm.distribution import Distribution
from foretype.lm.proposals import Proposal
from foretype.mixture.blending import Blend, VocabularyAdapter
from foretype.mixture.gate import Gate, feature_names, softmax
from foretype.results import Parameter
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.vocabulary import FIRST_WORD, Vocabulary, known

_STRAY = 0.02  # the chance that a word is from another language than the text around it
FADING = 0.75 ** np.arange(16)  # how much each token counts, from the last one back


def fading_sums(values: Floats | Flags) -> Floats:
    """At each place from the first to the one after the last, a sum over the values before it."""
    return np.convolve(np.append(0.0, values), FADING)[: len(values) + 1]


@dataclass(eq=False)
class LanguagePart(VocabularyAdapter):
    """One language. Its feature is the chance that the text is now in that language."""

    evidence: Floats  # log P(language | word): a row for each language, a column for each id
    row: int

    feature_names = ("share",)

    @property
    def context_length(self) -> int:
        return max(self.model.context_length, len(FADING))

    @property
    def text_gap(self) -> int:
        return len(FADING)  # <s> is no evidence for any language

    def shares(self, ids: History) -> Floats:
        """Naive Bayes on the words before each place, and after the last."""
        words = known(np.asarray(ids, np.intp), self.size)
        logits = np.array([fading_sums(row.take(words)) for row in self.evidence])
        shares: Floats = softmax(logits, np.zeros(logits.shape, bool))[self.row]
        return shares

    def token_probs(self, ids: Ints) -> TokenProbs:
        return super().token_probs(ids)._replace(features=[self.shares(ids)[:-1]])

    def next_distribution(self, history: History) -> Distribution:
        distribution = super().next_distribution(history)
        distribution.features = [self.shares(history[-len(FADING) :]).item(-1)]
        return distribution

    def propose(self, histories: Ints) -> Proposal | None:
        recent = histories[:, ::-1][:, : len(FADING)]
        logits = self.evidence.take(recent, axis=1) @ FADING[: recent.shape[1]]
        share = softmax(logits, np.zeros(logits.shape, bool))[self.row]
        found = super().propose(histories)
        return found and found._replace(features=[share])

    def state(self) -> State:
        return super().state() | {"kind": "language", "evidence": self.evidence, "row": self.row}


class Multilingual(Blend):
    method = "multilingual"

    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> LanguageModel:
        require(
            (order, smoothing, parameter) == (None, None, None),
            f"{self.name} is built on word lists, so it has no order or smoothing to change.",
        )
        return self


def word_list_share(model: LanguageModel, ids: Ints) -> Floats:
    """How much of a model's weight is on words without context, before each id and at the end."""
    if not isinstance(model, Multilingual):
        return np.full(len(ids) + 1, float(model.order == 1))
    parts = cast(list[LanguagePart], model.adapters)
    return sum((p.shares(ids) for p in parts if p.model.order == 1), np.zeros(len(ids) + 1))


def leading_vocabulary(model: LanguageModel, history: Ints) -> Vocabulary | None:
    """Under a model of several languages, that of the one which the last words are in."""
    if not isinstance(plain := model.plain, Multilingual):
        return None
    parts = cast(list[LanguagePart], plain.adapters)
    leading = max(parts, key=lambda part: part.shares(history[-len(FADING) :])[-1])
    return leading.model.vocabulary


def multilingual(
    name: str, vocabulary: Vocabulary, models: Sequence[LanguageModel]
) -> Multilingual:
    """`vocabulary` has the words of all the models."""
    adapters = [VocabularyAdapter.to(vocabulary, model) for model in models]
    words = range(vocabulary.size)
    probs = np.array([adapter.next_distribution([]).over(words) for adapter in adapters])
    evidence = np.log(_STRAY + probs / np.maximum(probs.sum(axis=0), 1e-30)).astype(np.float32)
    is_word = np.array([token[0].isalpha() for token in vocabulary.tokens])
    evidence[:, ~is_word] = evidence[:, :FIRST_WORD] = 0
    parts = {
        str(row): LanguagePart(each.model, each.places, each.size, evidence, row)
        for row, each in enumerate(adapters)
    }
    gate = Gate([*parts], feature_names(parts), np.zeros(len(parts)), np.eye(len(parts)))
    return Multilingual(name, vocabulary, parts, gate)
