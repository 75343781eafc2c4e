"""Blends whole models."""

from collections.abc import Iterable

from foretype.mixture import blending
from foretype.model import Model


def blend(weighted: Iterable[tuple[Model, float]]) -> Model:
    """A mixture over the union of their vocabularies. The weights are scaled to sum to 1."""
    return Model(blending.blend((model.lm, weight) for model, weight in weighted))
