"""The `words` tokenizer: Unicode words, with punctuation apart, counted without regard to case."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from foretype.text.tokenizers.prose import ABBREVIATIONS, TITLES, Prose

if TYPE_CHECKING:
    import regex

_TOKEN = rf"""
    (?:https?://|www\.) \S* [\w/]               # a link
  | \w[\w.+-]{{0,63}} @ \w[\w-]* (?:\.\w[\w-]*)+  # a mail address
  | ^ (?: [:;=] -? [()DPp/]+ | <3 ) $           # a face
  | (?i: {TITLES} | {ABBREVIATIONS} ) \. (?!\w|\.)
  | (?: \p{{L}} \. ){{2,}} (?!\w)               # U.S.
  | \d+ (?: [.,:] \d+ )+ \w*                    # 3.50
  | \w+ (?: ['’ʼ-] \w+ )*
  | \.+ | [!?]+ | -+ | `` | ''
  | \X                                          # one visible character, such as a flag
"""
_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "…": "..."}
)


@cache
def _pattern() -> "regex.Pattern[str]":
    # `re` would cut Indic words at their vowel signs. Plain words need no pattern, so the import
    # waits until one does.
    import regex

    return regex.compile(_TOKEN, regex.VERBOSE)


class Words(Prose):
    name = "words"
    folds_case = True

    def split(self, piece: str, last: bool) -> list[str]:
        if piece.isalpha():
            return [piece]
        if piece[-1] in ",;" and piece[:-1].isalpha():
            return [piece[:-1], piece[-1]]
        return _pattern().findall(piece)

    def tidy(self, token: str) -> str:
        if token.isascii():
            return '"' if token in ("``", "''") else token
        return unicodedata.normalize("NFC", token).translate(_PLAIN_MARKS)
