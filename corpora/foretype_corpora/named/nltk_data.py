"""Finding and reading NLTK's data packages. NLTK itself is imported only to download one."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from foretype_corpora.corpus import Corpus, Report
from foretype_corpora.errors import CorpusError
from foretype_corpora.named.shelf import SHELF, Holding


def open_nltk(name: str, report: Report) -> Corpus:
    held = SHELF[name]

    def read() -> Iterator[str]:
        from foretype_corpora.named.editing import edit

        for file, data in _files(held, locate(held.package) or _fetched(held.package, report)):
            yield edit(held.package, file, data)

    # A published package does not change, so its model outlives a download, a move or an unzip.
    stamp = f"nltk {held.package} {held.files}"
    return Corpus(name, name, stamp, held.size, personal=False, read=read, tokenizer=held.tokenizer)


def data_folders() -> list[Path]:
    """The folders of `nltk.data.path`, which costs half a second to import."""
    chosen = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    roots = [Path(sys.prefix, inner) for inner in ("", "share", "lib")]
    if os.name == "nt":
        roots.append(Path(os.environ.get("APPDATA", "C:\\")))
    else:
        roots += map(Path, ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"])
    return [Path(folder).expanduser() for folder in chosen if folder] + [
        root / "nltk_data" for root in roots
    ]


def locate(package: str) -> Path | None:
    for folder in data_folders():
        # The archive goes first: an unzip that was interrupted leaves half a folder.
        for path in (folder / "corpora" / f"{package}.zip", folder / "corpora" / package):
            if os.access(path, os.R_OK):
                return path
    return None


def _fetched(package: str, report: Report) -> Path:
    from foretype_corpora.named.download import download

    return download(package, data_folders()[0], report)


def _files(held: Holding, location: Path) -> list[tuple[str, bytes]]:
    import zlib
    from zipfile import BadZipFile, ZipFile

    fix = f"Delete {location} and it will be downloaded again."
    try:
        if location.is_dir():
            paths = {path.relative_to(location).as_posix(): path for path in location.rglob("*")}
            files = [
                (f, path.read_bytes()) for f, path in paths.items() if re.fullmatch(held.files, f)
            ]
        else:
            with ZipFile(location) as archive:
                paths_inside = {path.partition("/")[2]: path for path in archive.namelist()}
                files = [
                    (f, archive.read(path))
                    for f, path in paths_inside.items()
                    if re.fullmatch(held.files, f)
                ]
    except (OSError, EOFError, BadZipFile, zlib.error) as error:
        raise CorpusError(f"NLTK's {held.package} package is damaged. {fix}") from error
    if not files:
        raise CorpusError(f"NLTK's {held.package} package lacks this corpus's files. {fix}")
    return sorted(files)
