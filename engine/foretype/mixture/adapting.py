"""A model that also uses the text read so far."""

from foretype.lm.base import LanguageModel
from foretype.mixture.caches import word_caches
from foretype.mixture.model import MAIN, Mixture, by_name
from foretype.mixture.tuned import tuned_gate


def adapting(model: LanguageModel) -> LanguageModel:
    return model.with_own_caches or Mixture(
        model.name,
        model.vocabulary,
        {MAIN: model.with_fallback, **by_name(word_caches())},
        tuned_gate("caches"),
    )
