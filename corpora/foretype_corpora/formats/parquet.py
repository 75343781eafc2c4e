"""The text column of a Parquet file, chosen as a field of JSON Lines is."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import pyarrow
from pyarrow import parquet

from foretype_corpora.corpus import Text
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.tables import record_texts

_ROWS_AT_A_TIME = 2000


def read(item: Item) -> Iterator[Text]:
    return record_texts(chain.from_iterable(rows(item.stream, only_strings=True)), item)


def rows(stream: IO[bytes], only_strings: bool = False) -> Iterator[list[dict[str, Any]]]:
    """The rows in batches. `only_strings` leaves out the columns that hold no string."""
    with _unpacking():
        file = parquet.ParquetFile(stream)
        names = [c.name for c in file.schema_arrow if not only_strings or "string" in str(c.type)]
        for batch in file.iter_batches(_ROWS_AT_A_TIME, columns=names):
            yield batch.to_pylist()


def copy_rows(
    source: Path,
    target: IO[bytes],
    keep: Sequence[bool],
    column: tuple[str, Sequence[float]] | None,
) -> None:
    with _unpacking():
        file = parquet.ParquetFile(source)
    schema, done = file.schema_arrow, 0
    if column:
        # The figures of an earlier filter give way to the new ones.
        others = [each for each in schema if (each.name, each.type) != (column[0], "double")]
        if any(each.name == column[0] for each in others):
            raise CorpusError(f"{source} has a column {column[0]!r}. Choose another name.")
        schema = pyarrow.schema([*others, (column[0], pyarrow.float64())], schema.metadata)
    with file, parquet.ParquetWriter(target, schema, compression=_compression(file)) as writer:
        for batch in file.iter_batches():
            part = slice(done, done := done + len(batch))
            arrays = [
                column[1][part] if column and name == column[0] else batch[name]
                for name in schema.names
            ]
            kept = pyarrow.array(keep[part], pyarrow.bool_())
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema).filter(kept))


def _compression(file: parquet.ParquetFile) -> str:
    """The file's codec, by the writer's name for it. Hadoop's LZ4 is read but not written."""
    stored: str = file.metadata.row_group(0).column(0).compression if file.num_row_groups else ""
    return {"": "NONE", "UNCOMPRESSED": "NONE", "UNKNOWN": "LZ4"}.get(stored, stored)


def _unpacking() -> AbstractContextManager[None]:
    return unpacking("Not a Parquet file, or a damaged one.", pyarrow.ArrowException)
