"""A file's lines or records with their own bytes, for passing some of them on unchanged."""

import dataclasses
import io
import os
import re
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, pairwise, starmap
from pathlib import Path
from typing import IO, Any, Literal, cast

from foretype_corpora.corpus import DEFAULTS, ReadOptions, normalized
from foretype_corpora.decoding import byte_order_mark
from foretype_corpora.errors import BadRecordError, CorpusError, NotTextError
from foretype_corpora.filetypes import (
    COMPRESSED,
    PARQUET,
    is_binary,
    reader_for,
    suffix,
    unpacked_name,
)
from foretype_corpora.formats.columns import SAMPLE_ROWS, choose_field
from foretype_corpora.formats.item import Allowance, Item, check_record_size, drain, unpacking
from foretype_corpora.formats.plain import FilePart, stored_parts, wide_codec
from foretype_corpora.formats.reading import import_reader, named_errors, open_packed
from foretype_corpora.formats.tables import line_values, read_table
from foretype_corpora.prose.html import valid_text

BATCH_BYTES = 1_000_000
_JSON_OBJECT = re.compile(r'\s*\{\s*".*\}\s*$')
_JSON_OVER_SEVERAL_LINES = re.compile(r"\s*(?:\[|\{\s*$)")


@dataclass(frozen=True)
class Batch:
    raw: list[bytes]
    """Each record as it is stored, with its line end. A row of Parquet is a line of JSON."""
    texts: list[str]
    """Each record's text, which is empty for a blank line or a record without the field."""
    bad: dict[int, str] = dataclasses.field(default_factory=dict)
    """With `skip_bad`: the places of the records that can't be parsed, and why not."""


@dataclass(frozen=True)
class Records:
    """`header` followed by every batch's `raw` is the whole file, once unpacked."""

    name: str
    header: bytes
    """A byte-order mark, and a table's title and header rows."""
    batches: Iterator[Batch]
    format: Literal["text", "csv", "jsonl", "parquet"]
    separator: str = ""
    """Between a table's cells. A table of one column has none."""
    encoding: str | None = None
    """The codec, if it was named or the file has a byte-order mark."""


@contextmanager
def open_records(
    source: str | os.PathLike[str], options: ReadOptions = DEFAULTS, **changes: Any
) -> Iterator[Records]:
    """Stream a file of text, CSV, TSV, JSON Lines or Parquet, or "-" for standard input, once.

    Keywords take the place of `options`, as for `open_corpus`.
    """
    options = replace(options, **changes)
    name = "standard input" if source == "-" else os.fspath(source)  # shards may share a file name
    reader = reader_for(inner := Path(unpacked_name(name) or name).name)
    if is_binary(inner) or reader not in (None, "plain", "csv", "jsonl", "parquet"):
        raise NotTextError(
            f"{name}: A {suffix(inner)} file is not made of lines or records. "
            "Give text, CSV, JSON Lines or Parquet."
        )
    with ExitStack() as opened:
        with named_errors(name):
            if source == "-" and sys.stdin is None:
                raise CorpusError("It is closed. Pipe text in, or give a file.")
            stream: IO[bytes] = (
                sys.stdin.buffer if source == "-" else opened.enter_context(Path(source).open("rb"))
            )
            records = _records(Item(name, stream, options, Allowance(0)), reader, opened)
        yield replace(records, batches=_up_to_a_bad_record(records, options.skip_bad))


def copy_rows(
    source: Path,
    target: IO[bytes],
    keep: Sequence[bool],
    column: tuple[str, Sequence[float]] | None = None,
) -> None:
    """Write a Parquet file's rows to `keep`. `column` is a new one's name and each row's value."""
    import_reader("parquet").copy_rows(source, target, keep, column)


def _up_to_a_bad_record(records: Records, skip_bad: bool) -> Iterator[Batch]:
    with named_errors(records.name):
        for batch in records.batches:
            if batch.bad and not skip_bad:
                if first := min(batch.bad):
                    yield Batch(batch.raw[:first], batch.texts[:first])
                raise BadRecordError(batch.bad[first])
            yield batch


