"""Where text comes from. Only this module and `word_lists` call the corpora package."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from math import isnan
from operator import methodcaller
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import foretype_corpora
from foretype.errors import SourceError
from foretype.results import Progress
from foretype.support.files import any_private
from foretype.text.tokenizers.base import Tokenizer
from foretype_corpora import ReadOptions as ReadOptions

if TYPE_CHECKING:
    from foretype.text.stream import Stream
    from foretype_corpora import Batch, Records

CHITCHAT = "chitchat"
_DEFAULTS = ReadOptions()
_BATCH, _ROWS = 1 << 21, 1 << 14

Decoded = foretype_corpora.Decoded
Entry = foretype_corpora.Entry
open_compressed = foretype_corpora.open_compressed
english_words = foretype_corpora.english_words
english_pairs = foretype_corpora.english_pairs
english_trigram_file = foretype_corpora.english_trigram_file


class Sources:
    """Several paths or corpus names, where a list of strings would mean several texts."""

    def __init__(self, *names: str | os.PathLike[str]) -> None:
        self.names = names


Source = str | os.PathLike[str] | Sources | Iterable[Any]


@contextmanager
def _as_source_errors() -> Iterator[None]:
    try:
        yield
    except foretype_corpora.CorpusError as error:
        raise SourceError(str(error)) from error


corpora = _as_source_errors()(foretype_corpora.catalogue)
decode = _as_source_errors()(foretype_corpora.decode)
split_indices = _as_source_errors()(foretype_corpora.split_indices)
copy_rows = _as_source_errors()(foretype_corpora.copy_rows)


def source_path(key: str) -> Path:
    """The file, folder or repository behind the key of a personal corpus."""
    return Path(key.removeprefix("git:"))


class Texts:
    """Texts or token lists from Python: an iterable, a column, a table, or records of one.

    A missing value counts as an empty text, so that results line up with the rows. With `paths`, a
    list of paths is taken too.
    """

    def __init__(self, given: Iterable[Any], field: str | None = None, paths: bool = False) -> None:
        if not _holds_rows(given):
            raise SourceError(
                f"Expected several texts, not {type(given).__name__}. For one text, use `logprob`."
            )
        if field is not None and isinstance(given, io.IOBase):
            raise SourceError(f"An open file has no field {field!r}. Give its path instead.")
        items, start = _items(given, field), []
        for item in items:  # up to the first that is not missing, which tells the kind
            start.append(item)
            if item is not None:
                break
        first = start[-1] if start else None
        self.are_token_lists = isinstance(first, list)
        if field and isinstance(first, list) and any(" " in str(each).strip() for each in first):
            raise SourceError(f"Each {field!r} is a list of texts. Give one text for each row.")
        self._items = chain(start, items)
        self.paths = list(self._items) if paths and isinstance(first, os.PathLike) else []

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.batches())

    def batches(self) -> Iterator[list[Any]]:
        """Lists of about two million characters or tokens. The last may be empty."""
        kind, wanted = (list, "a list of tokens") if self.are_token_lists else (str, "a text")
        batch: list[Any] = []
        size = 0
        # Short texts come many at a time, since a step for each would cost as much as scoring it.
        while some := list(islice(self._items, min(len(batch) + 1, 1000))):
            for other in set(map(type, some)) - {kind}:
                if not issubclass(other, (kind, NoneType)):
                    raise SourceError(f"Expected {wanted}, not {other.__name__}.")
                some = [each or "" for each in some]
            batch += some
            if (size := size + sum(map(len, some)) + len(some)) >= _BATCH:
                yield batch
                batch, size = [], 0
        yield batch


def _holds_rows(given: object) -> bool:
    # An array of no dimensions is one value, and a lazy query of Polars or Spark has no rows yet.
    if getattr(given, "ndim", None) == 0 or hasattr(type(given), "collect"):
        return False
    is_table = bool(_column_names(given))  # Arrow's can't be iterated
    return is_table or (isinstance(given, Iterable) and not isinstance(given, str | bytes))


def _items(given: Any, field: str | None) -> Iterator[Any]:
    """Each row's text or token list, or None where it is missing."""
    if _column_names(given) and not isinstance(given, tuple):
        given, field = given[_text_field(given, field)], None
        if not _holds_rows(given) or _column_names(given):
            raise SourceError(f"Expected a column of texts, not {type(given).__name__}.")
    for item in _values(given):
        if isinstance(item, str):
            yield item
        elif not _column_names(item):
            yield _cell(item, field)
        elif isinstance(item, Mapping | tuple):  # a record
            field = _text_field(item, field)
            yield _cell(item[field] if isinstance(item, Mapping) else getattr(item, field), None)
        else:  # a part of a table that is read in chunks
            yield from _items(item, field)


