"""The text column of a CSV or TSV file, and the text field of JSON, a text for each record."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from foretype_corpora.corpus import Message, Text
from foretype_corpora.errors import BadRecordError, CorpusError
from foretype_corpora.formats.chats import chat_reader, messages_in
from foretype_corpora.formats.columns import (
    SAMPLE_ROWS,
    author_columns,
    choose_column,
    choose_field,
    count_words,
    is_text_name,
)
from foretype_corpora.formats.item import MAX_BYTES, Item
from foretype_corpora.formats.plain import parts
from foretype_corpora.prose.html import valid_text

Row = list[str]
_NO_SEPARATOR = "\0"
_DISCORD = re.compile(r"(?:ID,Timestamp|AuthorID,Author,Date),Contents?,Attachments")
_LONGEST_NAME = 3
# A cell that opens with a quotation, as in: "Hi," she said
_LITERAL_QUOTE = re.compile(r'(?:^|\t)"[^"\t]*"[^"\t\n]')


class _Misquoted(Row):
    """Stands for a line that can't be parsed."""

    def __init__(self, problem: str) -> None:
        self.problem = problem


@dataclass(frozen=True)
class Table:
    header: Row
    """Empty if there is none."""
    header_lines: int
    """How many lines come before the first of `rows`."""
    rows: Iterator[tuple[int, Row]]
    """Each row, blank or not, after the number of lines that it takes."""
    column: int
    width: int
    separator: str

    def text(self, row: Row) -> str:
        if isinstance(row, _Misquoted):
            raise BadRecordError(row.problem)
        if any(row[self.width :]):
            raise BadRecordError(
                f"The row that starts {self.separator.join(row)[:40]!r} has more cells than the "
                f"header. Put quotes around text that holds {self.separator!r}."
            )
        return "" if row == self.header else _cell(row, self.column)


def read_csv(item: Item) -> Iterator[Text]:
    """The text column of a CSV or TSV file, a text for each cell."""
    lines = (line for part in parts(item) for line in io.StringIO(part))
    opening = next(lines, "")
    # Discord's tables may hold more links than words, which would mislead the choice of column.
    if _DISCORD.match(opening):
        yield from record_texts(csv.DictReader(chain([opening], lines), restkey=""), item)
        return
    table = read_table(chain([opening], lines), item.options.field)
    names = [name.casefold() for name in table.header]
    authors = [names.index(name) for name in author_columns(item.options.authors) if name in names]
    for _, row in table.rows:
        if text := table.text(row):
            yield Message(text, _cell(row, authors[0])) if authors else text


def read_table(lines: Iterator[str], field: str | None) -> Table:
    csv.field_size_limit(MAX_BYTES)
    head = list(islice(lines, SAMPLE_ROWS))
    separator, width = _layout(head)
    rows = _rows(chain(head, lines), separator, _is_unquoted(head, separator))
    ahead = list(_sample(rows))
    sample = _below_title([row for _, row in ahead if any(row)], width)
    if not sample:
        return Table([], 0, iter(ahead), 0, width, separator)
    first, width = sample[0], max(width, len(sample[0]))
    columns = [[_cell(row, at) for row in sample[1:] or sample] for at in range(width)]
    column = choose_column([_cell(first, at) for at in range(width)], columns, field)
    has_header = _is_name(_cell(first, column), field) and (
        field is not None or not _is_data(first, column)
    )
    start = next(at for at, (_, row) in enumerate(ahead) if row is first) + has_header
    for _, row in ahead[:start]:
        if isinstance(row, _Misquoted):
            raise CorpusError(row.problem)
    above = sum(count for count, _ in ahead[:start])
    header = first if has_header else []
    return Table(header, above, chain(ahead[start:], rows), column, width, separator)


def _sample(rows: Iterator[tuple[int, Row]]) -> Iterator[tuple[int, Row]]:
    filled = 0
    for count, row in rows:
        yield count, row
        if (filled := filled + any(row)) == SAMPLE_ROWS:
            return


