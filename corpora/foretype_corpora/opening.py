"""Opening a source: a file, a folder, a pipe, standard input or a corpus that has a name."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

from foretype_corpora.corpus import DEFAULTS, Corpus, ReadOptions, Text, file_stamp
from foretype_corpora.decoding import codec_name
from foretype_corpora.errors import CorpusError
from foretype_corpora.filetypes import EXTRAS, is_binary, is_hidden
from foretype_corpora.named import is_named, names, open_named
from foretype_corpora.progress import Progress, Report


def open_corpus(
    source: str | os.PathLike[str], options: ReadOptions = DEFAULTS, **changes: Any
) -> Corpus:
    """Open a path, a corpus name or "-" (standard input), without reading it.

    A file wins over a name, and a name over a folder unless that is written as a path (`./git`).
    Each keyword takes the place of that field of `options`.
    """
    options = replace(options, **changes)
    if options.encoding is not None:
        options = replace(options, encoding=codec_name(options.encoding))
    spelled = os.fspath(source)
    if not spelled:
        raise CorpusError("The source is blank. Give a file, a folder or a corpus name.")
    if source == "-":
        if sys.stdin is None:
            raise CorpusError("Standard input is closed. Pipe text in, or give a file.")
        return _open_pipe(None, "standard input", "-", options)
    try:
        if isinstance(source, str) and is_named(source) and not Path(source).is_file():
            return open_named(source, options)
        path = Path(spelled)
        return _open_path(path if path.exists() else path.expanduser(), options)
    except (FileNotFoundError, NotADirectoryError, RuntimeError) as error:
        # RuntimeError is expanduser's word for "~nobody".
        raise CorpusError(f"No file or corpus is named {spelled!r}. {_hint(spelled)}") from error
    except OSError as error:
        raise CorpusError(
            f"Can't open {spelled!r}: {error.strerror}. Check the path and its permissions."
        ) from error


def read_text(name: str, data: bytes, options: ReadOptions) -> Iterator[str]:
    """The texts of a file that is already in memory."""
    return options.authors.keep(_read_file(name, partial(io.BytesIO, data), options))


def _hint(spelled: str) -> str:
    from difflib import get_close_matches

    path = Path(spelled)
    known = {name: name for name in names()}
    known |= {name.removeprefix("gutenberg/"): name for name in names() if "/" in name}
    if path.parent.is_dir() and os.access(path.parent, os.R_OK):
        known |= {near.name.lower(): str(near) for near in path.parent.iterdir()}
    for close in get_close_matches(path.name.lower(), known, n=1, cutoff=0.7):
        if known[close] != spelled:
            return f"Did you mean {known[close]!r}?"
    return "Check the path, or run `foretype corpora` for the names."


def _open_path(path: Path, options: ReadOptions) -> Corpus:
    status = path.stat()
    key = str(path.resolve())
    name = path.name if path.name.strip(".") else Path(key).name or key
    if stat.S_ISDIR(status.st_mode):
        return _open_folder(path.absolute(), name, options)
    if not stat.S_ISREG(status.st_mode):
        return _open_pipe(path, name, key, options)
    file = path.absolute()
    read = partial(_read_file, name, lambda: file.open("rb"), options)
    stamp = f"{file_stamp(status)} {name} {options} {_installed()}"
    return Corpus(
        name, key, stamp, status.st_size, personal=True, read=read, authors=options.authors
    )


def _read_file(name: str, opener: Callable[[], IO[bytes]], options: ReadOptions) -> Iterator[Text]:
    from foretype_corpora.formats.reading import read_source

    return read_source(name, opener, options)


def _open_pipe(path: Path | None, name: str, key: str, options: ReadOptions) -> Corpus:
    @cache  # a pipe can be read only once, and a corpus any number of times
    def content() -> bytes:
        from foretype_corpora.formats.item import drain

        if path is None:
            return drain(sys.stdin.buffer)
        with path.open("rb") as stream:
            return drain(stream)

    read = partial(_read_file, name, lambda: io.BytesIO(content()), options)
    return Corpus(name, key, None, 0, personal=True, read=read, authors=options.authors)


def _open_folder(folder: Path, name: str, options: ReadOptions) -> Corpus:
    from hashlib import blake2b

    paths = list(_walk(folder))
    found = {label: p.stat() for label, p in paths if _may_be_text(label) and p.is_file()}
    listing = [(label, file_stamp(status)) for label, status in found.items()]
    stamp = blake2b(ascii((listing, options, _installed())).encode(), digest_size=16).hexdigest()
    size = sum(status.st_size for status in found.values())

    def read() -> Iterator[Text]:
        from foretype_corpora.formats.reading import read_folder

        return read_folder(name, paths, options)

    key = str(folder.resolve())
    return Corpus(name, key, stamp, size, personal=True, read=read, authors=options.authors)


def text_files(folder: Path, report: Report) -> list[Path]:
    """The files of a folder that may hold text, in the order in which a corpus reads them."""
    paths = list(_walk(folder))
    kept = [path for label, path in paths if _may_be_text(label)]
    if passed := len(paths) - len(kept):
        report(Progress(f"Passed over {passed:,} of {len(paths):,} files as hidden or binary"))
    return kept


def _installed() -> list[str]:
    """The extras' libraries that are here. Installing one changes what a folder gives."""
    from importlib.util import find_spec

    return [library for library in EXTRAS if find_spec(library)]


def _may_be_text(label: str) -> bool:
    return not is_hidden(label) and not is_binary(label)


def _walk(folder: Path) -> Iterator[tuple[str, Path]]:
    """Files in a fixed order, with closed folders and broken links, which will be reported."""
    pending = [(path.name, path) for path in sorted(folder.iterdir(), reverse=True)]
    while pending:
        label, path = pending.pop()
        is_maildir = path.name.startswith(".") and os.access(path / "cur", os.R_OK)
        if (is_hidden(path.name) and not is_maildir) or path.is_file() or not path.exists():
            yield label, path
        elif path.is_dir() and not path.is_symlink():
            if os.access(path, os.R_OK | os.X_OK):
                inside = sorted(path.iterdir(), reverse=True)
                pending += [(f"{label}/{inner.name}", inner) for inner in inside]
            else:
                yield label, path
