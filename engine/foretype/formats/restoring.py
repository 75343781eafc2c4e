"""Rebuilds a model from the plain values and arrays of its `state`."""

from collections.abc import Callable

from foretype.lm.base import Component, LanguageModel, State
from foretype.ngram.model import NGramModel
from foretype.text.vocabulary import Vocabulary


def restore(state: State) -> LanguageModel:
    vocabulary = Vocabulary.restore(state["lexicon"])
    return (NGramModel.restore if state["kind"] == "ngram" else _mixture)(state, vocabulary)


def _mixture(state: State, vocabulary: Vocabulary) -> LanguageModel:
    """A plain model opens without these imports."""
    from foretype.mixture.adapter import VocabularyAdapter
    from foretype.mixture.blending import Blend
    from foretype.mixture.caches import Cache
    from foretype.mixture.class_cache import ClassCache
    from foretype.mixture.factored import Factored
    from foretype.mixture.gate import Gate
    from foretype.mixture.languages import LanguagePart, Multilingual
    from foretype.mixture.model import Mixture

    kind = {"mixture": Mixture, "blend": Blend, "multilingual": Multilingual}[state["kind"]]
    size = vocabulary.size
    readers: dict[str, Callable[[State], Component]] = {
        "ngram": lambda part: NGramModel.restore(part, vocabulary),
        "widened": lambda part: VocabularyAdapter(restore(part["model"]), part["places"], size),
        "language": lambda part: LanguagePart(
            restore(part["model"]), part["places"], size, part["evidence"], part["row"]
        ),
        "factored": Factored.restore,
        "cache": Cache.restore,
        "class cache": ClassCache.restore,
    }
    parts, caches = (
        {f"{key} {n}": readers[part["kind"]](part) for n, part in enumerate(state[key])}
        for key in ("parts", "caches")
    )
    gate = Gate.restore(state["gate"], parts)
    adapting = state["adapting_gate"] and Gate.restore(state["adapting_gate"], parts | caches)
    unknown_words = state.get("unknown_words", 1)  # format 1 has none
    return kind(state["name"], vocabulary, parts, gate, caches, adapting, unknown_words)
