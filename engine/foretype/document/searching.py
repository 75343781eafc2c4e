"""Finding and replacing plain text."""

import re
import unicodedata

from foretype.document.marks import OTHER, Marked
from foretype.document.prose import Span

_NO_ACCENT = "(?![\u0300-\u036f])"  # `cafe` is no part of `café`, however that is stored


def matches_of(term: str, text: str) -> list[Span]:
    """Case counts only if the term has a capital. Both ways to store an accent are found."""
    if not term:
        return []
    forms = dict.fromkeys([term, *(unicodedata.normalize(form, term) for form in ("NFC", "NFD"))])
    pattern = "|".join(re.escape(form).replace("'", "['’]") + _NO_ACCENT for form in forms)
    flags = re.IGNORECASE if term == term.lower() else re.NOFLAG
    return [match.span() for match in re.finditer(pattern, text, flags)]


def replaced(text: Marked, matches: list[Span], term: str, new: str) -> Marked:
    """What takes the place of the text from the first match to the last."""
    parts, position = [], matches[0][0]
    for start, end in matches:
        cased = _cased_like(text[start:end], term, new)
        parts += [text.part(position, start), Marked.of(cased, OTHER)]
        position = end
    return Marked("".join(parts), "".join(part.marks for part in parts))


def _cased_like(found: str, term: str, new: str) -> str:
    """With `teh` and `the`, `Teh` becomes `The`. Capitals that the user typed are left alone."""
    if term != term.lower() or new != new.lower() or not found[0].isupper():
        return new
    return new.upper() if found.isupper() and len(found) > 1 else new[:1].upper() + new[1:]
