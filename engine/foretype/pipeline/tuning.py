"""Chooses a smoothing method's parameter on held-out text."""

import numpy as np

from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import JelinekMercer
from foretype.query.scoring import encode_stream, evaluate
from foretype.support.arrays import Floats, Ints
from foretype.text.stream import Stream
from foretype.text.vocabulary import START_ID


def tuned(model: NGramModel, held_out: Stream) -> NGramModel:
    """The model with the parameter, if it has one, that best predicts held-out text."""
    if isinstance(model.smoothing, JelinekMercer):
        lambdas = fit_lambdas(model, encode_stream(model.vocabulary, held_out))
        return model.reestimate(parameter=lambdas)
    variants = (model.reestimate(parameter=value) for value in model.smoothing.candidates)
    return min(variants, key=lambda each: evaluate(each, held_out).perplexity_known, default=model)


_MOST_ROUNDS = 200
_SETTLED = 1e-4
_DIGITS = 3  # few enough to type after --parameter


def fit_lambdas(model: NGramModel, ids: Ints) -> tuple[float, ...]:
    """The λs, from the unigram's up, under which a Jelinek-Mercer model finds `ids` likeliest."""
    smoothing = model.smoothing
    assert isinstance(smoothing, JelinekMercer)
    start = np.array([smoothing.at_order(n).value for n in range(1, model.order + 1)])
    predicted = ids != START_ID
    terms = model.terms_by_order(ids)
    frequencies = np.array([each.share[predicted] for each in terms]) / start[:, None]
    # An order whose context was never seen passes everything down, whatever its λ.
    seen = np.array([each.backoff_weight[predicted] < 1 for each in terms])
    lambdas = start
    for _ in range(_MOST_ROUNDS):
        explained, reached = _expected_counts(lambdas[:, None] * seen, frequencies, model.uniform)
        # One made-up token keeps the starting λ for an order that the text never reaches.
        fitted = (explained.sum(axis=1) + start) / ((reached * seen).sum(axis=1) + 1)
        lambdas, change = fitted, np.abs(fitted - lambdas).max()
        if change < _SETTLED:
            break
    least = 10.0**-_DIGITS
    return tuple(lambdas.clip(least, 1 - least).round(_DIGITS).tolist())


def _expected_counts(weights: Floats, frequencies: Floats, uniform: float) -> tuple[Floats, Floats]:
    """For each order and token: the chance that this order gave it, and that no higher did."""
    weight_left = np.cumprod(1 - weights[::-1], axis=0)[::-1]
    given = weights * frequencies
    given[:-1] *= weight_left[1:]
    so_far = given.cumsum(axis=0) + weight_left[0] * uniform
    return given / so_far[-1], so_far / so_far[-1]
