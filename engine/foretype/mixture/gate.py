"""The weights of a mixture's parts, which depend on how well each part knows the context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foretype.errors import require
from foretype.lm.base import Component
from foretype.support.arrays import Flags, Floats

FLOOR = 0.01  # keeps the logarithm of an empty context finite


@dataclass(frozen=True)
class Gate:
    """weights = softmax(`bias` + `slopes` · log(features)), over the parts that are active."""

    parts: Sequence[str]  # the first is the main model
    features: Sequence[str]  # each is "part: feature"
    bias: Floats
    slopes: Floats  # a row for each part, and a column for each feature

    @classmethod
    def fixed(cls, weights: Mapping[str, float]) -> "Gate":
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

    def state(self, parts: Mapping[str, Component]) -> dict[str, Any]:
        """A model file has no names: a row for each of its parts, a column for each feature."""
        rows, names = [self.parts.index(key) for key in parts], feature_names(parts)
        slopes = np.zeros((len(rows), len(names)))
        slopes[:, [names.index(name) for name in self.features]] = self.slopes[rows]
        return {"bias": self.bias[rows], "slopes": slopes}

    @classmethod
    def restore(cls, state: dict[str, Any], parts: Mapping[str, Component]) -> "Gate":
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
