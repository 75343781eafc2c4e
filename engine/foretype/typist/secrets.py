"""Finds what looks like a password, a key or an account number. It errs toward finding too much."""

import re
from collections.abc import Iterator

_PIECE = re.compile(r"[^\s—–…]+")
_WRAPPING = "\"'“”‘’()[]{}<>,.;:?!*_`"
_ANNOUNCED = re.compile(
    r"""\b(?: pass(?:word|phrase|code|wd)s? | pwd | pw | pin | secret | token | credentials?
          | (?:api|access|private|licen[cs]e|recovery|ssh)[ _-]?key | seed\ phrase | login )\b
        (?: [^\n.:=]{0,90}? (?: \b(?:is|was|are|to)\b :? | [:=] ) \s* | (?<=word)\ +(?=\S+[ \t]*$) )
        (.+?) (?= [.!?]\s | $ )""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_DIGIT_RUN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{2,4}){3,}|\d(?:[ .()/-]{0,2}\d){4,}")
_HARMLESS = re.compile(
    r"[$£€#]?[^\W\d_]{0,2}\d{1,4}(?:[.,:/-]\d{1,3})?(?i:st|nd|rd|th|am|pm|s|k|%|-[a-z]+)?"
)
_ODD_INSIDE = re.compile(
    r"\w[!#$%^&*+=~_|\\?]+\w|://|[a-z][A-Z]+[a-z]+[A-Z]+[a-z]+[A-Z]|[a-z][A-Z]{3}[a-z]"
)
_SYMBOL_FOR_LETTER = re.compile(r"[^\W\d_]@[^\W\d_]+$")
_LONGEST_WORD = 28
_NO_VOWELS = re.compile(r"[b-df-hj-np-tv-xz]{7}|^[a-f]{12,}$", re.IGNORECASE)


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Where they stand, in ascending order of start."""
    spans = [found.span(1) for found in _ANNOUNCED.finditer(text)]
    spans += [found.span() for found in _DIGIT_RUN.finditer(text)]
    return sorted([*spans, *_odd_pieces(text)])


def _odd_pieces(text: str) -> Iterator[tuple[int, int]]:
    for found in _PIECE.finditer(text):
        # Other scripts make long words, and join them to numbers, in all innocence.
        piece = found[0] if found[0].isascii() else "".join(filter(str.isascii, found[0]))
        piece = piece.strip(_WRAPPING)
        if (
            (any(map(str.isdigit, piece)) and not _HARMLESS.fullmatch(piece))
            or (len(piece) > _LONGEST_WORD and "@" not in piece)
            or piece.count("-") > 2
            or (len(piece) > 5 and (_ODD_INSIDE.search(piece) or _SYMBOL_FOR_LETTER.search(piece)))
            or _NO_VOWELS.search(piece)
        ):
            yield found.span()
