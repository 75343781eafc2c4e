"""The cache of models. One made from the user's text lasts no longer than that text."""

import os
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from foretype import __version__, paths
from foretype.errors import ModelFileError, PersonalMemoryError, SourceError
from foretype.formats import native
from foretype.lm.base import LanguageModel
from foretype.results import Progress, Report, abridged
from foretype.support.files import remove_abandoned

MOST_MODELS = 16
MOST_BYTES = 2**30
_UNUSED_SECONDS = 30 * 24 * 3600
_PERSONAL = "own-"  # begins the name of a model of the user's own text
_ALWAYS_KEPT = "everyday" + native.SUFFIX


def label_and_stamp(
    key: str, stamp: str, personal: bool, options: dict[str, Any]
) -> tuple[str, str]:
    """What names the model of a text, and what tells whether it is still that text's."""
    identity = repr((key, sorted(options.items())))
    return f"{_PERSONAL if personal else ''}{zlib.crc32(identity.encode()):08x}", identity + stamp


def cached(
    label: str,
    stamp: str,
    build: Callable[[], LanguageModel],
    write: bool,
    report: Report,
    notes: Sequence[Progress] = (),
    source: str | None = None,
) -> LanguageModel:
    """The model in the cache if it has this stamp, or else a newly built one.

    The `notes` that `build` has gathered are kept with it, and repeated at each use. `source` is
    the key of its text.
    """
    path = paths.models_folder() / (label + native.SUFFIX)
    stamp = f"{__version__} {stamp}"
    try:
        file = native.ModelFile(path)
        if not file.cache_entry or file.cache_entry["stamp"] != stamp:
            raise ModelFileError(f"{path} is out of date.")
        model = file.read()
    except ModelFileError:  # missing, stale or damaged: the text is still there to train on
        report(Progress("Building the model", 0.0))
    else:
        for message, unread in file.cache_entry["notes"]:
            report(Progress(message, doubts_encoding=not unread, unread=unread))
        if write:
            with suppress(OSError):  # a read-only cache still serves
                # Many systems don't record reads, and the bound needs the time of last use.
                os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
        return model
    model = build()
    if write:
        kept = [
            (message, unread)
            for unread in (False, True)
            for message in abridged([note.message for note in notes if note.unread == unread])
        ]
        try:
            native.save(model, path, {"stamp": stamp, "source": source, "notes": kept})
            _trim(path)
        except (ModelFileError, OSError) as error:
            report(Progress(f"The model is not cached, so it will be built again. {error}"))
    return model


def _trim(newest: Path) -> None:
    """Deletes the models that were used longest ago, until the rest are within the bounds."""
    others = {
        path: path.stat()
        for path in newest.parent.glob("*" + native.SUFFIX)
        if path.name not in (newest.name, _ALWAYS_KEPT)
    }
    size = newest.stat().st_size
    for count, path in enumerate(sorted(others, key=lambda each: -others[each].st_atime_ns), 2):
        size += others[path].st_size
        if count > MOST_MODELS or size > MOST_BYTES:
            path.unlink(missing_ok=True)


def tidy() -> None:
    """Deletes what killed runs left, and the models of the user's text that have outlived it."""
    with suppress(OSError):  # a cache that can't be changed must not stop the work
        remove_abandoned(paths.models_folder(), ".*.tmp")
    for path in personal_files():
        with suppress(OSError):
            if path.suffix == native.SUFFIX and _has_outlived_its_use(path):
                path.unlink()


def _has_outlived_its_use(path: Path) -> bool:
    status = path.stat()
    try:
        entry = native.ModelFile(path).cache_entry
    except ModelFileError:
        return True
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # that read was not a use
    if not entry or time.time() - status.st_atime > _UNUSED_SECONDS:
        return True
    from foretype.text.sources import SourceReader, source_path

    source = source_path(entry["source"])
    if not source.exists():
        return True
    # What was cut from a file, or deleted from a folder, must not live on here.
    if source.is_file():
        return source.stat().st_ctime_ns > status.st_mtime_ns
    if entry["source"] != str(source) or not _listing_changed(source, status.st_mtime_ns):
        return False
    try:  # the file that came or went may have been no text
        return not entry["stamp"].endswith(str(SourceReader(source).corpora[0].stamp))
    except SourceError:
        return True


def _listing_changed(folder: Path, since: int) -> bool:
    """Looks at folders alone, which is far quicker than a look at every file."""
    for place, folders, _ in os.walk(folder):
        if Path(place).stat().st_mtime_ns > since:
            return True
        folders[:] = [name for name in folders if not name.startswith(".")]
    return False


def personal_files() -> list[Path]:
    """The models of the user's own text, whole or half-written."""
    return list(paths.models_folder().glob(f"*{_PERSONAL}*"))


def forget() -> None:
    """Deletes the models of the user's text, since any of them may hold a forgotten word."""
    tidy()
    for path in personal_files():
        try:
            if path.suffix == native.SUFFIX:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise PersonalMemoryError(f"Can't erase {path}: {error.strerror}.") from error
