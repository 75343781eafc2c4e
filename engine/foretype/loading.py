"""Opens whatever names a model: a model file, an ARPA file, or text to train on and cache."""

import os
import re
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from foretype import __version__, paths, storage
from foretype.errors import ModelFileError, require
from foretype.model import Model
from foretype.results import Progress, Report, silent
from foretype.smoothing import MIXTURE, check_order

EVERYDAY = "everyday"
PERSONAL = "own-"  # begins the name of a cached model of the user's own text
_KENLM_MAGIC = b"mmap lm "
_MODEL_SUFFIX = ".foretype"
ARPA_NAME = re.compile(r".*\.(arpa|lm)(\.(gz|bz2|xz))?", re.IGNORECASE)
_ABANDONED_SECONDS = 3600


def load(
    name: str | os.PathLike[str] = EVERYDAY,
    *,
    order: int | None = None,
    smoothing: str | None = None,
    tokenizer: str | None = None,
    parameter: float | None = None,
    min_count: int = 1,
    vocab_size: int | None = None,
    encoding: str | None = None,
    field: str | None = None,
    cache: bool = True,
    report: Report = silent,
) -> Model:
    """Opens `everyday`, a model file, an ARPA file, a corpus name, a text file or a folder.

    Text is trained on the spot and cached until it changes; without `cache`, nothing is written.
    """
    require(isinstance(name, str | os.PathLike), f"A model is a name or a path, not {name!r}.")
    given = {
        "order": order,
        "smoothing": smoothing,
        "tokenizer": None if (name, tokenizer) == (EVERYDAY, "words") else tokenizer,
        "parameter": parameter,
        "vocab_size": vocab_size,
    }
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if min_count != 1:
        options["min_count"] = min_count
    if name == EVERYDAY and options.keys() <= {"order", "smoothing", "parameter"}:
        return _load_everyday(order, smoothing, parameter, cache, report)
    if name != EVERYDAY and (model := _open_file(Path(name).expanduser(), tokenizer, report)):
        require(
            min_count == 1 and vocab_size is None,
            f"The vocabulary of {name} was fixed by its training. Train again to change it.",
        )
        require(
            tokenizer in (None, model.tokenizer.name),
            f"{name} has the {model.tokenizer.name} tokenizer. Train again to change it.",
        )
        return model.reestimate(order, smoothing, parameter)
    return _load_text(name, options, encoding, field, cache, report)


def load_blend(specs: Sequence[str], **options: Any) -> Model:
    """`load` for one or more `NAME` or `NAME:WEIGHT`, blended."""
    require(specs and not isinstance(specs, str), "Give a list of models, such as ['austen:0.6'].")
    weighted = [_split_weight(spec) for spec in specs]
    if len(weighted) == 1 and weighted[0][1] > 0:
        return load(weighted[0][0], **options)
    from foretype.mixture.blending import blend

    return blend([(load(name, **options), weight) for name, weight in weighted])


def _split_weight(spec: str) -> tuple[str, float]:
    name, _, weight = spec.rpartition(":")
    if name and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", weight) and not os.path.lexists(spec):
        return name, float(weight)
    return spec, 1.0


def _open_file(path: Path, tokenizer: str | None, report: Report) -> Model | None:
    """The model in a model file or an ARPA file; None for anything else."""
    is_model = path.suffix.lower() == _MODEL_SUFFIX
    is_arpa = bool(ARPA_NAME.fullmatch(path.name))
    try:
        if not path.is_file():
            if (is_model or is_arpa) and not path.is_dir():
                raise ModelFileError(
                    f"There is no model file {path}. Check the path, or train one."
                )
            return None
        with path.open("rb") as file:
            magic = file.read(len(storage.MAGIC))
    except OSError as error:
        raise ModelFileError(f"Can't read {path}: {error.strerror}.") from error
    if magic == _KENLM_MAGIC:
        raise ModelFileError(f"{path} is in KenLM's binary format. Give its ARPA file instead.")
    if is_model or magic == storage.MAGIC:
        return storage.open_model(path)
    from foretype.arpa.lines import looks_like_arpa

    if is_arpa or looks_like_arpa(path):
        from foretype.arpa.reading import read_arpa

        return read_arpa(path, tokenizer or "whitespace", report)
    return None


def _load_text(
    name: str | os.PathLike[str],
    options: dict[str, Any],
    encoding: str | None,
    field: str | None,
    cache: bool,
    report: Report,
) -> Model:
    from foretype.sources import Reading

    def build() -> Model:
        from foretype.training import train

        return train(name, **options, encoding=encoding, field=field, report=report)

    [corpus] = Reading(name, encoding, field).corpora
    if corpus.stamp is None:
        return build()
    identity = repr((corpus.key, sorted(options.items())))
    label = f"{PERSONAL * corpus.personal}{zlib.crc32(identity.encode()):08x}"
    return _cached(label, identity + corpus.stamp, build, cache, report)


def _load_everyday(
    order: int | None, smoothing: str | None, parameter: float | None, cache: bool, report: Report
) -> Model:
    """With an order or a method, a plain n-gram of the chat in the default model's vocabulary."""
    from foretype.mixture.tuned import WEIGHTS

    def build() -> Model:
        from foretype.everyday.building import build_everyday

        return build_everyday(report)

    def build_longer() -> Model:
        from foretype.everyday.building import chat_ngram

        return chat_ngram(everyday.lexicon, longest, report)

    longest = 1 if order is None else order
    check_order(longest)
    stamp = f"{zlib.crc32(WEIGHTS.read_bytes()):08x}"
    everyday = _cached(EVERYDAY, stamp, build, cache, report)
    if smoothing == MIXTURE or (order, smoothing, parameter) == (None, None, None):
        return everyday.reestimate(order, smoothing, parameter)
    if longest <= everyday.order:
        return everyday.plain.reestimate(order, smoothing, parameter)
    longer = _cached(f"{EVERYDAY}-{longest}", stamp, build_longer, cache, report)
    return longer.reestimate(order, smoothing, parameter)


def _cached(
    label: str, stamp: str, build: Callable[[], Model], write: bool, report: Report
) -> Model:
    path = paths.models_folder() / (label + _MODEL_SUFFIX)
    stamp = f"{__version__} {stamp}"
    try:
        return storage.open_model(path, stamp)
    except ModelFileError:  # missing, stale or damaged: the text is still there to train on
        report(Progress("Building the model", 0.0))
    model = build()
    if write:
        try:
            storage.save(model, path, stamp)
            _remove_abandoned(path.parent)
        except (ModelFileError, OSError) as error:
            report(Progress(f"The model is not cached, so it will be built again. {error}"))
    return model


def _remove_abandoned(folder: Path) -> None:
    """Deletes the half-written files of runs that were killed."""
    for leftover in folder.glob(".*.tmp"):
        if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
            leftover.unlink(missing_ok=True)
