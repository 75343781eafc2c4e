"""The `words` tokenizer: Unicode words, with punctuation apart, counted without regard to case."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from foretype.text.case import lower
from foretype.text.tokenizers.base import SOFT_HYPHEN
from foretype.text.tokenizers.prose import ABBREVIATIONS, TITLES, Prose
from foretype.text.word_lists import english_dictionary

if TYPE_CHECKING:
    import regex

_TOKEN = rf"""
    (?:https?://|www\.) \S* [\w/]               # a link
  | \w[\w.+-]{{0,63}} @ \w[\w-]* (?:\.\w[\w-]*)+  # a mail address
  | ^ (?: [:;=] -? [()DPp/]+ | <3 ) $           # a face
  | (?i: {TITLES} | {ABBREVIATIONS} ) \. (?!\w|\.)
  | (?: \p{{L}} \. ){{2,}} (?!\w)               # U.S.
  | %(word)s
  | \.+ | [!?]+ | -+ | `` | ''
  | %(first)s \X                                # one visible character, such as a flag
"""
_NUMBER_OR_WORD = r"""
    \d+ (?: [.,:] \d+ )+ [^\W_]*                # 3.50
  | [^\W_]+ (?: (?: ['’ʼ] | -\xad* | \xad+ | _+ %s ) [^\W_]+ )* %s
  | _+                                          # outside a word, it marks emphasis
"""
# The marks that Unicode's word boundaries (UAX 29) keep inside a word, but for the full stop.
_WORD_MARKS = r"""
  | (?<=[\p{WB=ALetter}\p{WB=HebrewLetter}]\p{M}*)
    (?: (?![:：]) \p{WB=MidLetter} | (?=\P{L})\p{WB=ALetter} | [׳‘] | :(?=\p{Ll}) )
    (?=[\p{WB=ALetter}\p{WB=HebrewLetter}])     # col·lecció, צה״ל, EU:s
  | (?<=\p{WB=HebrewLetter}\p{M}*) ["”] (?=\p{WB=HebrewLetter})
  | (?<=\d) [٫٬] (?=\d)
"""
_LAST_WORD_MARK = r"(?: (?<=\p{WB=HebrewLetter}\p{M}*) [׳'] )?"
_FORMAT_1_NUMBER_OR_WORD = r"\d+ (?: [.,:] \d+ )+ \w* | \w+ (?: ['’ʼ-] \w+ )*"
_PLAIN = re.compile(r'([(\["“]*)([A-Za-z0-9]+)([)\]"”,;:]*[.!?]?)')
_DOTTED = frozenset(f"{word}." for word in f"{TITLES}|{ABBREVIATIONS}".split("|"))
_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "‚": "'", "…": "..."}
)
# Unicode's category Cf, but for the two that part words as a space does.
_FORMAT_CHARACTERS = re.compile(
    r"[\xad\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u180e\u200c-\u200f\u202a-\u202e"
    r"\u2060-\u206f\ufff9-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0001-\U000e007f]+"
)
_JOINERS = re.compile(r"[\u200c\u200d\U000e0020-\U000e007f]+")
_PARTS_PIECES = re.compile(r"[\s\0\u200b\ufeff]?")

_BREAK = re.compile(r"-(?<=[^\W\d_]-) ?\r?\n[ \t]*(?=([^\W\d_]{2,}))")
_LAST_WORD = re.compile(r"[\w-]+$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LONGEST_WORD = 60
_EVIDENCE = 100_000  # characters of a text in which its words are looked up


@cache
def _pattern(format_1: bool, unicode_words: bool) -> "regex.Pattern[str]":
    # `re` would cut Indic words at their vowel signs. Plain words need no pattern, so the import
    # waits until one does.
    import regex

    marks = (_WORD_MARKS, _LAST_WORD_MARK) if unicode_words else ("", "")
    word = _FORMAT_1_NUMBER_OR_WORD if format_1 else _NUMBER_OR_WORD % marks
    # Test sets such as the Penn Treebank come with <unk> in place of their rare words.
    first = r"<(?i:unk)> | (?!\xad)" if unicode_words else ""
    return regex.compile(_TOKEN % {"word": word, "first": first}, regex.VERBOSE)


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
        if self.language.unicode_words and not text.isascii():
            text = _FORMAT_CHARACTERS.sub(_blank_for, text)
        joined = super().unwrapped(text)
        return joined if self.language.format_1 else _join_broken_words(text, joined)

    def split(self, piece: str, last: bool) -> list[str]:
        """The pattern is slow, so the commonest kinds of piece are told without it."""
        if piece.isalpha():
            return [piece]
        if piece[-1] in ",;:.!?" and piece[:-1].isalpha() and piece.lower() not in _DOTTED:
            return [piece[:-1], piece[-1]]
        if (plain := _PLAIN.fullmatch(piece)) and piece[len(plain[1]) :].lower() not in _DOTTED:
            return [*plain[1], plain[2], *plain[3]]
        pattern = _pattern(self.language.format_1, self.language.unicode_words)
        return pattern.findall(piece) or [piece]

    def tidy(self, token: str) -> str:
        if token.isascii():
            return '"' if token in ("``", "''") else token
        if token == "‚" and not self.language.unicode_words:
            return token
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


def _blank_for(found: re.Match[str]) -> str:
    """Spaces for format characters at a piece's edge, and soft hyphens for those inside it."""
    text, (start, end) = found.string, found.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    # Joiners spell Persian and Indic words, and emoji.
    spells = not before.isascii() and unicodedata.category(before)[0] in "LMS"
    if spells and _JOINERS.fullmatch(found[0]):
        return found[0]
    at_edge = _PARTS_PIECES.fullmatch(before) or _PARTS_PIECES.fullmatch(after)
    return (" " if at_edge else SOFT_HYPHEN) * (end - start)


def _join_broken_words(text: str, joined: str) -> str:
    """Fills each break in `joined`, the text with its lines joined, with soft hyphens.

    So offsets stay. `represen-|tatives` loses its hyphen, and `well-|known` keeps it.
    """
    breaks = list(_BREAK.finditer(text))
    if not breaks:
        return joined
    seen = set(_WORD.findall(lower(_BREAK.sub("_", text[:_EVIDENCE]))))
    # A short text shows too few words.
    listed = english_dictionary() if len(text) < _EVIDENCE else frozenset()
    parts, done = [], 0
    for found in breaks:
        start, end = found.span()
        word = _LAST_WORD.search(text[max(start - _LONGEST_WORD, 0) : start])
        head, tail = word[0] if word else "", found[1]
        if tail[0].isupper() and not (head + tail).isupper():
            continue  # more likely a dash, and then a new line
        hyphen = "-" if _is_compound(lower(head), lower(tail), seen, listed) else ""
        parts += [joined[done:start], hyphen.ljust(end - start, SOFT_HYPHEN)]
        done = end
    return "".join([*parts, joined[done:]])


def _is_compound(head: str, tail: str, seen: set[str], listed: frozenset[str]) -> bool:
    if head + tail in seen:
        return False
    if f"{head}-{tail}" in seen or "-" in head:
        return True
    return head + tail not in listed and all(
        each in seen or each in listed for each in (head, tail)
    )
