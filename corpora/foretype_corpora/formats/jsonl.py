"""The text field of JSON Lines, or of a JSON list, a text for each record."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.columns import SAMPLE_ROWS
from foretype_corpora.formats.fields import choose_field, valid_text
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.plain import parts

_NOT_BLANK = re.compile(r"\S")
_DECODER = json.JSONDecoder(strict=False)


def read(item: Item) -> Iterator[str]:
    documents = values(parts(item))
    records = chain.from_iterable(each if isinstance(each, list) else [each] for each in documents)
    sample = list(islice(records, SAMPLE_ROWS))
    if field := choose_field(sample, item.field):
        for record in chain(sample, records):
            yield from map(valid_text, field.texts(record))


def values(texts: Iterator[str], line: int = 1) -> Iterator[object]:
    """The JSON values of a text that arrives in whole lines, holding one value at a time."""
    text, end = "", 0
    while True:
        start = _NOT_BLANK.search(text, end)
        try:
            value, end = _DECODER.raw_decode(text, start.start() if start else len(text))
        except (ValueError, RecursionError) as error:
            end = start.start() if start else len(text)
            line += text.count("\n", 0, end)
            # Doubling the text keeps a value of many parts from being parsed once for each.
            more = _take(texts, len(text) - end) if _is_cut_short(error) else ""
            if not more and not start:
                return
            if not more:
                raise invalid_record(line, error) from error
            text, end = text[end:] + more, 0
        else:
            yield value


def line_values(lines: list[str], first_line: int) -> list[object]:
    """One value for each line of JSON Lines, and None for a blank one."""
    try:
        # One call for all the lines takes half the time of one for each.
        found: list[object] = _DECODER.decode(f"[{','.join(lines)}]")
    except (ValueError, RecursionError):
        found = []  # the slower way below allows blank lines, and names a bad one
    if len(found) == len(lines):
        return found
    return [_line_value(line, number) for number, line in enumerate(lines, first_line)]


def _line_value(line: str, number: int) -> object:
    try:
        return _DECODER.decode(line) if line.strip() else None
    except (ValueError, RecursionError) as error:
        raise invalid_record(number, error) from error


def invalid_record(line: int, error: Exception) -> CorpusError:
    fault = "not valid JSON" if isinstance(error, ValueError) else "nested too deeply"
    return CorpusError(f"The record on line {line} is {fault}. Mend or delete it.")


def _is_cut_short(error: Exception) -> bool:
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or not _NOT_BLANK.search(error.doc, error.pos)
    )


def _take(texts: Iterator[str], length: int) -> str:
    taken = []
    for text in texts:
        taken.append(text)
        if (length := length - len(text)) < 0:
            break
    return "".join(taken)
