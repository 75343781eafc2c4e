"""Capitals are left out of the counts; this learns them apart and puts them back."""

from collections.abc import Sequence

_OPENING = frozenset("\"'([{«“‘*_-¿¡") | {"--", "—"}


def is_evidence(spelling: str, leading: bool) -> bool:
    """Whether a spelling says how a word is written, or only that a sentence began with it."""
    if not leading or spelling == "I" or spelling.startswith("I'"):
        return True
    return spelling != spelling.capitalize() or spelling == spelling.lower()


def is_opening(token: str) -> bool:
    return token in _OPENING


def with_first_capital(forms: Sequence[str], before: Sequence[str] = ()) -> Sequence[str]:
    """Capitalises the first word of a sentence, if it is not among the tokens `before`."""
    if all(map(is_opening, before)):
        for place, form in enumerate(forms):
            if not is_opening(form):
                return [*forms[:place], capitalise(form), *forms[place + 1 :]]
    return forms


def capitalise(form: str) -> str:
    """A form that has capitals of its own, such as `iPhone`, keeps them."""
    return form[0].title() + form[1:] if form.islower() and "@" not in form else form


def follow(typed: str, form: str) -> str:
    """A form with the capitals that the user has typed so far."""
    if typed.isupper() and sum(map(str.isalpha, typed)) > 1:
        return form.upper()
    if typed.islower():
        return form
    return "".join(
        letter.upper() if place < len(typed) and typed[place].isupper() else letter
        for place, letter in enumerate(form)
    )
