"""The weights of a mixture's parts, which depend on how well each part knows the context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype.arrays import Flags, Floats

_FLOOR = 0.01  # keeps the logarithm of an empty context finite
_LEAST_SPREAD = 1.0  # evidence that hardly varies here must not get a steep slope
_ROUNDS = 120
_MOMENTUM = 0.85
_RIDGE = 12.0  # in tokens: how much evidence it takes to move a slope from 0
_PRIOR = 20.0  # made-up tokens that the first part explains, for a text too small to judge by


@dataclass(frozen=True)
class Gate:
    """weights = softmax(`bias` + `slopes` · log(evidence)), over the parts that can speak."""

    bias: Floats
    slopes: Floats  # a row for each part, a column for each of the last rows of evidence

    @classmethod
    def fixed(cls, weights: Sequence[float]) -> "Gate":
        return cls(np.log(weights), np.zeros((len(weights), 0)))

    def weights(self, evidence: Floats, silent: Flags) -> Floats:
        """`evidence` and `silent` have a column for each position, and so has the result."""
        logits = self.slopes @ np.log(evidence[len(evidence) - self.slopes.shape[1] :] + _FLOOR)
        logits += self.bias[:, None]
        return _softmax(logits, silent)


def _softmax(logits: Floats, silent: Flags) -> Floats:
    logits[silent] = -np.inf
    logits -= logits.max(axis=0)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=0)
    return logits


def fit(probs: Floats, evidence: Floats, silent: Flags) -> Gate:
    """Expectation-maximisation on held-out tokens, given each part's probability for each.

    The E-step finds each part's share of each token. The M-step moves the weights toward those
    shares; it has no closed form, so it takes one scaled gradient step, with momentum.
    """
    parts, tokens = probs.shape
    features = np.log(evidence + _FLOOR)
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
        weights = _softmax(theta.astype(np.float32) @ inputs, silent)
        shares = weights * probs
        totals = shares.sum(axis=0) + np.float32(1e-30)
        resting = _softmax(theta[:, -1:].copy(), np.zeros((parts, 1), bool))[:, 0]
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
    return Gate(best[:, -1] - slopes @ means, slopes)
