"""Rebuilds a model from the plain values and arrays of its `state`."""

from typing import Any

from foretype.component import Component
from foretype.lexicon import Lexicon
from foretype.model import Model
from foretype.ngram import NGramModel


def restore(state: dict[str, Any]) -> Model:
    lexicon = Lexicon.restore(state["lexicon"])
    if state["kind"] == "ngram":
        return NGramModel.restore(state, lexicon)
    from foretype.mixture.blending import Blend
    from foretype.mixture.gate import Gate
    from foretype.mixture.model import Mixture

    return {kind.smoothing: kind for kind in (Mixture, Blend)}[state["kind"]](
        state["name"],
        lexicon,
        [_restore_part(part, lexicon) for part in state["parts"]],
        Gate(**state["gate"]),
        [_restore_part(part, lexicon) for part in state["caches"]],
        state["adapting_gate"] and Gate(**state["adapting_gate"]),
        state.get("unknown_words", 1),
    )


def _restore_part(state: dict[str, Any], lexicon: Lexicon) -> Component:
    from foretype.mixture.caches import Cache, ClassCache
    from foretype.mixture.factored import Factored
    from foretype.mixture.widening import Widened

    match state.pop("kind"):
        case "ngram":
            model = NGramModel.restore(state, lexicon)
            model.unigrams = state["unigrams"]
            return model
        case "widened":
            return Widened(restore(state["model"]), state["places"], lexicon.size)
        case "factored":
            return Factored.restore(state)
        case "cache":
            return Cache(**state)
        case "class cache":
            del state["cache"]["kind"]
            cache = Cache(**state["cache"])
            return ClassCache(cache, Factored.restore(state["model"]), state["prior"])
    raise ValueError("an unknown kind of part")
