"""Deciding whether a source is a file, a folder, a name or standard input."""

import os
from collections.abc import Sequence
from pathlib import Path

from foretype_corpora.authors import Authors
from foretype_corpora.corpus import Corpus, ReadOptions, Report
from foretype_corpora.decoding import codec_name
from foretype_corpora.errors import CorpusError
from foretype_corpora.named import is_named, names, open_named


def open_corpus(
    source: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    field: str | None = None,
    own: bool = False,
    author: str | Sequence[str] | None = None,
    report: Report | None = None,
) -> Corpus:
    """Open a path, a corpus name or "-" (standard input), without reading it.

    A file wins over a name, and a name over a folder unless that is written as a path (`./git`).
    `field` picks a table's text column, and `report` receives short notes for the user. `author`
    keeps only the messages or commits under that name or address, or under any of several. `own`
    keeps only the user's commits, and refuses a chat or a mailbox with several authors unless
    `author` says which is the user.
    """
    from foretype_corpora.files import open_path, open_standard_input

    report = report or (lambda note: None)
    encoding = None if encoding is None else codec_name(encoding)
    authors = Authors((author,) if isinstance(author, str) else tuple(author or ()), own)
    options = ReadOptions(report, encoding, field, authors)
    spelled = os.fspath(source)
    if not spelled:
        raise CorpusError("The source is blank. Give a file, a folder or a corpus name.")
    if source == "-":
        return open_standard_input(options)
    try:
        if isinstance(source, str) and is_named(source) and not Path(source).is_file():
            return open_named(source, authors, report)
        path = Path(spelled)
        return open_path(path if path.exists() else path.expanduser(), options)
    except (FileNotFoundError, NotADirectoryError, RuntimeError) as error:
        # RuntimeError is expanduser's word for "~nobody".
        raise CorpusError(f"No file or corpus is named {spelled!r}. {_hint(spelled)}") from error
    except OSError as error:
        raise CorpusError(
            f"Can't open {spelled!r}: {error.strerror}. Check the path and its permissions."
        ) from error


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
