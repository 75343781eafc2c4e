"""Fits a gate's weights on held-out text."""

from collections.abc import Mapping, Sequence

import numpy as np

from foretype.lm.base import Component
from foretype.mixture.gate import FLOOR, Gate, feature_names, softmax
from foretype.mixture.scores import ComponentScores
from foretype.support.arrays import Flags, Floats

_LEAST_SPREAD = 1.0  # a feature that hardly varies here must not get a steep slope
_ROUNDS = 120
_MOMENTUM = 0.85
_RIDGE = 12.0  # in tokens: how much evidence it takes to move a slope from 0
_PRIOR = 20.0  # made-up tokens that the first part explains, for a text too small to judge by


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
