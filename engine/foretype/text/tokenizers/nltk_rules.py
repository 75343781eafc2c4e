"""The `nltk` tokenizer: the rules of `word_tokenize`, on sentences found without a download."""

import re
from functools import cache
from typing import Any

from foretype.text.tokenizers.prose import Prose

# Words that NLTK leaves whole, perhaps before a comma: all but the contractions it cuts in two.
_PLAIN = re.compile(r"(?!(?i:cannot|gimme|gonna|gotta|lemme|wanna)\b)([^\W_]+)([,;]?)")


@cache
def _rules() -> Any:
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer()


class NltkRules(Prose):
    name = "nltk"
    splits_last_piece_differently = True

    def split(self, piece: str, last: bool) -> list[str]:
        if plain := _PLAIN.fullmatch(piece):
            return [token for token in plain.groups() if token]
        # NLTK cuts off a full stop only at the end of its input, so the piece gets neighbours.
        tokens: list[str] = _rules().tokenize(f"x {piece}" if last else f"x {piece} x")
        return tokens[1:] if last else tokens[1:-1]
