"""When a typist's lower-case letters win over a capital that a suggestion would give them."""

import re

from foretype.text.cursor import Cursor
from foretype.text.spelling import WIDEST
from foretype.text.vocabulary import Vocabulary

_LOOK_BACK = 300  # characters
_PRONOUN = re.compile(r"(?<!\S)[iI](?= |['’]\w|$)")


def in_typists_case(vocabulary: Vocabulary, text: str, cursor: Cursor, form: str) -> str:
    """The form without its capitals, if it seems that they were left out on purpose.

    A word that is typed in full is offered only for its capitals, so it keeps them.
    """
    prefix, lowered = cursor.prefix, vocabulary.tokenizer.language.lower(form)
    if not prefix:
        wanted = bool(_PRONOUN.match(form)) and _last_pronoun(vocabulary, text, cursor) == "i"
    elif prefix[0].islower() and form[0].isupper() and len(form) > len(prefix):
        ordinary = _is_ordinary(vocabulary, cursor, form)
        wanted = ordinary or _last_pronoun(vocabulary, text, cursor) == "i"
    else:
        wanted = False
    return lowered if wanted else form


def _is_ordinary(vocabulary: Vocabulary, cursor: Cursor, form: str) -> bool:
    """Whether the capital is only the user's, from another place, and continues no name."""
    if any(code != "en" for code in vocabulary.tokenizer.language.codes):
        return False  # a word list only guesses at case, as between German `Teil` and `teil`
    before = cursor.words()[-WIDEST:]
    if (word := vocabulary.id_of(form)) < 0 or (before and before[-1].istitle()):
        return False
    return vocabulary.form_after(vocabulary.tokenizer.normalise_all(before), word).islower()


def _last_pronoun(vocabulary: Vocabulary, text: str, cursor: Cursor) -> str | None:
    """The last `I` or `i`, if the model's language writes that word with a capital."""
    found = _PRONOUN.findall(text, max(cursor.start - _LOOK_BACK, 0), cursor.start)
    english = found and (word := vocabulary.find("i")) >= 0 and vocabulary.form(word) == "I"
    return found[-1] if english else None
