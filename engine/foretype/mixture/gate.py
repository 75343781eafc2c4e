"""The weights of a mixture's parts, which depend on how well each part knows the context.

A gate is fitted on held-out text. A mixture that has none takes its gate from `tuned.json`, which
`benchmarks/tune_weights.py` must write again whenever one of its parts changes.
"""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from foretype.errors import require
from foretype.lm.base import Component
from foretype.mixture.caches import EMPTY
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.vocabulary import known

WEIGHTS = Path(__file__).with_name("tuned.json")
FLOOR = 0.01  # keeps the logarithm of an empty context finite

_LEAST_SPREAD = 1.0  # a feature that hardly varies in fitting must not get a steep slope
_ROUNDS = 120
_MOMENTUM = 0.85
_RIDGE = 12.0  # in tokens: how much evidence it takes to move a slope from 0
_PRIOR = 20.0  # made-up tokens that the first part explains, for a text too small to judge by


@dataclass(frozen=True, eq=False, repr=False)
class Gate:
    """weights = softmax(`bias` + `slopes` · log(features)), over the parts that are active."""

    parts: Sequence[str]  # the first is the main model
    features: Sequence[str]  # each is "part: feature"
    bias: Floats
    slopes: Floats  # a row for each part, and a column for each feature

    @classmethod
    def fixed(cls, weights: Mapping[str, float]) -> Gate:
        return cls(list(weights), [], np.log([*weights.values()]), np.zeros((len(weights), 0)))

    def check_fits(self, parts: Mapping[str, Component]) -> None:
        unmatched = {*parts} ^ {*self.parts} or {*self.features} - {*feature_names(parts)}
        names = ", ".join(map(repr, sorted(unmatched)))
        require(not unmatched, f"The weights and the parts differ in {names}. Fit them again.")

    def weights(self, features: Floats, inactive: Flags) -> Floats:
        """`features` and `inactive` have a column for each position, and so has the result."""
        logits = self.slopes @ np.log(features + FLOOR)
        logits += self.bias[:, None]
        return softmax(logits, inactive)

    def weights_at(self, features: Sequence[float], inactive: Collection[int]) -> list[float]:
        """`weights` for one position, where NumPy's calls would cost far more than the sums."""
        logits = (self.slopes.dot(np.log(np.add(features, FLOOR))) + self.bias).tolist()
        for row in inactive:
            logits[row] = -math.inf
        highest = max(logits)
        odds = [math.exp(logit - highest) for logit in logits]
        total = sum(odds)
        return [each / total for each in odds]

    def state(self, parts: Mapping[str, Component]) -> dict[str, Any]:
        """A model file has no names: a row for each of its parts, a column for each feature."""
        rows, names = [self.parts.index(key) for key in parts], feature_names(parts)
        slopes = np.zeros((len(rows), len(names)))
        slopes[:, [names.index(name) for name in self.features]] = self.slopes[rows]
        return {"bias": self.bias[rows], "slopes": slopes}

    @classmethod
    def restore(cls, state: dict[str, Any], parts: Mapping[str, Component]) -> Gate:
        features = feature_names(parts) if state["slopes"].size else []
        return cls(list(parts), features, state["bias"], state["slopes"])


def feature_names(parts: Mapping[str, Component]) -> list[str]:
    return [f"{key}: {name}" for key, part in parts.items() for name in part.feature_names]


def softmax(logits: Floats, inactive: Flags) -> Floats:
    logits[inactive] = -np.inf
    logits -= logits.max(axis=0)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=0)
    return logits


@cache
def tuned_gate(name: str, file: Path = WEIGHTS) -> Gate:
    """A gate from a file of tables, each with its columns' names and then a row for each part."""
    table = json.loads(file.read_text("utf-8"))[name]
    _, *features = table.pop("columns")
    rows = np.array(list(table.values()))
    return Gate(list(table), features, rows[:, 0].copy(), rows[:, 1:].copy())


