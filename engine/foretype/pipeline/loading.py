"""Opens whatever names a model: a model file, an ARPA file, or text to train on and cache."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foretype.errors import ModelFileError, require
from foretype.formats import format_by_name, format_of, native
from foretype.lm.base import LanguageModel
from foretype.model import Model
from foretype.pipeline.cache import cached, label_and_stamp, tidy
from foretype.pipeline.everyday import EVERYDAY
from foretype.pipeline.everyday.loading import is_british, load_default
from foretype.results import Parameter, Progress, Report, silent
from foretype.support.files import any_private
from foretype.text.language import ENGLISH, Languages, language_codes

if TYPE_CHECKING:
    from foretype.text.sources import Source


def load(
    name: str | os.PathLike[str] = EVERYDAY,
    *,
    language: Languages | None = None,
    order: int | None = None,
    smoothing: str | None = None,
    tokenizer: str | None = None,
    parameter: Parameter | None = None,
    min_count: int = 1,
    vocab_size: int | None = None,
    encoding: str | None = None,
    field: str | None = None,
    cache: bool = True,
    report: Report = silent,
) -> Model:
    """Opens `everyday`, a model file, an ARPA file, a corpus name, a text file or a folder.

    Text is trained on the spot and cached until it changes; without `cache`, nothing is written.
    A `language`, or several, makes `everyday` that language's, and gives a text its rules.
    """
    require(isinstance(name, str | os.PathLike), f"A model is a name or a path, not {name!r}.")
    if cache:
        tidy()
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
    codes = language_codes(language)
    is_default = name == EVERYDAY and options.keys() <= {"order", "smoothing", "parameter"}
    british = is_british(language, is_default, report)
    if is_default or (name == EVERYDAY and codes not in ((), (ENGLISH,))):
        return Model(load_default(codes, british, options, cache, report))
    if name != EVERYDAY and (model := _open_file(Path(name).expanduser(), tokenizer, report)):
        require(
            min_count == 1 and vocab_size is None,
            f"The vocabulary of {name} was fixed by its training. Train again to change it.",
        )
        require(
            tokenizer in (None, model.tokenizer.name),
            f"{name} has the {model.tokenizer.name} tokenizer. Train again to change it.",
        )
        require(
            {*codes} <= {*(model.tokenizer.language.codes or [ENGLISH])},
            f"{name} was not trained with --language {','.join(codes)}. Train again to change it.",
        )
        model.lm.vocabulary.private = any_private([Path(name).expanduser()])
        return model.reestimate(order, smoothing, parameter)
    if codes:
        options["language"] = codes
    return _load_text(name, options, encoding, field, cache, report)


def load_blend(specs: Sequence[str], *, tune: Source | None = None, **options: Any) -> Model:
    """`load` for one or more `NAME` or `NAME:WEIGHT`, blended. `tune` is as for `blend`."""
    require(specs and not isinstance(specs, str), "Give a list of models, such as ['austen:0.6'].")
    weighted = [_split_weight(spec) for spec in specs]
    require(tune is None or len(specs) > 1, "Tuning fits the weights of a blend: give two models.")
    if len(weighted) == 1 and weighted[0][1] > 0:
        return load(weighted[0][0], **options)
    reading = {key: options[key] for key in ("encoding", "field", "report") if key in options}
    # A model file keeps its own language, whatever the other parts are given.
    of_file: dict[str, Any] = {**options, "language": None}
    models = [
        (load(name, **(of_file if format_by_name(Path(name)) else options)), weight)
        for name, weight in weighted
    ]
    return blend(models, tune=tune, **reading)


def _split_weight(spec: str) -> tuple[str, float]:
    name, _, weight = spec.rpartition(":")
    if name and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", weight) and not os.path.lexists(spec):
        return name, float(weight)
    return spec, 1.0


def _open_file(path: Path, tokenizer: str | None, report: Report) -> Model | None:
    """The model in a model file or an ARPA file; None for anything else."""
    try:
        if not path.is_file():
            if format_by_name(path) and not path.is_dir():
                raise ModelFileError(
                    f"There is no model file {path}. Check the path, or train one."
                )
            return None
        found = format_of(path)
    except OSError as error:
        raise ModelFileError(f"Can't read {path}: {error.strerror}.") from error
    if found == "kenlm":
        raise ModelFileError(f"{path} is in KenLM's binary format. Give its ARPA file instead.")
    if found == "arpa":
        from foretype.formats.arpa import read_arpa

        return Model(read_arpa(path, tokenizer or "whitespace", report))
    if not found:
        return None
    file = native.ModelFile(path)
    reference = native.FileReference(str(path.resolve()), file.identity)
    return Model(file.read(), None if file.cache_entry else reference)  # the cache may delete it


def _load_text(
    name: str | os.PathLike[str],
    options: dict[str, Any],
    encoding: str | None,
    field: str | None,
    cache: bool,
    report: Report,
) -> Model:
    from foretype.text.sources import ReadOptions, SourceReader

    notes: list[Progress] = []

    def noting(progress: Progress) -> None:
        if progress.doubts_encoding or progress.unread:
            notes.append(progress)
        report(progress)

    def build() -> LanguageModel:
        from foretype.pipeline.training import train

        return train(name, **options, encoding=encoding, field=field, report=noting).lm

    reader = SourceReader(name, ReadOptions(encoding, field))
    [corpus] = reader.corpora
    if corpus.stamp is None:
        return Model(build())
    label, stamp = label_and_stamp(corpus.key, corpus.stamp, corpus.personal, options)
    model = cached(label, stamp, build, cache, report, notes, corpus.key)
    model.vocabulary.polite = reader.is_everyday  # it shares its file with `chitchat`
    model.vocabulary.private = reader.is_private()  # a folder's permissions are not in its stamp
    return Model(model)


def blend(
    weighted: Iterable[Model | tuple[Model, float]],
    *,
    tune: Source | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Model:
    """A mixture over the union of their vocabularies.

    A model given without a weight has 1, and the weights are scaled to sum to 1. With held-out
    text to `tune` on, they are those that give it the lowest perplexity.
    """
    from foretype.mixture import blending

    require(isinstance(weighted, Iterable), "Give a list of models to blend.")
    pairs = [each if isinstance(each, tuple | list) else (each, 1.0) for each in weighted]
    require(
        all(len(pair) == 2 and isinstance(pair[0], Model) for pair in pairs),
        "Give models, or pairs of a model and its weight. For names, use load_blend.",
    )
    blended = blending.blend((model.lm, weight) for model, weight in pairs)
    if tune is None:
        return Model(blended)
    from foretype.query.scoring import encode_stream
    from foretype.text.sources import ReadOptions, SourceReader

    reading = ReadOptions(encoding, field, report=report)
    stream = SourceReader(tune, reading).stream(blended.vocabulary.tokenizer)
    return Model(blended.fitted(encode_stream(blended.vocabulary, stream)))
