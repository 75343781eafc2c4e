"""Choosing the column of a table that holds its text."""

import re
from collections.abc import Sequence

from foretype_corpora.authors import Authors
from foretype_corpora.errors import CorpusError

SAMPLE_ROWS = 1000
_TEXT_NAME = re.compile(r"(?:\w+[ ._])?(?:text|body|content|message|sentence|comment|review)s?")
# A word's start, or two characters of a script that has no spaces.
_WORD = re.compile(r"[\u3040-\u9fff]{2}|(?<!\S)[^\w\s]?[^\W\d_]")
_CHAT_AUTHORS = ("sender", "from")
_OTHER_AUTHORS = ("author", "username", "user", "speaker", "by")
_PROSE_WORDS = 3
_CLEAR_LEAD = 3


def choose_column(names: Sequence[str], columns: Sequence[Sequence[str]], field: str | None) -> int:
    """The position of the column that `field` names or numbers, or else of the evident one."""
    folded = [name.strip().casefold() for name in names]
    if field is not None:
        if field in names:
            return names.index(field)
        if field.strip().casefold() in folded:
            return folded.index(field.strip().casefold())
        if field.isdecimal() and 1 <= int(field) <= len(names):
            return int(field) - 1
        raise CorpusError(f"No column is named {field!r}. Pass --field with {_choices(names)}.")
    words = [sum(map(count_words, cells)) for cells in columns]
    worded = [at for at, count in enumerate(words) if count]
    if not worded:
        raise CorpusError(f"No column holds words. Pass --field with {_choices(names)}.")
    most = max(worded, key=words.__getitem__)
    rivals = [at for at in worded if _CLEAR_LEAD * words[at] > words[most]]
    named = [at for at in rivals if is_text_name(names[at])]
    prose = [at for at in rivals if words[at] >= _PROSE_WORDS * sum(map(bool, columns[at]))]
    for candidates in (named, prose, worded):
        if len(candidates) == 1:
            return candidates[0]
    raise CorpusError(f"Can't tell which column is the text. Pass --field with {_choices(names)}.")


def author_columns(authors: Authors) -> tuple[str, ...]:
    """The names of columns that say whose a text is. Only a sender makes a table a chat."""
    if authors.names:
        return _CHAT_AUTHORS + _OTHER_AUTHORS
    return _CHAT_AUTHORS if authors.own else ()


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(name.strip().casefold()))


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell))


def _choices(names: Sequence[str]) -> str:
    listed = ", ".join(repr(name[:30]) for name in names[:12])
    return f"one of {listed}{', …' * (len(names) > 12)}"