def _is_unquoted(head: list[str], separator: str) -> bool:
    """Many programs write TSV, or a single column, without quoting. RFC 4180 wins if it fits."""
    if separator not in ("\t", _NO_SEPARATOR) or not any(map(_LITERAL_QUOTE.search, head)):
        return False
    try:
        list(csv.reader(head, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        return "end of data" not in str(error)  # the sample may stop inside a cell
    return False


def _layout(head: list[str]) -> tuple[str, int]:
    """The separator that gives most rows one width. csv.Sniffer is misled by prose and titles."""
    best, most = (_NO_SEPARATOR, 1), 0.5
    for separator in "\t,;|":
        rows = [row for row in csv.reader(head, delimiter=separator, skipinitialspace=True) if row]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        for width, count in widths.most_common(1):
            # Prose has separators too, but no row of short names that they split.
            named = any(len(row) == width and _are_names(row) for row in rows[:10])
            share = count / len(rows) + (0.5 if named and count > 1 else 0)
            if share > most and (named or count == len(rows)):
                best, most = (separator, width), share
    return best


def _rows(lines: Iterable[str], separator: str, literal: bool) -> Iterator[tuple[int, Row]]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = 0
    while True:
        try:
            row = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            problem = f"Line {line + 1} has a quote that is not closed or not doubled."
            if reader.line_num > line + 1:  # it has swallowed the rows after it
                raise CorpusError(f"{problem} Save it again as CSV.") from error
            row = _Misquoted(f"{problem} Save it again as CSV.")
        yield reader.line_num - line, row
        line = reader.line_num


def _below_title(rows: list[Row], width: int) -> list[Row]:
    """A title fills fewer cells than the header below it does, unless there is only one column."""
    filled = [sum(map(bool, row)) for row in rows[:10]]
    for at, row in enumerate(rows[:10]):
        spans = len(row) >= width and any(row[1:]) and 2 * filled[at] >= max(filled)
        if spans or (max(filled) == 1 and is_text_name(row[0])):
            return rows[at:]
    return rows


def _is_data(row: Row, column: int) -> bool:
    """Short of a usual name for the text, a header has no number, and a lone one is one word."""
    if len(row) == 1 and count_words(row[0]) > 1:
        return not is_text_name(row[0])
    return any(cell.replace(".", "", 1).isdigit() for cell in row) and not is_text_name(
        _cell(row, column)
    )


def _are_names(row: Row) -> bool:
    return all(_is_name(cell.strip(), None) for cell in row)


def _is_name(cell: str, field: str | None) -> bool:
    if field is not None and cell.casefold() == field.strip().casefold():
        return True
    return count_words(cell) <= _LONGEST_NAME and not cell.endswith((".", "!", "?"))


def _cell(row: Row, at: int) -> str:
    return row[at] if at < len(row) else ""


_NOT_BLANK = re.compile(r"\S")
_DECODER = json.JSONDecoder(strict=False)


def read_jsonl(item: Item) -> Iterator[Text]:
    """The text field of JSON Lines, or of a JSON list, a text for each record."""
    return record_texts(records_in(parts(item)), item)


def read_tweets(item: Item) -> Iterator[Text]:
    """A file of a Twitter archive: JSON after "window.YTD.tweets.part0 =", which is never run."""
    records = list(records_in(iter([item.text().partition("=")[2]])))
    if not chat_reader(records) and records:
        raise CorpusError("This part of a Twitter archive holds no tweets. Give tweets.js.")
    return record_texts(iter(records), item)


def record_texts(records: Iterator[object], item: Item) -> Iterator[Text]:
    """The messages of the records, if they are a chat's, or else their text field."""
    wanted = item.options.field
    sample = list(islice(records, SAMPLE_ROWS))
    records = chain(sample, records)
    wants_messages = wanted is None or is_text_name(wanted)
    if wants_messages and (reader := chat_reader(sample)):
        yield from filter(None, map(reader, chain.from_iterable(map(messages_in, records))))
    elif field := choose_field(sample, wanted):
        authors = field.of_authors(sample, author_columns(item.options.authors))
        for record in records:
            texts = list(map(valid_text, field.texts(record)))
            yield from _with_authors(texts, authors.texts(record)) if authors else texts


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
