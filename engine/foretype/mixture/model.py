"""The mixture itself: a weighted sum of parts, which is again a model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from foretype.errors import require
from foretype.lm.base import (
    Breakdown,
    Component,
    History,
    LanguageModel,
    State,
    TokenProbs,
    TrainingCounts,
)
from foretype.lm.distribution import Weighted
from foretype.lm.proposals import Proposal, choose
from foretype.mixture import MIXTURE
from foretype.mixture.caches import EMPTY, word_caches
from foretype.mixture.gate import ComponentScores, Gate, feature_names, tuned_gate
from foretype.ngram.model import NGramModel
from foretype.results import Parameter
from foretype.support.arrays import Flags, Floats, Ints, keep_freed_memory
from foretype.text.vocabulary import UNKNOWN_ID, Vocabulary, known

MAIN = "model"  # the key of a main model whose own name is the user's to choose


def by_name(parts: Iterable[Component]) -> dict[str, Component]:
    named: dict[str, Component] = {}
    for part in parts:
        require(part.name not in named, f"Two parts are named {part.name!r}. Rename one.")
        named[part.name] = part
    return named


@dataclass(eq=False, repr=False)
class Mixture(LanguageModel):
    """`parts` are keyed as the gate names them. `caches` join in when it adapts.

    `<unk>` stands for `unknown_words` equally likely words, so each of them scores that share.
    """

    name: str
    vocabulary: Vocabulary
    parts: Mapping[str, Component]
    gate: Gate
    caches: Mapping[str, Component] = field(default_factory=dict)
    adapting_gate: Gate | None = None
    unknown_words: int = 1

    method = MIXTURE
    open_vocabulary = True

    def __post_init__(self) -> None:
        keep_freed_memory()
        self.gate.check_fits(self.parts)
        if self.adapting_gate:
            self.adapting_gate.check_fits({**self.parts, **self.caches})
        self.parts = {key: self.parts[key] for key in self.gate.parts}
        names = feature_names(self.parts)
        self._feature_rows = [names.index(name) for name in self.gate.features]
        self._parts = list(self.parts.values())
        self._may_be_inactive = [row for row, p in enumerate(self._parts) if p.can_be_inactive]
        self._context_length = max(part.context_length for part in self._parts)
        closed = [part.context_length for part in self._parts if not part.open_vocabulary]
        self._closed_length = 1 + max(closed, default=0)

    @property
    def main(self) -> LanguageModel:
        """The part whose counts sampling draws from."""
        assert isinstance(self._parts[0], LanguageModel)
        return self._parts[0]

    @property
    def order(self) -> int:
        return self.main.order

    @property
    def context_length(self) -> int:
        return self._context_length

    @property
    def text_gap(self) -> int:
        return max(part.text_gap for part in self._parts)

    @property
    def counts(self) -> TrainingCounts:
        return self.main.counts

    @property
    def plain(self) -> LanguageModel:
        return self.main.plain

    def weights_for(self, features: Floats, inactive: Flags) -> Floats:
        return self.gate.weights(features[self._feature_rows], inactive)

    def token_probs(self, ids: Ints) -> TokenProbs:
        return self.token_probs_from(ids, 0)

    def token_probs_from(self, ids: Ints, start: int) -> TokenProbs:
        scores = ComponentScores.of(self._parts, ids, self.vocabulary.size, start)
        weights = self.weights_for(scores.features, scores.inactive)
        probs, unknown = (
            np.einsum("pt,pt->t", weights, each) for each in (scores.probs, scores.unknown_prob)
        )
        probs[ids[start:] == UNKNOWN_ID] /= self.unknown_words
        return TokenProbs(probs, scores.orders.max(axis=0), [], unknown / self.unknown_words)

    def next_distribution(self, history: History) -> Weighted:
        ids, size = np.asarray(history, np.intp), self.vocabulary.size
        closed = [w if w < size else UNKNOWN_ID for w in ids[-self._closed_length :].tolist()]
        found = [p.next_distribution(ids if p.open_vocabulary else closed) for p in self._parts]
        features = [value for each in found for value in each.features]
        weights = self.gate.weights_at(
            [features[row] for row in self._feature_rows],
            [row for row in self._may_be_inactive if found[row].features[0] < EMPTY],
        )
        return Weighted([pair for pair in zip(weights, found, strict=True) if pair[0]])

    def propose(self, histories: Ints) -> Proposal | None:
        """First a part, then a word from that part."""
        parts = [found for part in self._parts if (found := part.propose(histories))]
        if len(parts) < len(self._parts):
            return None
        masses = np.array([part.mass for part in parts])
        features = np.reshape(
            [row for part in parts for row in part.features], (-1, len(histories))
        )
        running = (self.weights_for(features, np.zeros(masses.shape, bool)) * masses).cumsum(axis=0)

        def draw(rows: Ints, random: "np.random.Generator") -> Ints:
            chosen, words = choose(running.take(rows, axis=1), random), np.empty_like(rows)
            for number in set(chosen.tolist()):
                words[chosen == number] = parts[number].draw(rows[chosen == number], random)
            return words

        return Proposal(running[-1], draw)

    def breakdown(self, ids: Ints) -> Breakdown:
        """A part that is itself a mixture lists its own parts."""
        from foretype.results.explanations import Part

        size = self.vocabulary.size
        scores = ComponentScores.of(self._parts, ids, size, len(ids) - 1)
        weights = self.weights_for(scores.features, scores.inactive)[:, 0]
        sharing = self.unknown_words if ids[-1] == UNKNOWN_ID else 1
        probs = scores.probs[:, 0] / sharing
        total = float(weights @ probs) or 1.0
        described = []
        for part, weight, prob in zip(self._parts, weights.tolist(), probs.tolist(), strict=True):
            inner = Breakdown()
            if part.open_vocabulary or ids[-1] < size:
                inner = part.breakdown(ids if part.open_vocabulary else known(ids, size))
            share = weight * prob / total
            classmates = [self.vocabulary.form(word) for word in inner.classmates]
            described += [
                replace(each, weight=weight * each.weight, share=share * each.share)
                for each in inner.parts
            ] or [Part(part.name, weight, prob, share, list(inner.steps), classmates, sharing)]
        return Breakdown(parts=described)

    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> LanguageModel:
        if smoothing is not None:
            return self.plain.reestimate(order, smoothing, parameter)
        require(
            order in (None, self.order) and parameter is None,
            f"{self.name} is a mixture, which has no parameter and can't change its order. "
            "Train it again, or take its main n-gram with --smoothing kneser-ney.",
        )
        return self

    def state(self) -> State:
        return {
            "kind": self.method,
            "name": self.name,
            "lexicon": self.vocabulary.state(),
            "parts": [_part_state(part) for part in self._parts],
            "gate": self.gate.state(self.parts),
            "caches": [_part_state(part) for part in self.caches.values()],
            "adapting_gate": self.adapting_gate
            and self.adapting_gate.state({**self.parts, **self.caches}),
            "unknown_words": self.unknown_words,
        }


def _part_state(part: Component) -> State:
    # Stored unigrams are ready at once, and stay the very array that other parts rest on.
    return part.state() | ({"unigrams": part.unigrams} if isinstance(part, NGramModel) else {})


def adapting(model: LanguageModel) -> LanguageModel:
    """The model with caches: those that it was trained beside, or else the usual ones."""
    if isinstance(model, Mixture) and model.adapting_gate:
        parts = {**model.parts, **model.caches}
        return replace(model, parts=parts, gate=model.adapting_gate, caches={}, adapting_gate=None)
    return Mixture(
        model.name,
        model.vocabulary,
        {MAIN: model.with_fallback, **by_name(word_caches())},
        tuned_gate("caches"),
    )
