"""A model that also uses the text read so far."""

from foretype.mixture import recipe
from foretype.mixture.model import Mixture
from foretype.mixture.tuned import tuned_gate
from foretype.model import Model


def adapting(model: Model) -> Mixture:
    if isinstance(model, Mixture) and model.adapting_gate is not None:
        return Mixture(model.name, model.lexicon, model.parts + model.caches, model.adapting_gate)
    parts = [model, *recipe.word_caches()]
    return Mixture(model.name, model.lexicon, parts, tuned_gate("caches"))