def _records(item: Item, reader: str | None, opened: ExitStack) -> Records:
    field = item.options.field
    with unpacking():
        head, stream = _peeked(item.stream, opened)
        if packed := re.match(COMPRESSED, head):
            head, stream = _peeked(opened.enter_context(open_packed(head, stream)), opened)
        if reader == "parquet" or re.match(PARQUET, head):
            # Its index is at its end, so a pipe has to be held whole.
            stream = stream if stream.seekable() and not packed else io.BytesIO(drain(stream))
            rows = import_reader("parquet").rows(stream)
            return Records(item.name, b"", _json_batches(map(_as_json, rows), field), "parquet")
        mark, codec = byte_order_mark(head, item.options.encoding)
        stream.read(len(mark))
        parts = stored_parts(replace(item, stream=stream), codec, BATCH_BYTES, check_record_size)
        first = next(parts)
    parts = (part for part in chain([first], parts) if part.data)
    opening = first.text.lstrip().partition("\n")[0]
    if reader == "jsonl" and _JSON_OVER_SEVERAL_LINES.match(opening):
        raise CorpusError("Line 1 is not a whole JSON record. Give JSON Lines: a record a line.")
    if reader == "jsonl" or (reader is None and _JSON_OBJECT.match(opening)):
        values = (
            (lines.raw, line_values(lines.texts, part.first_line))
            for part in parts
            for lines in [_lines(part, codec)]
        )
        return Records(item.name, mark, _json_batches(values, field), "jsonl", encoding=codec)
    if reader == "csv" or (reader is None and field is not None):
        header, batches, separator = _table_batches((_lines(p, codec) for p in parts), field)
        return Records(item.name, mark + header, batches, "csv", separator, codec)
    ends_in_feeds = 2 * first.data.count(b"\n") >= first.text.count("\n")
    blocks = ((_whole_lines if ends_in_feeds else _lines)(part, codec) for part in parts)
    batches = (Batch(block.raw, _all_normalized(block.texts)) for block in blocks)
    return Records(item.name, mark, batches, "text", encoding=codec)


def _as_json(rows: list[object]) -> tuple[list[bytes], list[object]]:
    from msgspec import json

    return [json.encode(row, enc_hook=str) + b"\n" for row in rows], rows


def _json_batches(
    blocks: Iterator[tuple[list[bytes], list[object]]], field: str | None
) -> Iterator[Batch]:
    chosen = None
    for raw, records in blocks:
        chosen = chosen or choose_field(records[:SAMPLE_ROWS], field)
        texts = ["\n\n".join(chosen.texts(record)) if chosen else "" for record in records]
        bad = {at: str(each) for at, each in enumerate(records) if type(each) is BadRecordError}
        yield Batch(raw, _all_normalized(list(map(valid_text, texts))), bad)


def _table_batches(
    blocks: Iterator[Batch], field: str | None
) -> tuple[bytes, Iterator[Batch], str]:
    """The header's bytes, the rows and the separator."""
    unclaimed: deque[bytes] = deque()  # the lines that the parser has read ahead
    held = 0

    def lines() -> Iterator[str]:
        nonlocal held
        for block in blocks:
            unclaimed.extend(block.raw)
            held += sum(map(len, block.raw))
            check_record_size(held)
            yield from (f"{text}\n" for text in block.texts)

    def claim(count: int) -> bytes:
        nonlocal held
        raw = b"".join([unclaimed.popleft() for _ in range(count)])
        held -= len(raw)
        return raw

    def batches() -> Iterator[Batch]:
        batch, size = Batch([], []), 0
        for count, row in table.rows:
            try:
                text = normalized(table.text(row))
            except BadRecordError as error:
                text, batch.bad[len(batch.raw)] = "", str(error)
            batch.raw.append(claim(count))
            batch.texts.append(text)
            if (size := size + len(batch.raw[-1])) >= BATCH_BYTES or batch.bad:
                yield batch
                batch, size = Batch([], []), 0
        if batch.raw:
            yield batch

    table = read_table(lines(), field)
    return claim(table.header_lines), batches(), table.separator.strip("\0")


def _all_normalized(texts: list[str]) -> list[str]:
    """The texts in NFC. One look at the whole batch nearly always shows that they are."""
    joined = "\n".join(texts)
    return texts if normalized(joined) == joined else list(map(normalized, texts))


def _lines(part: FilePart, codec: str | None) -> Batch:
    """A part's lines, whose texts have no line ends."""
    if wide := wide_codec(codec):
        with unpacking(f"It is cut short, or not valid {wide}."):
            lines = io.StringIO(part.data.decode(wide, "surrogatepass"), newline="")
        raw = [line.encode(wide, "surrogatepass") for line in lines]
    else:
        raw = part.data.splitlines(keepends=True)
    texts = part.text.split("\n")
    if len(texts) not in (len(raw), len(raw) + 1):
        raise CorpusError("Its encoding hides its line ends. Save it as UTF-8.")
    return Batch(raw, texts[: len(raw)])


def _whole_lines(part: FilePart, codec: str | None) -> Batch:
    """The lines as `wc` and `paste` see them: a stray carriage return ends none."""
    lines = _lines(part, codec)
    if b"\r" not in part.data or not re.search(rb"\r(?!\n)", part.data):
        return lines
    ends = [at + 1 for at, raw in enumerate(lines.raw[:-1]) if not raw.endswith(b"\r")]
    spans = list(starmap(slice, pairwise([0, *ends, len(lines.raw)])))
    raw = [b"".join(lines.raw[span]) for span in spans]
    return Batch(raw, [" ".join(lines.texts[span]) for span in spans])


def _peeked(stream: IO[bytes], opened: ExitStack) -> tuple[bytes, IO[bytes]]:
    """A stream's first bytes, and a stream that still begins with them."""
    # A pipe's own `peek` gives only what has arrived. A second buffer waits for enough.
    buffered = io.BufferedReader(cast(io.RawIOBase, stream))
    opened.callback(buffered.detach)  # or it would close standard input
    return buffered.peek(), buffered
