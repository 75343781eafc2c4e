"""Whether a word completes the letters that were typed, or would change them."""

import unicodedata

from foretype.text import habits
from foretype.text.cursor import Cursor
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import ACCENTS, Vocabulary

_LONGEST_UNKNOWN_ACRONYM = 3


def as_typed(tokenizer: Tokenizer, prefix: str, form: str) -> str:
    """A form with the capitals and the kind of apostrophe that the prefix has."""
    adapt = habits.as_typed if tokenizer.folds_case else habits.with_typed_apostrophe
    return adapt(prefix, form)


def keeps(typed: str, written: str) -> bool:
    """Whether `written` begins with all that was typed. It may add accents and capitals."""
    if written.startswith(typed):
        return True
    letters = iter(_decomposed(written))
    for wanted in _decomposed(typed):
        found = next((each for each in letters if each == wanted or not ACCENTS.match(each)), "")
        if wanted not in (found, found.lower()):
            return False
    return True


def _decomposed(text: str) -> str:
    # A sigma changes its shape when the word goes on.
    return unicodedata.normalize("NFKD", text).replace("ς", "σ")


def completes(vocabulary: Vocabulary, cursor: Cursor, form: str) -> bool:
    """`fur` may become `für`, but `für` is not the start of `further`, nor `UK` of `Ukraine`."""
    if form.startswith(cursor.prefix):
        return True
    if is_acronym(vocabulary, cursor):
        return form[: len(cursor.prefix)].isupper()
    return keeps(cursor.prefix, as_typed(vocabulary.tokenizer, cursor.prefix, form))


def is_acronym(vocabulary: Vocabulary, cursor: Cursor) -> bool:
    """A short or known word in capitals, in a sentence that is not itself written in capitals."""
    typed = cursor.prefix
    if len(typed) < 2 or not typed.isupper():
        return False
    if cursor.tokens and cursor.tokens[-1].text.isupper():
        return False
    if cursor.tokens and len(typed) <= _LONGEST_UNKNOWN_ACRONYM:
        return True
    return (word := vocabulary.id_of(typed)) >= 0 and vocabulary.form(word) == typed
