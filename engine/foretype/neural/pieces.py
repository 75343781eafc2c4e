"""The network's vocabulary: pieces of words. A piece that begins a word includes its space."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from foretype.errors import ModelFileError
from foretype.support.arrays import Flags, Ints, blocks

# A curly apostrophe is a piece by itself, and U+FFFD stands for a part of a character.
_INSIDE_A_WORD = re.compile(r"['’]?[^\W\d_]+|’|\ufffd+")
_AFTER_A_WORD = re.compile(r" [^\W\d_]+")
# The name of a special piece, such as <|endoftext|>, is plain text when a user writes it.
_AS_TEXT: dict[str, Any] = {
    "add_special_tokens": False,
    "encode_special_tokens": True,
    "padding": None,
    "truncation": None,
}


class Pieces:
    def __init__(self, folder: Path, size: int) -> None:
        self.size = size
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        # SentencePiece's tokenizers put a space before a text and take it from a decoded piece.
        alone = [self.decode([piece]) for piece in (*self.encode("a"), *self.encode("b c"))]
        if "".join(alone) != "ab c":
            raise ModelFileError(
                f"Foretype can't use the tokenizer in {folder}: it adds or drops the space before "
                "a piece, as SentencePiece does, so where a word begins would be lost. "
                "Choose a network with byte-level pieces, as SmolLM2 has."
            )
        texts = [self.decode([piece]) for piece in range(size)]
        self.continues = np.array([bool(_INSIDE_A_WORD.fullmatch(t)) for t in texts], np.float32)
        self.inside_a_word = np.flatnonzero(self.continues)
        self.after_a_word = np.flatnonzero([bool(_AFTER_A_WORD.fullmatch(t)) for t in texts])
        lowered = [text.lower() for text in texts]
        self._by_text = np.array(sorted(range(size), key=lowered.__getitem__))
        self._sorted = [lowered[piece] for piece in self._by_text.tolist()]
        self.of_word = lru_cache(maxsize=4096)(self.encode)

    def encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(_encodable(text), **_AS_TEXT).ids)

    def before_a_word(self, text: str) -> tuple[int, ...]:
        """As the text is cut once a word follows: a last space joins it, and a line end is alone.

        Two line ends are one piece only in front of a digit, so the network would expect one.
        """
        if not text[-1:].isspace():
            return self.encode(text)
        return self.encode(text[:-1]) + self.encode(text[-1].strip(" "))

    def decode(self, pieces: Sequence[int]) -> str:
        return self._tokenizer.decode(pieces)

    def first_of(self, words: Sequence[str]) -> tuple[Ints, Flags]:
        """Each word's first piece, and whether that is all of it."""
        first, whole = np.zeros(len(words), np.intp), np.zeros(len(words), bool)
        for block in blocks(len(words), 2048):
            found = self._tokenizer.encode_batch([*map(_encodable, words[block])], **_AS_TEXT)
            first[block] = [each.ids[0] for each in found]
            whole[block] = [len(each) == 1 for each in found]
        return first, whole

    def beginning(self, prefix: str) -> Ints:
        """The pieces that begin with a prefix, in either case."""
        low = bisect_left(self._sorted, prefix.lower())
        return self._by_text[low : bisect_left(self._sorted, prefix.lower() + "\U0010ffff", low)]


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
