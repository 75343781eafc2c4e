"""The tokenizers, by name."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from foretype.errors import require

if TYPE_CHECKING:
    from foretype.text.tokenizers.base import Tokenizer

_CLASSES = {
    "words": "words.Words",
    "nltk": "prose.NltkRules",
    "whitespace": "base.Tokenizer",
    "characters": "base.Characters",
}
TOKENIZERS = tuple(_CLASSES)


@cache
def tokenizer_named(name: str) -> "Tokenizer":
    require(name in _CLASSES, f"Unknown tokenizer {name!r}. Choose from {', '.join(TOKENIZERS)}.")
    module, _, kind = _CLASSES[name].partition(".")
    tokenizer: Tokenizer = getattr(import_module(f"{__name__}.{module}"), kind)()
    return tokenizer
