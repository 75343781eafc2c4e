"""What the text before the cursor shows of its writer's habits, which win over the corpus's."""

import re
from typing import NamedTuple

from foretype.text.case import capitalise, follow, is_opening
from foretype.text.cursor import Cursor
from foretype.text.language import Language

_LOOK_BACK = 2000  # characters
_SHOUT = 3  # words in capitals; fewer may be acronyms, unless they begin the sentence
_LONGEST_SHOUT = 80  # characters that are searched for those words
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])['’](?=[^\W\d_])")
_LETTERS = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_SENTENCE_BREAK = re.compile(r"[.!?…][\"'”’)]*\s+|\n")
_STOPPED = re.compile(r"[.!?][\"'”’)]*\s+$")


def last_apostrophe(text: str) -> str | None:
    """The shape of the last one inside a word."""
    found = _APOSTROPHE.findall(text[-_LOOK_BACK:])
    return found[-1] if found else None


def with_apostrophe(form: str, apostrophe: str | None) -> str:
    return _APOSTROPHE.sub(apostrophe, form) if apostrophe else form


def as_typed(prefix: str, form: str, language: Language) -> str:
    """A form with the capitals and the kind of apostrophe that the prefix has."""
    return with_typed_apostrophe(prefix, follow(prefix, form, language))


def with_typed_apostrophe(prefix: str, form: str) -> str:
    for mark in "’ʼ'":
        if mark in prefix:
            return form.replace("’", "'").replace("'", mark)
    return form


class Habits(NamedTuple):
    text: str
    prefix: str
    caps_lock: bool
    first_capital: bool  # the next word begins a sentence, and this writer would capitalise it
    plain: bool  # nothing that is typed or implied changes a word's letters

    @classmethod
    def at(cls, text: str, cursor: Cursor) -> "Habits":
        leading = cursor.whole and all(is_opening(token.text) for token in cursor.tokens)
        first_capital = leading and _capitalises(text, cursor)
        caps_lock = _has_caps_lock(text, cursor)
        plain = not (caps_lock or first_capital) and (cursor.prefix.islower() or not cursor.prefix)
        return cls(text, cursor.prefix, caps_lock, first_capital, plain)

    def applied(self, form: str, language: Language) -> str:
        """The next word or phrase as this writer would type it."""
        if self.plain and form.isalpha():
            return form
        if "'" in form or "’" in form:
            form = with_apostrophe(form, last_apostrophe(self.text))
        form = language.upper(form) if self.caps_lock else form
        if self.first_capital:
            word, space, rest = form.partition(" ")
            form = capitalise(word, language) + space + rest
        return as_typed(self.prefix, form, language) if self.prefix else form


def _has_caps_lock(text: str, cursor: Cursor) -> bool:
    if cursor.prefix != cursor.prefix.upper() or text[-3:].islower():
        return False
    line = text[max(cursor.start - _LONGEST_SHOUT, 0) : cursor.start].rpartition("\n")[2]
    words = _LETTERS.findall(line)[-_SHOUT:]
    letters = "".join(words)
    return len(words) > 1 and len(letters) > len(words) and all(map(str.isupper, words))


def _capitalises(text: str, cursor: Cursor) -> bool:
    """A typed lower-case letter is overruled only after a sentence with a capital and a stop."""
    start = cursor.tokens[0].start if cursor.tokens else cursor.start
    before = text[max(start - _LOOK_BACK // 4, 0) : start]
    found = map(_LETTERS.search, _SENTENCE_BREAK.split(before)[start > len(before) :])
    initials = [word[0][0] for word in found if word][-2:]
    if cursor.prefix:
        return "".join(initials[-1:]).isupper() and bool(_STOPPED.search(before[-20:]))
    return len(initials) < 2 or not "".join(initials).islower()