def _values(column: Any) -> Iterable[Any]:
    """The values as Python's own objects, which Arrow, pandas and NumPy give fastest in bulk."""
    for name in ("to_pylist", "tolist", "to_list"):
        if hasattr(type(column), name):
            parts = (column[at : at + _ROWS] for at in range(0, len(column), _ROWS))
            return chain.from_iterable(map(methodcaller(name), parts))
    return cast(Iterable[Any], column)


def _cell(value: Any, field: str | None) -> Any:
    if isinstance(value, str | os.PathLike) or (type(value) is list and field is None):
        return value
    pandas_missing = getattr(sys.modules.get("pandas"), "NA", None)
    if value is None or value is pandas_missing or (isinstance(value, float) and isnan(value)):
        return None
    if isinstance(value, bytes | Set | Mapping) or not _holds_rows(value):
        raise SourceError(f"Expected a text or a list of tokens, not {type(value).__name__}.")
    if field is not None:
        raise SourceError(
            f"A row is a {type(value).__name__}, which has no field {field!r}. Give the table "
            "itself, or rows with named fields."
        )
    tokens = list(_values(value))
    # Databases, `zip` and `enumerate` give rows as tuples or the like: a text, or an id beside one.
    if isinstance(value, Sequence) and not isinstance(value, list):
        words = [each.strip() for each in tokens if isinstance(each, str)]
        if 0 < len(words) < len(tokens) or " " in "".join(words):
            raise SourceError(
                f"Expected a text or a list of tokens, not {repr(tuple(tokens))[:60]}. If these "
                "are a table's rows, give its column of texts. If they are tokens, give lists."
            )
    return tokens


def _column_names(table: Any) -> list[Any]:
    """The names in a table or a record, and none for anything else."""
    if isinstance(table, Mapping):
        return list(table)
    # Arrow and `datasets`; pandas, Polars and Dask; a named tuple.
    for attribute in ("column_names", "columns", "_fields"):
        if hasattr(type(table), attribute):
            names = getattr(table, attribute)
            return [] if names is None else list(names)  # a stream may not know them yet
    return []


def _text_field(table: Any, field: str | None) -> str:
    """The name of the text in a table or a record: `field`, or the only one, or else "text"."""
    names = _column_names(table)
    name = field if field is not None else names[0] if len(names) == 1 else "text"
    if name not in names:
        problem = f"has no column {field!r}" if field is not None else "has several columns"
        listed = ", ".join(repr(each)[:30] for each in names[:12])
        raise SourceError(f"The {type(table).__name__} {problem}. Pass field= one of {listed}.")
    return name


