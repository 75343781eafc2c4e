"""Whether a word completes the letters that were typed, or would change them."""

import unicodedata

from foretype.text import habits
from foretype.text.cursor import Cursor
from foretype.text.language import Language
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import Vocabulary

_LONGEST_UNKNOWN_ACRONYM = 3


def as_typed(tokenizer: Tokenizer, prefix: str, form: str) -> str:
    """A form with the capitals and the kind of apostrophe that the prefix has."""
    if tokenizer.folds_case:
        return habits.as_typed(prefix, form, tokenizer.language)
    return habits.with_typed_apostrophe(prefix, form)


def keeps(typed: str, written: str, language: Language) -> bool:
    """Whether `written` begins with all that was typed. It may add accents and capitals."""
    if written.startswith(typed):
        return True
    rest = _decomposed(written)
    for wanted in _decomposed(typed):
        while (letter := rest[:1]) != wanted and wanted not in (
            letter.lower(),
            language.lower(letter),
        ):
            # An accent may be passed over, and `ł` or `ß` may be typed as `l` or `ss`.
            if (plain := language.fold(letter)) in (letter, letter.lower()):
                return False
            rest = (plain.upper() if letter.isupper() else plain) + rest[1:]
        rest = rest[1:]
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
    tokenizer = vocabulary.tokenizer
    return keeps(cursor.prefix, as_typed(tokenizer, cursor.prefix, form), tokenizer.language)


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
