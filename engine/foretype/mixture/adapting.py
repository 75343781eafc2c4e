"""A model that also uses the text read so far."""

from dataclasses import replace

from foretype.mixture import recipe
from foretype.mixture.model import Mixture
from foretype.mixture.tuned import tuned_gate
from foretype.model import Model


def adapting(model: Model) -> Mixture:
    if isinstance(model, Mixture) and model.adapting_gate is not None:
        parts = model.parts + model.caches
        return replace(model, parts=parts, gate=model.adapting_gate, caches=[], adapting_gate=None)
    parts = [model.with_fallback, *recipe.word_caches()]
    return Mixture(model.name, model.lexicon, parts, tuned_gate("caches"))
