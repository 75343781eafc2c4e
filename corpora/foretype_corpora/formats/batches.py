"""Cutting a stream into batches of lines or records, for `open_records`."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, repeat

from foretype_corpora.corpus import normalized
from foretype_corpora.errors import CorpusError
from foretype_corpora.filetypes import is_binary, reader_for, suffix, unpacked_name
from foretype_corpora.formats.cleaning import valid_text
from foretype_corpora.formats.columns import SAMPLE_ROWS
from foretype_corpora.formats.csv import read_table
from foretype_corpora.formats.fields import choose_field
from foretype_corpora.formats.jsonl import line_values
from foretype_corpora.formats.limits import check_record_size
from foretype_corpora.formats.lines import BATCH_BYTES, Lines
from foretype_corpora.records import Batch

_LINE_BASED = (None, "plain", "csv", "jsonl")
_JSON_OBJECT = re.compile(r'\s*\{\s*".*\}\s*$')


def line_reader(name: str) -> str | None:
    name = unpacked_name(name) or name
    if is_binary(name) or reader_for(name) not in _LINE_BASED:
        raise CorpusError(
            f"A {suffix(name)} file is not made of lines or records. Give text, CSV or JSON Lines."
        )
    return reader_for(name)


def split_records(
    blocks: Iterator[Lines], reader: str | None, field: str | None
) -> tuple[bytes, Iterator[Batch]]:
    first = list(islice(blocks, 1))
    opening = next((line for block in first for line in block.texts if line.strip()), "")
    blocks = chain(first, blocks)
    if reader == "jsonl" and opening.strip() and not re.match(r'\s*(?:\{.*\}|".*")\s*$', opening):
        raise CorpusError("Line 1 is not a whole JSON record. Give JSON Lines: a record a line.")
    if reader == "jsonl" or (reader is None and _JSON_OBJECT.match(opening)):
        return b"", _json_batches(blocks, field)
    if reader == "csv" or (reader is None and field is not None):
        return _table_batches(blocks, field)
    ends = [line[-1:] for block in first for line in block.raw]
    if ends.count(b"\n") >= ends.count(b"\r"):
        blocks = _without_breaks_at_returns(blocks)
    return b"", (Batch(block.raw, _all_normalized(block.texts)) for block in blocks)


def _without_breaks_at_returns(blocks: Iterator[Lines]) -> Iterator[Lines]:
    """Among line feeds, a stray carriage return is part of its line, as for `wc` and `paste`."""
    raw: list[bytes] = []  # the pieces of a line that has not ended
    texts: list[str] = []
    for block in blocks:
        if not raw and not any(map(bytes.endswith, block.raw, repeat(b"\r"))):
            yield block
            continue
        whole = Lines(block.first_line, [], [])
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
        yield Lines(block.first_line, [b"".join(raw)], [" ".join(texts)])


def _json_batches(blocks: Iterator[Lines], field: str | None) -> Iterator[Batch]:
    chosen = None
    for block in blocks:
        records = line_values(block.texts, block.first_line)
        chosen = chosen or choose_field(records[:SAMPLE_ROWS], field)
        texts = ["\n\n".join(chosen.texts(record)) if chosen else "" for record in records]
        yield Batch(block.raw, _all_normalized(list(map(valid_text, texts))))


def _all_normalized(texts: list[str]) -> list[str]:
    """One look at the whole batch nearly always shows that no text needs a call of its own."""
    joined = "\n".join(texts)
    return texts if normalized(joined) == joined else list(map(normalized, texts))


def _table_batches(blocks: Iterator[Lines], field: str | None) -> tuple[bytes, Iterator[Batch]]:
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
            batch.raw.append(claim(count))
            batch.texts.append(normalized(table.text(row)))
            if (size := size + len(batch.raw[-1])) >= BATCH_BYTES:
                yield batch
                batch, size = Batch([], []), 0
        if batch.raw:
            yield batch

    table = read_table(lines(), field)
    return claim(table.header_lines), batches()
