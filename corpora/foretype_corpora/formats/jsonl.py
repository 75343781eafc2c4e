"""The text field of JSON Lines, or of a JSON list, a text for each record."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.columns import SAMPLE_ROWS, choose_column
from foretype_corpora.formats.item import Item

_NOT_BLANK = re.compile(r"\S")
# JSON can spell a NUL, or half of a surrogate pair.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read(item: Item) -> Iterator[str]:
    records = (list(_strings(value)) for value in _values(item.text()))
    sample = list(islice(records, SAMPLE_ROWS))
    columns: dict[str, list[str]] = {}
    for name, text in chain.from_iterable(sample):
        columns.setdefault(name, []).append(text)
    if not columns:
        return
    names = list(columns)
    chosen = names[choose_column(names, list(columns.values()), item.field)]
    for name, text in chain.from_iterable(chain(sample, records)):
        if name == chosen:
            yield _NOT_TEXT.sub("", text)


def _values(text: str) -> Iterator[object]:
    decoder, end = json.JSONDecoder(strict=False), 0
    while start := _NOT_BLANK.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, start.start()) + 1
            fault = "not valid JSON" if isinstance(error, ValueError) else "nested too deeply"
            raise CorpusError(
                f"The record on line {line} is {fault}. Mend or delete it."
            ) from error
        yield from value if isinstance(value, list) else [value]


def _strings(record: object) -> Iterator[tuple[str, str]]:
    """Each string with its dotted name, such as "messages.content"."""
    pending = [("", record)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, str):
            yield name.lower(), value
        elif isinstance(value, list):
            pending += [(name, inner) for inner in reversed(value)]
        elif isinstance(value, dict):
            pending += [(f"{name}.{k}" if name else k, v) for k, v in reversed(value.items())]
