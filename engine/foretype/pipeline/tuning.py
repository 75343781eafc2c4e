"""Chooses a smoothing method's parameter on held-out text."""

from foretype.ngram.interpolation import fit_lambdas
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import JelinekMercer
from foretype.query.evaluation import encode_stream, evaluate
from foretype.text.stream import Stream


def tuned(model: NGramModel, held_out: Stream) -> NGramModel:
    """The model with the parameter, if it has one, that best predicts held-out text."""
    if isinstance(model.smoothing, JelinekMercer):
        lambdas = fit_lambdas(model, encode_stream(model.vocabulary, held_out))
        return model.reestimate(parameter=lambdas)
    variants = (model.reestimate(parameter=value) for value in model.smoothing.candidates)
    return min(variants, key=lambda each: evaluate(each, held_out).perplexity_known, default=model)
