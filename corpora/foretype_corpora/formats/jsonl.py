"""The text field of JSON Lines, or of a JSON list, a text for each record."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from foretype_corpora.authors import Message, Text
from foretype_corpora.errors import BadRecordError, CorpusError
from foretype_corpora.formats.chats import Reader, chat_reader, messages_in
from foretype_corpora.formats.columns import SAMPLE_ROWS, author_columns, choose_field, is_text_name
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.plain import parts
from foretype_corpora.prose.html import valid_text

_NOT_BLANK = re.compile(r"\S")
_DECODER = json.JSONDecoder(strict=False)


def read(item: Item) -> Iterator[Text]:
    return record_texts(records_in(parts(item)), item)


def read_tweets(item: Item) -> Iterator[Text]:
    """A file of a Twitter archive: JSON after "window.YTD.tweets.part0 =", which is never run."""
    records = list(records_in(iter([item.text().partition("=")[2]])))
    if reader := chat_reader(records):
        yield from read_chat(records, reader)
    elif records:
        raise CorpusError("This part of a Twitter archive holds no tweets. Give tweets.js.")


def record_texts(records: Iterator[object], item: Item) -> Iterator[Text]:
    """The messages of the records, if they are a chat's, or else their text field."""
    wanted = item.options.field
    sample = list(islice(records, SAMPLE_ROWS))
    records = chain(sample, records)
    wants_messages = wanted is None or is_text_name(wanted)
    if wants_messages and (reader := chat_reader(sample)):
        yield from read_chat(records, reader)
    elif field := choose_field(sample, wanted):
        authors = field.of_authors(sample, author_columns(item.options.authors))
        for record in records:
            texts = list(map(valid_text, field.texts(record)))
            yield from _with_authors(texts, authors.texts(record)) if authors else texts


def read_chat(records: Iterable[object], reader: Reader) -> Iterator[Text]:
    return filter(None, map(reader, chain.from_iterable(map(messages_in, records))))


def _with_authors(texts: list[str], authors: list[str]) -> Iterator[Message]:
    if len(authors) != len(texts):
        if authors and texts:
            raise CorpusError("Some of its texts have an author and some have none. Mend it.")
        authors = ["unknown"] * len(texts)
    return (Message(text, author) for text, author in zip(texts, authors, strict=True) if text)


def records_in(texts: Iterator[str]) -> Iterator[object]:
    for value in _values(texts):
        yield from value if isinstance(value, list) else [value]


def _values(texts: Iterator[str]) -> Iterator[object]:
    """The JSON values of a text. Its parts are taken one at a time while they are JSON Lines."""
    line = 1
    for text in texts:
        try:
            values = [_DECODER.decode(each) for each in text.split("\n") if each.strip()]
        except (ValueError, RecursionError):
            yield from _values_over_lines("".join([text, *texts]), line)
            return
        yield from values
        line += text.count("\n")


def _values_over_lines(text: str, first_line: int) -> Iterator[object]:
    end = 0
    while start := _NOT_BLANK.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise _invalid_record(first_line + text.count("\n", 0, start.start()), error) from error
        yield value


def line_values(lines: list[str], first_line: int) -> list[object]:
    """One value for each line of JSON Lines, None for a blank one and the error for a bad one."""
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
        return _invalid_record(number, error)


def _invalid_record(line: int, error: Exception) -> BadRecordError:
    fault = "not valid JSON" if isinstance(error, ValueError) else "nested too deeply"
    return BadRecordError(f"The record on line {line} is {fault}. Mend or delete it.")
