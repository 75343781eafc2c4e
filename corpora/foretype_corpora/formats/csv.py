"""The text column of a CSV or TSV file, a text for each cell."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.columns import SAMPLE_ROWS, choose_column, count_words, is_text_name
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.limits import MAX_BYTES
from foretype_corpora.formats.plain import parts

Row = list[str]
_NO_SEPARATOR = "\0"
_LONGEST_NAME = 3
# A cell that opens with a quotation, as in: "Hi," she said
_LITERAL_QUOTE = re.compile(r'(?:^|\t)"[^"\t]*"[^"\t\n]')


def read(item: Item) -> Iterator[str]:
    csv.field_size_limit(MAX_BYTES)
    lines: Iterator[str] = (line for part in parts(item) for line in io.StringIO(part))
    head = list(islice(lines, SAMPLE_ROWS))
    separator, width = _layout(head)
    # Many programs write TSV, or a single column, without quoting.
    literal = separator in ("\t", _NO_SEPARATOR) and any(map(_LITERAL_QUOTE.search, head))
    rows = _rows(chain(head, lines), separator, literal)
    sample = _below_title(list(islice(rows, SAMPLE_ROWS)), width)
    if not sample:
        return
    first, width = sample[0], max(width, len(sample[0]))
    columns = [[_cell(row, at) for row in sample[1:] or sample] for at in range(width)]
    column = choose_column([_cell(first, at) for at in range(width)], columns, item.field)
    has_header = _is_name(_cell(first, column), item.field) and (
        item.field is not None or not _is_data(first, column)
    )
    for row in chain(sample[has_header:], rows):
        if any(row[width:]):
            raise CorpusError(
                f"The row that starts {separator.join(row)[:40]!r} has more cells than the header. "
                f"Put quotes around text that holds {separator!r}."
            )
        if not (has_header and row == first):
            yield _cell(row, column)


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


def _rows(lines: Iterable[str], separator: str, literal: bool) -> Iterator[Row]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            if any(cells := [cell.strip() for cell in row]):
                yield cells
    except csv.Error as error:
        raise CorpusError(
            f"Line {line + 1} has a quote that is not closed or not doubled. Save it again as CSV."
        ) from error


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
