"""Autocomplete and text generation from n-gram counts that you can see.

Names load on first use, so that a command pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from foretype import paths
from foretype.errors import (
    Error,
    GenerationError,
    ModelFileError,
    OptionError,
    PersonalMemoryError,
    SourceError,
)

if TYPE_CHECKING:
    from foretype.atomic import write_atomically
    from foretype.comparing import Comparison, Row, compare, split
    from foretype.findings import Draw, Evaluation, Explanation, Follower, Part, Sentence, Step
    from foretype.listing import Listing, NGram, ngrams
    from foretype.loading import load, load_blend
    from foretype.mixture.blending import blend
    from foretype.model import Model
    from foretype.results import (
        Outlook,
        Progress,
        Report,
        Score,
        Suggestion,
        Token,
        TokenScore,
        silent,
    )
    from foretype.sampling.walk import Walk
    from foretype.scoring import perplexity
    from foretype.smoothing import MAX_ORDER, SMOOTHING
    from foretype.sources import Decoded, Entry, Sources, corpora, decode
    from foretype.tokenizers import TOKENIZERS
    from foretype.training import train
    from foretype.typist.erasing import erase
    from foretype.typist.memory import Memory
    from foretype.typist.predictor import Predictor
    from foretype.typist.replay import Keystrokes, keystrokes

__version__ = "0.1.0"

_HOMES = {
    "atomic": "write_atomically",
    "comparing": "Comparison Row compare split",
    "findings": "Draw Evaluation Explanation Follower Part Sentence Step",
    "listing": "Listing NGram ngrams",
    "loading": "load load_blend",
    "mixture.blending": "blend",
    "model": "Model",
    "results": "Outlook Progress Report Score Suggestion Token TokenScore silent",
    "sampling.walk": "Walk",
    "scoring": "perplexity",
    "smoothing": "MAX_ORDER SMOOTHING",
    "sources": "Decoded Entry Sources corpora decode",
    "tokenizers": "TOKENIZERS",
    "training": "train",
    "typist.erasing": "erase",
    "typist.memory": "Memory",
    "typist.predictor": "Predictor",
    "typist.replay": "Keystrokes keystrokes",
}

__all__ = [
    "MAX_ORDER",
    "SMOOTHING",
    "TOKENIZERS",
    "Comparison",
    "Decoded",
    "Draw",
    "Entry",
    "Error",
    "Evaluation",
    "Explanation",
    "Follower",
    "GenerationError",
    "Keystrokes",
    "Listing",
    "Memory",
    "Model",
    "ModelFileError",
    "NGram",
    "OptionError",
    "Outlook",
    "Part",
    "PersonalMemoryError",
    "Predictor",
    "Progress",
    "Report",
    "Row",
    "Score",
    "Sentence",
    "SourceError",
    "Sources",
    "Step",
    "Suggestion",
    "Token",
    "TokenScore",
    "Walk",
    "blend",
    "compare",
    "corpora",
    "decode",
    "erase",
    "keystrokes",
    "load",
    "load_blend",
    "ngrams",
    "paths",
    "perplexity",
    "silent",
    "split",
    "train",
    "write_atomically",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            value = globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
