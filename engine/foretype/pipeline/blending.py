"""Blends whole models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from foretype.errors import require
from foretype.model import Model
from foretype.results import Report, silent

if TYPE_CHECKING:
    from foretype.text.sources import Source


def blend(
    weighted: Iterable[Model | tuple[Model, float]],
    *,
    tune: Source | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Model:
    """A mixture over the union of their vocabularies.

    A model given without a weight has 1, and the weights are scaled to sum to 1. With held-out
    text to `tune` on, they are those that give it the lowest perplexity.
    """
    from foretype.mixture import blending

    require(isinstance(weighted, Iterable), "Give a list of models to blend.")
    pairs = [each if isinstance(each, tuple | list) else (each, 1.0) for each in weighted]
    require(
        all(len(pair) == 2 and isinstance(pair[0], Model) for pair in pairs),
        "Give models, or pairs of a model and its weight. For names, use load_blend.",
    )
    blended = blending.blend((model.lm, weight) for model, weight in pairs)
    if tune is None:
        return Model(blended)
    from foretype.query.evaluation import encode_stream
    from foretype.text.sources import ReadOptions, SourceReader

    reading = ReadOptions(encoding, field, report=report)
    stream = SourceReader(tune, reading).stream(blended.vocabulary.tokenizer)
    return Model(blended.fitted(encode_stream(blended.vocabulary, stream)))
