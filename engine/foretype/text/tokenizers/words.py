"""The `words` tokenizer: Unicode words, with punctuation apart, counted without regard to case."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from foretype.text.tokenizers.hyphenation import SOFT_HYPHEN, join_broken_words
from foretype.text.tokenizers.prose import ABBREVIATIONS, TITLES, Prose

if TYPE_CHECKING:
    import regex

_TOKEN = rf"""
    (?:https?://|www\.) \S* [\w/]               # a link
  | \w[\w.+-]{{0,63}} @ \w[\w-]* (?:\.\w[\w-]*)+  # a mail address
  | ^ (?: [:;=] -? [()DPp/]+ | <3 ) $           # a face
  | (?i: {TITLES} | {ABBREVIATIONS} ) \. (?!\w|\.)
  | (?: \p{{L}} \. ){{2,}} (?!\w)               # U.S.
  | %s
  | \.+ | [!?]+ | -+ | `` | ''
  | \X                                          # one visible character, such as a flag
"""
_NUMBER_OR_WORD = r"""
    \d+ (?: [.,:] \d+ )+ [^\W_]*                # 3.50
  | [^\W_]+ (?: (?: ['’ʼ] | -\xad* | \xad+ | _+ ) [^\W_]+ )*
  | _+                                          # outside a word, it marks emphasis
"""
_FORMAT_1_NUMBER_OR_WORD = r"\d+ (?: [.,:] \d+ )+ \w* | \w+ (?: ['’ʼ-] \w+ )*"
_PLAIN = re.compile(r'([(\["“]*)([A-Za-z0-9]+)([)\]"”,;:]*[.!?]?)')
_DOTTED = frozenset(f"{word}." for word in f"{TITLES}|{ABBREVIATIONS}".split("|"))
_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "…": "..."}
)


@cache
def _pattern(format_1: bool) -> "regex.Pattern[str]":
    # `re` would cut Indic words at their vowel signs. Plain words need no pattern, so the import
    # waits until one does.
    import regex

    number_or_word = _FORMAT_1_NUMBER_OR_WORD if format_1 else _NUMBER_OR_WORD
    return regex.compile(_TOKEN % number_or_word, regex.VERBOSE)


def plain_marks(text: str) -> str:
    return text.translate(_PLAIN_MARKS).replace("``", '"').replace("''", '"')


def without_soft_hyphens(token: str) -> str:
    """The token as it would be written on one line, with its accents composed."""
    if token.isascii():
        return token
    return unicodedata.normalize("NFC", token.replace(SOFT_HYPHEN, "") or token)


class Words(Prose):
    name = "words"
    folds_case = True

    def unwrapped(self, text: str) -> str:
        joined = super().unwrapped(text)
        return joined if self.language.format_1 else join_broken_words(text, joined)

    def split(self, piece: str, last: bool) -> list[str]:
        """The pattern is slow, so the commonest kinds of piece are told without it."""
        if piece.isalpha():
            return [piece]
        if piece[-1] in ",;:.!?" and piece[:-1].isalpha() and piece.lower() not in _DOTTED:
            return [piece[:-1], piece[-1]]
        if (plain := _PLAIN.fullmatch(piece)) and piece[len(plain[1]) :].lower() not in _DOTTED:
            return [*plain[1], plain[2], *plain[3]]
        return _pattern(self.language.format_1).findall(piece)

    def tidy(self, token: str) -> str:
        if token.isascii():
            return '"' if token in ("``", "''") else token
        if self.language.format_1:
            return unicodedata.normalize("NFC", token).translate(_PLAIN_MARKS)
        token = without_soft_hyphens(token)
        return token if token.isalpha() and "ʼ" not in token else token.translate(_PLAIN_MARKS)

    def normalise_all(self, tokens: list[str]) -> list[str]:
        joined = "\0".join(tokens)  # no token holds a NUL
        # Letters alone need no tidying, unless they are decomposed or one is the apostrophe ʼ.
        if "ʼ" in joined or not unicodedata.is_normalized("NFC", joined):
            tidy = list(map(self.tidy, tokens))
        else:
            tidy = [each if each.isalpha() else self.tidy(each) for each in tokens]
        return self.language.lower("\0".join(tidy)).split("\0") if tokens else []
