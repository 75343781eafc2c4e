"""Blends whole models with fixed weights."""

import math
from collections.abc import Iterable

import numpy as np

from foretype.component import Component
from foretype.errors import require
from foretype.lexicon import Lexicon
from foretype.mixture.gate import Gate
from foretype.mixture.model import Mixture
from foretype.mixture.widening import Widened
from foretype.model import Model


class Blend(Mixture):
    """It has no main model: all its parts are sampled from, and all change method together."""

    smoothing = "blend"

    def _sampled_parts(self) -> list[Component]:
        return self.parts

    @property
    def plain(self) -> Model:
        return self

    def reestimate(
        self, order: int | None = None, smoothing: str | None = None, parameter: float | None = None
    ) -> Model:
        if order is None and smoothing in (None, self.smoothing) and parameter is None:
            return self
        models = [each.model.reestimate(order, smoothing, parameter) for each in self._voices]
        return blend(zip(models, np.exp(self.gate.bias).tolist(), strict=True))


def blend(weighted: Iterable[tuple[Model, float]]) -> Model:
    """A mixture over the union of their vocabularies. The weights are scaled to sum to 1."""
    pairs = list(weighted)
    require(pairs, "Give at least one model to blend.")
    models, weights = zip(*pairs, strict=True)
    for model, weight in pairs:
        require(
            0 < weight < math.inf, f"The weight of {model.name} must be above 0, not {weight:g}."
        )
    tokenizers = sorted({model.tokenizer.name for model in models})
    require(
        len(tokenizers) == 1,
        f"Models with different tokenizers ({', '.join(tokenizers)}) can't be blended. "
        "Give them the same --tokenizer.",
    )
    shares = [weight / sum(weights) for weight in weights]
    name = " + ".join(
        f"{model.name}:{share:.2g}" for model, share in zip(models, shares, strict=True)
    )
    lexicon = Lexicon.union([model.lexicon for model in models])
    return Blend(
        name, lexicon, [Widened.to(lexicon, model) for model in models], Gate.fixed(shares)
    )
