"""Finds what looks like an address, a link, a key or an account number, before it is tokenised.

It errs toward finding too much. A pattern that could backtrack sees only short pieces.
"""

import re
import unicodedata
from functools import lru_cache

_UNSPACED = re.compile(r"[^\s，。！？、；]+")
_ADDRESS = re.compile(
    r"""[^\s(\["'“‘]@[\w\[] | :// | \bwww\.
    | \w\.[^\W\d_]{2,24}(?:/|[?#:]\w) | \blocalhost[/:]     # a host, and a path or a port
    | \w\.(?:com|org|net|edu|gov|info|biz|app|dev|local|internal|onion|(?-i:[a-z]{2}))\b
    | \w\w\.(?-i:[a-z]{3,24}|[A-Z]{2,24})\b                  # any other top-level domain
    | (?<![\w/])/[\w.-]{1,64}/\w | ~/\w | \w:\\ | \\\\\w    # a path on a disk
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PIECE = re.compile(r"[^\s—–…]+")
_WRAPPING = "\"'()[]{}<>,.;:?!*_`"
_DIGIT_RUN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{2,4}){3,}|\d(?:[ .()/-]{0,2}\d){4,}")
_HARMLESS = re.compile(
    r"[$#]?[A-Za-z]{0,2}\d{1,4}(?:[.,:/-]\d{1,3})?(?i:st|nd|rd|th|am|pm|[a-z%]|-[a-z]+)?"
)
# H1N1, IPv6, 5G and IPv6-only: too short for a key, and with no word in it, unlike `bob42`.
_SHORT_NAME = re.compile(r"(?![^-]*[a-z]{3}|(?:\D*\d){3})[A-Za-z\d]{2,5}(?:-[a-z]{1,9})?")
# Two of those in a row are a postcode, or the groups of a code.
_GROUP = r"\b(?=[A-Za-z]{0,4}\d)(?=\d{0,4}[A-Za-z])[A-Za-z\d]{3,5}\b"
_GROUPED_CODE = re.compile(rf"{_GROUP}(?: {_GROUP})+")
_ODD_INSIDE = re.compile(
    r"\w[!#$%^&*+=~_|\\?]+\w|[a-z][A-Z]+[a-z]+[A-Z]+[a-z]+[A-Z]|[a-z][A-Z]{3}[a-z]"
)
_LONG_WORD = 28  # letters; the few longer ones can be added by name
_SHORTEST_ODD = 6  # characters, if all are letters
_LONGEST_PIECE = 100
_ONE_SOUND = re.compile(r"sch|[cpst]h|ck|ng|s?st|tz|pf")
_UNPRONOUNCEABLE = re.compile(r"[b-df-hj-np-tv-xz]{7}|^[a-f]{12,}$")
_GENERATED_PHRASE = re.compile(r"[a-z]{4,}(?:-[a-z]{4,}){3,}")  # no "of", "the" or "in" joins it


def secret_spans(text: str) -> list[tuple[int, int]]:
    """The places of what looks like a secret, in ascending order of start."""
    spans = [found.span() for run in (_DIGIT_RUN, _GROUPED_CODE) for found in run.finditer(text)]
    spans += [found.span() for found in _UNSPACED.finditer(text) if _is_address(found[0])]
    return sorted(spans + [found.span() for found in _PIECE.finditer(text) if _is_odd(found[0])])


@lru_cache(maxsize=50_000)
def _is_address(piece: str) -> bool:
    return not piece.isalpha() and bool(_ADDRESS.search(piece))


@lru_cache(maxsize=50_000)
def _is_odd(written: str) -> bool:
    if len(written) < _SHORTEST_ODD and written.rstrip(_WRAPPING).isalpha():
        return False
    # Other scripts make long words, and join them to numbers, in all innocence.
    piece = written.replace("’", "'")
    if not piece.isascii():
        piece = "".join(
            unicodedata.normalize("NFD", each).encode("ascii", "ignore").decode() for each in piece
        )
    piece = piece.strip(_WRAPPING).removesuffix("'s")
    if len(piece) > _LONGEST_PIECE:
        return True
    if _SHORT_NAME.fullmatch(piece):
        return False
    parts = re.split("[-/]", piece)
    numbered = [part for part in parts if any(map(str.isdigit, part))]
    # A name may hold one short number: COVID-19, SARS-CoV-2, 20-year-old.
    harmless_number = len(numbered) == 1 and _HARMLESS.fullmatch(numbered[0])
    return bool(
        (numbered and not harmless_number and not _HARMLESS.fullmatch(piece))
        or (len(piece) > 5 and _ODD_INSIDE.search(piece))
        or _GENERATED_PHRASE.fullmatch(piece)
        or any(len(part) > _LONG_WORD for part in parts)
        or (len(piece) > 6 and _UNPRONOUNCEABLE.search(_sounds(written.strip(_WRAPPING))))
    )


def _sounds(word: str) -> str:
    """The word with one letter for each group that German or English says as one: Angstschweiß."""
    return _ONE_SOUND.sub("s", word.lower())
