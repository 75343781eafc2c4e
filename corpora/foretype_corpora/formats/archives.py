"""What the archive readers share."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from foretype_corpora.errors import CorpusError

# zipfile raises RuntimeError for a password or a compression method that it lacks.
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)


@contextmanager
def unpacking(
    problem: str = "The archive is damaged, cut short or locked.", *also: type[Exception]
) -> Iterator[None]:
    """Turn the many errors of a damaged archive into one."""
    errors: tuple[type[Exception], ...] = (*_DAMAGE, *also)
    try:
        yield
    except errors as error:
        raise CorpusError(f"{problem} Get a new copy, or give the text itself.") from error
