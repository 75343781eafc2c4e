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
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, Any, Literal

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
from foretype_corpora.formats.compressed import decompressing, open_packed
from foretype_corpora.formats.csv import read_table
from foretype_corpora.formats.item import Allowance, Item, check_record_size, drain, unpacking
from foretype_corpora.formats.jsonl import line_values
from foretype_corpora.formats.plain import PartDecoder
from foretype_corpora.formats.reading import import_reader, named_errors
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


@dataclass(frozen=True)
class _Lines:
    first_line: int
    raw: list[bytes]
    texts: list[str]  # without their line ends


@contextmanager
def open_records(
    source: str | os.PathLike[str], options: ReadOptions = DEFAULTS, **changes: Any
) -> Iterator[Records]:
    """Stream a file of text, CSV, TSV, JSON Lines or Parquet, or "-" for standard input, once.

    Keywords take the place of `options`, as for `open_corpus`.
    """
    options = replace(options, **changes)
    name = "standard input" if source == "-" else Path(source).name
    reader = reader_for(inner := unpacked_name(name) or name)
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
    with decompressing():
        head, stream = _peeked(item.stream)
        if re.match(COMPRESSED, head):
            head, stream = _peeked(opened.enter_context(open_packed(head, stream)))
        if reader == "parquet" or re.match(PARQUET, head):
            # Its index is at its end, so a pipe has to be held whole.
            stream = stream if stream.seekable() else io.BytesIO(drain(stream))
            rows = import_reader("parquet").rows(stream)
            return Records(item.name, b"", _json_batches(map(_as_json, rows), field), "parquet")
        mark, codec = byte_order_mark(head, item.options.encoding)
        stream.read(len(mark))
    blocks = _lines(stream, codec, item)
    first = list(islice(blocks, 1))
    opening = next((line for block in first for line in block.texts if line.strip()), "")
    blocks = chain(first, blocks)
    if reader == "jsonl" and _JSON_OVER_SEVERAL_LINES.match(opening):
        raise CorpusError("Line 1 is not a whole JSON record. Give JSON Lines: a record a line.")
    if reader == "jsonl" or (reader is None and _JSON_OBJECT.match(opening)):
        values = ((block.raw, line_values(block.texts, block.first_line)) for block in blocks)
        return Records(item.name, mark, _json_batches(values, field), "jsonl", encoding=codec)
    if reader == "csv" or (reader is None and field is not None):
        header, batches, separator = _table_batches(blocks, field)
        return Records(item.name, mark + header, batches, "csv", separator, codec)
    ends = [line[-1:] for block in first for line in block.raw]
    if ends.count(b"\n") >= ends.count(b"\r"):
        blocks = _without_breaks_at_returns(blocks)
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
    blocks: Iterator[_Lines], field: str | None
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


def _lines(stream: IO[bytes], codec: str | None, item: Item) -> Iterator[_Lines]:
    decoder = PartDecoder(item, codec)
    wide = codec if codec and codec.startswith(("utf-16", "utf-32")) else None
    for raw in _split_wide(stream, wide) if wide else _split(stream):
        first_line = decoder.line
        texts = decoder.text(b"".join(raw)).split("\n")
        if len(texts) not in (len(raw), len(raw) + 1):
            raise CorpusError("Its encoding hides its line ends. Save it as UTF-8.")
        yield _Lines(first_line, raw, texts[: len(raw)])


def _split(stream: IO[bytes]) -> Iterator[list[bytes]]:
    rest = b""
    with decompressing():
        while block := stream.read(max(BATCH_BYTES, len(rest))):
            # The last line may go on, even if it ends in a carriage return.
            *lines, rest = (rest + block).splitlines(keepends=True)
            check_record_size(len(rest))
            if lines:
                yield lines
    if rest:
        yield [rest]


def _split_wide(stream: IO[bytes], codec: str) -> Iterator[list[bytes]]:
    """The lines of UTF-16 or UTF-32, which have line ends' bytes inside other characters."""
    with decompressing(), unpacking(f"It is cut short, or not valid {codec}."):
        text = io.TextIOWrapper(stream, codec, "surrogatepass", newline="")
        while lines := text.readlines(BATCH_BYTES):
            yield [line.encode(codec, "surrogatepass") for line in lines]


def _without_breaks_at_returns(blocks: Iterator[_Lines]) -> Iterator[_Lines]:
    """The lines as `wc` and `paste` see them: a stray carriage return ends none."""
    raw: list[bytes] = []  # the pieces of a line that has not ended
    texts: list[str] = []
    for block in blocks:
        if not raw and not any(map(bytes.endswith, block.raw, repeat(b"\r"))):
            yield block
            continue
        whole = _Lines(block.first_line, [], [])
        for piece, text in zip(block.raw, block.texts, strict=True):
            raw.append(piece)
            texts.append(text)
            if not piece.endswith(b"\r"):
                whole.raw.append(b"".join(raw))
                whole.texts.append(" ".join(texts))
                raw, texts = [], []
        check_record_size(sum(map(len, raw)))
        if whole.raw:
            yield whole
    if raw:
        yield _Lines(block.first_line, [b"".join(raw)], [" ".join(texts)])


def _peeked(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """A stream's first bytes, and a stream that still begins with them."""
    head = stream.read(16)
    if isinstance(stream, io.BufferedReader) and stream.seekable():
        stream.seek(-len(head), io.SEEK_CUR)
        return head, stream
    return head, io.BufferedReader(_Resumed(head, stream))


class _Resumed(io.RawIOBase):
    """A stream with its first bytes put back, which a pipe can't do by seeking."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