class SourceReader:
    """A source, opened: corpora, texts or token lists."""

    def __init__(self, source: Source, options: ReadOptions = _DEFAULTS) -> None:
        self._report = options.report
        self._given = Texts([])
        names: Iterable[Any] = ()
        if isinstance(source, str | os.PathLike):
            names = [source]
        elif isinstance(source, Sources):
            names = source.names
        elif not _holds_rows(source):
            raise SourceError(
                "A source is a path, a corpus name, texts, token lists or a table, "
                f"not {type(source).__name__}."
            )
        else:
            self._given = Texts(source, options.field, paths=True)
            names = self._given.paths
        self.has_token_lists = self._given.are_token_lists
        self.is_everyday = bool(names) and all(name == "everyday" for name in names)
        with _as_source_errors():
            # As a text, the default model stands for the chat that it is built on.
            self.corpora = [
                foretype_corpora.open_corpus(CHITCHAT if name == "everyday" else name, options)
                for name in names
            ]
        self.name = " + ".join(corpus.name for corpus in self.corpora) or "text"
        self.size = sum(corpus.size for corpus in self.corpora)

    def tokenizer_name(self, chosen: str | None) -> str:
        if self.has_token_lists:
            # They keep their case, which `words` would no longer find.
            return "whitespace" if chosen in (None, "words") else chosen
        if chosen is not None:
            return chosen
        return (self.corpora and self.corpora[0].tokenizer) or "words"

    def is_private(self) -> bool:
        """Whether any of its text is in a file or a folder that not everyone may read."""
        return any_private(
            "-" if corpus.key == "-" else source_path(corpus.key)
            for corpus in self.corpora
            if corpus.personal
        )

    def texts(self) -> Iterator[str]:
        done = reported = 0
        if self.has_token_lists:
            raise SourceError("Expected a text, not a list of tokens.")
        yield from self._given
        with _as_source_errors():
            for text in foretype_corpora.texts_of(self.corpora):
                if done >= reported:
                    self._report(Progress(f"Reading {self.name}", min(done / (self.size + 1), 1)))
                    reported = done + 200_000
                done += len(text)
                yield text

    def stream(self, tokenizer: Tokenizer) -> Stream:
        from foretype.text.stream import read_texts, read_token_lists, refuse_table_rows

        if self.has_token_lists:
            stream, _ = read_token_lists(self._given)
            refuse_table_rows(stream)
        else:
            stream = read_texts(self.texts(), tokenizer)
        if not len(stream.ids):
            where = self.name if self.corpora else "The source"
            raise SourceError(f"{where} is empty: it holds no tokens. Give it some text.")
        return stream


# Records, which are passed on as they are stored


@dataclass(eq=False)
class Shard:
    """One file of lines or records, or a named corpus, or "-" for standard input."""

    source: Path | str
    name: Path  # within the folder that it was found in
    finished: bool = False  # it has been read to its end


class ShardBatch(NamedTuple):
    """A batch of records, and the file that it is from."""

    shard: Shard
    records: Records
    batch: Batch


def find_shards(names: Sequence[str], options: ReadOptions) -> list[Shard]:
    """The files that some names stand for. A folder stands for all its files but a README."""
    shards = []
    for name in names:
        [corpus], path = SourceReader(name, options).corpora, Path(name).expanduser()
        if corpus.key == "-" or not corpus.personal or corpus.key.startswith("git:"):
            shards.append(Shard(name, Path(name)))
        elif not path.is_dir():
            shards.append(Shard(path, Path(path.name)))
        else:
            files = foretype_corpora.text_files(path, options.report)
            found = [Shard(each, each.relative_to(path)) for each in files if each.stem != "README"]
            if not found:
                raise SourceError(f"{name} holds no text, CSV, JSON Lines or Parquet.")
            shards += found
    return shards


def read_records(shards: Sequence[Shard], options: ReadOptions) -> Iterator[ShardBatch]:
    """Each shard's batches, after an empty one. Of several, one that can't be read is reported."""
    for shard in shards:
        try:
            with _open_shard(shard.source, options) as records:
                for batch in chain([foretype_corpora.Batch([], [])], records.batches):
                    yield ShardBatch(shard, records, batch)
            shard.finished = True
        except foretype_corpora.BadRecordError as error:
            raise SourceError(f"{error} Or pass over such records with --skip-bad.") from error
        except foretype_corpora.CorpusError as error:
            if len(shards) == 1:
                raise SourceError(str(error)) from error
            options.report(Progress(str(error), unread=True))


def _open_shard(source: Path | str, options: ReadOptions) -> AbstractContextManager[Records]:
    if isinstance(source, Path) or source == "-":
        return foretype_corpora.open_records(source, options)
    texts = SourceReader(source, options).texts()
    lines = Texts(line for text in texts for line in text.split("\n") if line)
    batches = (
        foretype_corpora.Batch([f"{line}\n".encode() for line in batch], batch)
        for batch in lines.batches()
    )
    return nullcontext(foretype_corpora.Records(source, b"", batches, "text"))
