"""The user's files, folders and pipes as corpora."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from foretype_corpora.authors import Text
from foretype_corpora.corpus import Corpus, ReadOptions, Report, file_stamp
from foretype_corpora.errors import CorpusError
from foretype_corpora.filetypes import OPTIONAL_LIBRARIES, is_binary, is_hidden


def open_path(path: Path, options: ReadOptions) -> Corpus:
    status = path.stat()
    key = str(path.resolve())
    name = path.name if path.name.strip(".") else Path(key).name or key
    if stat.S_ISDIR(status.st_mode):
        return _open_folder(path.absolute(), name, options)
    if not stat.S_ISREG(status.st_mode):
        return _open_pipe(path, name, key, options)
    path = path.absolute()

    def read() -> Iterator[Text]:
        from foretype_corpora.formats.reading import read_source

        return read_source(name, _opener(path), options)

    stamp = f"{file_stamp(status)} {name} {options} {_installed()}"
    return Corpus(
        name, key, stamp, status.st_size, personal=True, read=read, authors=options.authors
    )


def open_standard_input(options: ReadOptions) -> Corpus:
    if sys.stdin is None:
        raise CorpusError("Standard input is closed. Pipe text in, or give a file.")
    return _open_pipe(None, "standard input", "-", options)


def _open_pipe(path: Path | None, name: str, key: str, options: ReadOptions) -> Corpus:
    @cache  # a pipe can be read only once, and a corpus any number of times
    def content() -> bytes:
        from foretype_corpora.formats.limits import drain

        if path is None:
            return drain(sys.stdin.buffer)
        with path.open("rb") as stream:
            return drain(stream)

    def read() -> Iterator[Text]:
        from foretype_corpora.formats.reading import read_source

        return read_source(name, lambda: io.BytesIO(content()), options)

    return Corpus(name, key, None, 0, personal=True, read=read, authors=options.authors)


def _open_folder(folder: Path, name: str, options: ReadOptions) -> Corpus:
    from hashlib import blake2b

    paths = list(_walk(folder))
    found = {label: path.stat() for label, path in paths if _may_be_text(label, path)}
    listing = [(label, file_stamp(status)) for label, status in found.items()]
    stamp = blake2b(ascii((listing, options, _installed())).encode(), digest_size=16).hexdigest()
    size = sum(status.st_size for status in found.values())

    def read() -> Iterator[Text]:
        from foretype_corpora.formats.reading import read_folder

        files = [(label, _opener(path)) for label, path in paths]
        return read_folder(name, files, options)

    key = str(folder.resolve())
    return Corpus(name, key, stamp, size, personal=True, read=read, authors=options.authors)


def text_files(folder: Path, report: Report) -> list[Path]:
    """The files of a folder that may hold text, in the order in which a corpus reads them."""
    paths = list(_walk(folder))
    kept = [path for label, path in paths if _may_be_text(label, path)]
    if passed := len(paths) - len(kept):
        report(f"Passed over {passed:,} of {len(paths):,} files as hidden, binary or unreadable")
    return kept


def _installed() -> list[str]:
    """Installing the `documents` extra changes what a folder or an archive gives."""
    from importlib.util import find_spec

    return [library for library in OPTIONAL_LIBRARIES if find_spec(library)]


def _opener(path: Path) -> Callable[[], io.BufferedReader]:
    return lambda: path.open("rb")


def _may_be_text(label: str, path: Path) -> bool:
    return not is_hidden(label) and not is_binary(label) and path.is_file()


def _walk(folder: Path) -> Iterator[tuple[str, Path]]:
    """Files in a fixed order, and the folders that stay closed, so that those are counted too."""
    pending = [(path.name, path) for path in sorted(folder.iterdir(), reverse=True)]
    while pending:
        label, path = pending.pop()
        is_maildir = path.name.startswith(".") and os.access(path / "cur", os.R_OK)
        if (is_hidden(path.name) and not is_maildir) or path.is_file():
            yield label, path
        elif path.is_dir() and not path.is_symlink():
            if os.access(path, os.R_OK | os.X_OK):
                inside = sorted(path.iterdir(), reverse=True)
                pending += [(f"{label}/{inner.name}", inner) for inner in inside]
            else:
                yield label, path
