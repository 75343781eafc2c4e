"""Blends whole models with fixed weights."""

import math
from collections.abc import Iterable

from foretype.errors import require
from foretype.lexicon import Lexicon
from foretype.mixture.model import blend_of
from foretype.model import Model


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
    return blend_of(models, weights, Lexicon.union([model.lexicon for model in models]))
