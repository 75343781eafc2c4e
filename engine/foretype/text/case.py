"""Capitals and apostrophes: how a word gets them, and what a capital is evidence of."""

import re
from collections.abc import Sequence

from foretype.text.language import Language

_DEFAULT = Language(lowering={"İ": "i"})
_OPENING = frozenset("\"'([{«»‹›“‘„‚*_-–¿¡") | {"--", "—", "__"}
_LONGEST_MINOR_WORD = 4  # letters; a title leaves `of` and `with` in lower case
_NEVER = -1000
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])['’](?=[^\W\d_])")
_LOOK_BACK = 2000  # characters


def lower(text: str) -> str:
    return _DEFAULT.lower(text)


def capitalise(form: str, language: Language = _DEFAULT) -> str:
    """A form that has capitals of its own, such as `iPhone`, keeps them."""
    return language.with_capital(form) if form.islower() and "@" not in form else form


def follow(typed: str, form: str, language: Language) -> str:
    """A form with the capitals that the user has typed so far. A typed `İ` stays as it is."""
    if typed.islower() or form.startswith(typed):  # `NASA` is no shout, so `NASA's` keeps its `s`
        return form
    shouted = typed.isupper() and sum(map(str.isalpha, typed)) > 1
    if not shouted and typed.isascii() and form.startswith((typed, language.lower(typed))):
        return typed + form[len(typed) :]
    start = ""
    for own, letter in zip(typed, form, strict=False):
        raised = language.upper(letter) if own.isupper() or shouted else letter
        start += own if own.isupper() and language.lower(own) == letter else raised
    return start + (language.upper(form[len(typed) :]) if shouted else form[len(typed) :])


def is_evidence(spelling: str, leading: bool) -> bool:
    """Whether a spelling says how a word is written, or only that a sentence began with it."""
    if not leading or spelling == "I" or spelling.startswith(("I'", "I’")):
        return True
    return spelling != spelling.capitalize() or spelling == lower(spelling)


def is_emphatic(form: str) -> bool:
    return len(form) > 1 and form.isupper()


def is_opening(token: str) -> bool:
    return token in _OPENING


def with_first_capital(forms: Sequence[str], before: Sequence[str] = ()) -> Sequence[str]:
    """Capitalises the first word of a sentence, if it is not among the tokens `before`."""
    if all(map(is_opening, before)):
        for place, form in enumerate(forms):
            if not is_opening(form):
                return [*forms[:place], capitalise(form), *forms[place + 1 :]]
    return forms


def heading_score(spelling: str) -> int:
    """A sentence whose tokens sum to 0 or more is a heading or a shout, so its capitals say little.

    `Lord of the Rings` has 1 − 1 − 1 + 1 = 0, and `I met Ann.` has 1 − 1 + 1 − 2 = −1.
    """
    if spelling.islower():
        return _NEVER if len(spelling) > _LONGEST_MINOR_WORD else -1
    return -2 if spelling in (".", "!", "?") else int(spelling[:1].isupper())


def is_heading(spellings: Sequence[str]) -> bool:
    return sum(map(heading_score, spellings)) >= 0


def last_apostrophe(text: str) -> str | None:
    """The shape of the last apostrophe inside a word."""
    found = _APOSTROPHE.findall(text[-_LOOK_BACK:])
    return found[-1] if found else None


def with_apostrophe(form: str, apostrophe: str | None) -> str:
    return _APOSTROPHE.sub(apostrophe, form) if apostrophe else form
