"""Choosing the column of a table, or the field of a JSON record, that holds its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from foretype_corpora.corpus import Authors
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
        if titled := [at for at, name in enumerate(names) if is_text_name(name)]:
            return titled[0]  # a shard may happen to hold no words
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
    return f"one of {listed}, …" if len(names) > 12 else f"one of {listed}"


# A number, a date, a hash or a serial such as "msg-0042", but not "sentence1".
_ID = re.compile(r"[\d\W_]+|(?:\D*\d){3}.*|(?=.*\d)[\da-fA-F-]{8,}")
_FEWEST_ENTRIES = 3


@dataclass(frozen=True)
class Field:
    name: str
    """Dotted and in lower case, such as "messages.content"."""
    without_ids: bool
    """Whether keys that are ids are left out of names, as the positions in a list are."""

    def texts(self, record: object) -> list[str]:
        if isinstance(record, dict) and isinstance(text := record.get(self.name), str):
            return [text]
        return [text for name, text in _strings(record, self.without_ids) if name == self.name]

    def of_authors(self, sample: Sequence[object], keys: Sequence[str]) -> "Field | None":
        """The field beside this one that names who wrote it, if there is one."""
        parent = self.name[: self.name.rfind(".") + 1]
        names = (f"{parent}{key}{inner}" for key in keys for inner in ("", ".name"))
        fields = (Field(name, self.without_ids) for name in names)
        return next((field for field in fields if any(map(field.texts, sample))), None)


def choose_field(sample: Sequence[object], field: str | None) -> Field | None:
    """The field that `field` names, or else the evident one. None if there are no strings."""
    if field is not None:
        exact = Field(field.strip().lower(), without_ids=False)
        if any(map(exact.texts, sample)):
            return exact
    columns: dict[str, list[str]] = {}
    for record in sample:
        for name, text in _strings(record, without_ids=True):
            columns.setdefault(name, []).append(text)
    if not columns:
        return None
    names = list(columns)
    return Field(names[choose_column(names, list(columns.values()), field)], without_ids=True)


def _strings(record: object, without_ids: bool) -> Iterator[tuple[str, str]]:
    pending = [("", record)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, str):
            yield name, value
        elif isinstance(value, list):
            pending += [(name, inner) for inner in reversed(value)]
        elif isinstance(value, dict):
            keyed = without_ids and _is_keyed_by_id(value)
            for key, inner in reversed(value.items()):
                is_id = keyed or (without_ids and _ID.fullmatch(key))
                pending.append((name if is_id else f"{name}.{key.lower()}".lstrip("."), inner))


def _is_keyed_by_id(entries: dict[str, Any]) -> bool:
    """Whether an object is a collection of like entries, whatever its keys look like."""
    if len(entries) < _FEWEST_ENTRIES or any(map(is_text_name, entries)):
        return False
    values = [each[0] if isinstance(each, list) and each else each for each in entries.values()]
    if all(isinstance(value, dict) for value in values):
        shared = set(values[0]).intersection(*values)
        return 2 * sum(not _ID.fullmatch(key) for key in shared) >= max(1, min(map(len, values)))
    if len(entries) <= _FEWEST_ENTRIES + 1 or not all(isinstance(each, str) for each in values):
        return False
    numbered = all(re.search(r"\d", key) for key in entries)
    return numbered or all(count_words(value) > 2 for value in values)
