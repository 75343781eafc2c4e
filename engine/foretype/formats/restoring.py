"""Rebuilds a model from the plain values and arrays of its `state`."""

from collections.abc import Callable
from functools import partial

from foretype.lm.base import Component, LanguageModel, State
from foretype.mixture.adapter import VocabularyAdapter
from foretype.mixture.blending import Blend
from foretype.mixture.caches import Cache
from foretype.mixture.class_cache import ClassCache
from foretype.mixture.factored import Factored
from foretype.mixture.gate import Gate
from foretype.mixture.languages import LanguagePart, Multilingual
from foretype.mixture.model import Mixture
from foretype.ngram.model import NGramModel
from foretype.text.vocabulary import Vocabulary


def restore(state: State) -> LanguageModel:
    return _MODELS[state["kind"]](state, Vocabulary.restore(state["lexicon"]))


def _mixture(kind: type[Mixture], state: State, vocabulary: Vocabulary) -> Mixture:
    parts, caches = (
        {f"{key} {n}": _PARTS[part["kind"]](part, vocabulary) for n, part in enumerate(state[key])}
        for key in ("parts", "caches")
    )
    gate = Gate.restore(state["gate"], parts)
    adapting = state["adapting_gate"] and Gate.restore(state["adapting_gate"], parts | caches)
    unknown_words = state.get("unknown_words", 1)  # format 1 has none
    return kind(state["name"], vocabulary, parts, gate, caches, adapting, unknown_words)


_MODELS: dict[str, Callable[[State, Vocabulary], LanguageModel]] = {
    "ngram": NGramModel.restore,
    "mixture": partial(_mixture, Mixture),
    "blend": partial(_mixture, Blend),
    "multilingual": partial(_mixture, Multilingual),
}
_PARTS: dict[str, Callable[[State, Vocabulary], Component]] = {
    "ngram": NGramModel.restore,
    "widened": lambda state, v: VocabularyAdapter(restore(state["model"]), state["places"], v.size),
    "language": lambda state, v: LanguagePart(
        restore(state["model"]), state["places"], v.size, state["evidence"], state["row"]
    ),
    "factored": lambda state, _: Factored.restore(state),
    "cache": lambda state, _: Cache.restore(state),
    "class cache": lambda state, _: ClassCache.restore(state),
}
