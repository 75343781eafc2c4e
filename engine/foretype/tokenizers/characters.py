"""The `characters` tokenizer: a line is a sentence, and each character in it is a token."""

import re
from collections.abc import Sequence

from foretype.results import Token
from foretype.tokenizers.base import Tokenizer


class Characters(Tokenizer):
    name = "characters"
    separator = ""
    piece_pattern = re.compile(r"[^\x00\r\n]")

    def typed_prefix(self, text: str, sentence: Sequence[Token]) -> int:
        return len(text)