@dataclass(frozen=True, eq=False, repr=False)
class ComponentScores:
    """What each part says about each position of a stream: a row a part, a column a position."""

    probs: Floats
    orders: Ints
    features: Floats
    inactive: Flags
    unknown_prob: Floats

    @classmethod
    def of(
        cls, parts: Collection[Component], ids: Ints, size: int, start: int = 0
    ) -> ComponentScores:
        """From position `start` on, over a vocabulary of `size`."""
        skipped = max(start - max(part.context_length for part in parts), 0)
        ids, start = ids[skipped:], start - skipped
        narrow = known(ids, size)
        new = ids[start:] >= size
        shape = len(parts), len(new)
        probs, unknown_prob, inactive = np.empty(shape), np.zeros(shape), np.zeros(shape, bool)
        orders, features = np.empty(shape, np.uint8), []
        for row, part in enumerate(parts):
            scored = part.token_probs_from(ids if part.open_vocabulary else narrow, start)
            probs[row], orders[row] = scored.prob, scored.order
            unknown_prob[row] = scored.unknown_prob
            features += scored.features
            if part.can_be_inactive:
                inactive[row] = scored.features[0] < EMPTY
            if not part.open_vocabulary:
                unknown_prob[row, new], probs[row, new], orders[row, new] = probs[row, new], 0, 1
        stacked = np.array(features).reshape(len(features), len(new))
        return cls(probs, orders, stacked, inactive, unknown_prob)

    def at(self, positions: Flags) -> ComponentScores:
        return ComponentScores(*(rows[:, positions] for rows in vars(self).values()))

    @classmethod
    def joined(cls, streams: Collection[ComponentScores]) -> ComponentScores:
        return cls(*map(np.hstack, zip(*(vars(each).values() for each in streams), strict=True)))


def fit_gate(
    parts: Mapping[str, Component], scores: ComponentScores, features: Sequence[str] | None = None
) -> Gate:
    """The gate that best predicts the scored tokens from some of the parts' features, or all."""
    names = feature_names(parts)
    features = names if features is None else features
    chosen = scores.features[[names.index(name) for name in features]]
    return Gate(list(parts), features, *_fit(scores.probs, chosen, scores.inactive))


def _fit(probs: Floats, features: Floats, inactive: Flags) -> tuple[Floats, Floats]:
    """Expectation-maximisation on held-out tokens, given each part's probability for each.

    The E-step finds each part's share of each token. The M-step moves the weights toward those
    shares; it has no closed form, so it takes one scaled gradient step, with momentum.
    """
    parts, tokens = probs.shape
    features = np.log(features + FLOOR)
    means = features.sum(axis=1) / max(tokens, 1)
    features -= means[:, None]
    spreads = np.sqrt((features**2).sum(axis=1) / max(tokens, 1)) + _LEAST_SPREAD
    inputs = np.vstack([features / spreads[:, None], np.ones(tokens)]).astype(np.float32)
    ridge = np.append(np.full(len(features), _RIDGE), 0.5)
    probs = (probs / probs.max(axis=0, initial=1e-300)).astype(np.float32)
    first = np.arange(parts) == 0
    spectrum, basis = np.linalg.eigh((inputs @ inputs.T).astype(float))
    start = np.zeros((parts, len(inputs)))
    start[0, -1] = np.log(parts)
    theta, velocity = start.copy(), np.zeros_like(start)
    best, best_likelihood, rate = theta, -np.inf, 1.0
    for _ in range(_ROUNDS):
        weights = softmax(theta.astype(np.float32) @ inputs, inactive)
        shares = weights * probs
        totals = shares.sum(axis=0) + np.float32(1e-30)
        resting = softmax(theta[:, -1:].copy(), np.zeros((parts, 1), bool))[:, 0]
        likelihood = np.log(totals).sum(dtype=float) + _PRIOR * np.log(resting[0])
        likelihood -= (ridge * (theta - start) ** 2).sum() / 2
        if likelihood < best_likelihood - 1e-4 * tokens or not np.isfinite(likelihood):
            theta, velocity, rate = best, np.zeros_like(start), rate / 2  # overshot
            continue
        if likelihood > best_likelihood:
            best, best_likelihood = theta, likelihood
        shares /= totals
        shares -= weights
        gradient = shares @ inputs.T - ridge * (theta - start)
        gradient[:, -1] += _PRIOR * (first - resting)
        usage = weights.sum(axis=1) / max(tokens, 1) + 0.003
        step = (gradient @ basis / (np.outer(usage, spectrum) + _RIDGE)) @ basis.T
        velocity = _MOMENTUM * velocity + rate * step
        theta = theta + velocity
    slopes = best[:, :-1] / spreads
    return best[:, -1] - slopes @ means, slopes
