"""The `characters` tokenizer: a line is a sentence, and each character in it is a token."""

import re
from collections.abc import Sequence

from foretype.results import Token
from foretype.text.tokenizers.base import END, START, Tokenizer


class Characters(Tokenizer):
    name = "characters"
    separator = ""
    # A piece runs on over whatever could combine with what stands before it.
    piece_pattern = re.compile(r"[^\x00\r\n][^\x00-\u02ff]*")

    def space_pieces(self, text: str) -> str:
        return self.tidy(text)

    def split(self, piece: str, last: bool) -> list[str]:
        return list(self.tidy(piece))

    def counted_line(self, pieces: list[str], line: str) -> list[str]:
        return [START, *self.tidy(line).replace("\0", ""), END]

    def typed_prefix(self, text: str, sentence: Sequence[Token]) -> int:
        return len(text)
