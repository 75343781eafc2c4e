"""Where text comes from. Only this module and `word_lists` call the corpora package."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import foretype_corpora
from foretype.errors import SourceError
from foretype.results import Progress, Report, silent
from foretype.support.files import any_private
from foretype.text.tokenizers.base import Tokenizer
from foretype_corpora import ReadOptions as ReadOptions

if TYPE_CHECKING:
    from foretype.text.stream import Stream

CHITCHAT = "chitchat"
_DEFAULTS = ReadOptions()

Batch = foretype_corpora.Batch
Decoded = foretype_corpora.Decoded
Entry = foretype_corpora.Entry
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


def corpora() -> list[Entry]:
    """The corpora that can be asked for by name."""
    with _as_source_errors():
        return foretype_corpora.catalogue()


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    with _as_source_errors():
        return foretype_corpora.decode(data, encoding)


@contextmanager
def open_records(
    name: str | os.PathLike[str], encoding: str | None, field: str | None, report: Report = silent
) -> Iterator[foretype_corpora.Records]:
    """The lines or records of a file, or of standard input for "-", a batch at a time."""
    with (
        _as_source_errors(),
        foretype_corpora.open_records(
            name, encoding=encoding, field=field, report=report
        ) as records,
    ):
        yield records


def text_files(path: Path, report: Report) -> list[Path]:
    """A file stands for itself, and a folder for its files."""
    if not path.is_dir():
        return [path]
    return foretype_corpora.text_files(path, report)


def split_indices(count: int, ratio: Sequence[float], striped: bool) -> tuple[Sequence[int], ...]:
    with _as_source_errors():
        return foretype_corpora.split_indices(count, ratio, striped)


def source_path(key: str) -> Path:
    """The file, folder or repository behind the key of a personal corpus."""
    return Path(key.removeprefix("git:"))


class SourceReader:
    """A source, opened: corpora, texts or token lists."""

    def __init__(self, source: Source, options: ReadOptions = _DEFAULTS) -> None:
        self._report = options.report
        self._items: Iterable[Any] = ()
        self.has_token_lists = False
        names: Iterable[Any] = ()
        if isinstance(source, str | os.PathLike):
            names = [source]
        elif isinstance(source, Sources):
            names = source.names
        elif isinstance(source, Iterable) and not isinstance(source, bytes):
            items = iter(source)
            first = next(items, "")
            if isinstance(first, os.PathLike):
                names = [first, *items]
            else:
                self._items = chain([first], items)
                self.has_token_lists = not isinstance(first, str)
        else:
            raise SourceError(
                "A source is a path, a corpus name, texts or token lists, "
                f"not {type(source).__name__}."
            )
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
        for text in self._items:
            if not isinstance(text, str):
                raise SourceError(f"Expected a text, not {type(text).__name__}.")
            yield text
        with _as_source_errors():
            for text in foretype_corpora.texts_of(self.corpora):
                if done >= reported:
                    self._report(Progress(f"Reading {self.name}", min(done / (self.size + 1), 1)))
                    reported = done + 200_000
                done += len(text)
                yield text

    def stream(self, tokenizer: Tokenizer) -> Stream:
        from foretype.text.stream import read_texts, read_token_lists

        if self.has_token_lists:
            stream = read_token_lists(self._items)
        else:
            stream = read_texts(self.texts(), tokenizer)
        if not len(stream.ids):
            where = self.name if self.corpora else "The source"
            raise SourceError(f"{where} is empty: it holds no tokens. Give it some text.")
        return stream
