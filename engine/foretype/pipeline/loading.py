"""Opens whatever names a model: a model file, an ARPA file, or text to train on and cache."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foretype.errors import ModelFileError, require
from foretype.formats import native
from foretype.formats.sniffing import format_by_name, format_of
from foretype.lm.base import LanguageModel
from foretype.mixture import MIXTURE
from foretype.model import Model
from foretype.ngram.smoothing import check_order
from foretype.pipeline.blending import blend
from foretype.pipeline.cache import cached, label_and_stamp, tidy
from foretype.pipeline.everyday import EVERYDAY
from foretype.results import Parameter, Progress, Report, silent
from foretype.support.files import any_private

if TYPE_CHECKING:
    from foretype.text.language_names import Languages
    from foretype.text.sources import Source


def load(
    name: str | os.PathLike[str] = EVERYDAY,
    *,
    language: "Languages | None" = None,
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
    codes = _codes(language)
    if name == EVERYDAY and codes not in ((), ("en",)):
        return _load_languages(codes, options, cache, report)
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
        require(
            {*codes} <= {*(model.tokenizer.language.codes or ["en"])},
            f"{name} was not trained with --language {','.join(codes)}. Train again to change it.",
        )
        model.lm.vocabulary.private = any_private([Path(name).expanduser()])
        return model.reestimate(order, smoothing, parameter)
    if codes:
        options["language"] = codes
    return _load_text(name, options, encoding, field, cache, report)


def _codes(language: "Languages | None") -> tuple[str, ...]:
    if language is None:
        return ()
    from foretype.text.language_names import language_codes

    return language_codes(language)


def load_blend(specs: Sequence[str], *, tune: "Source | None" = None, **options: Any) -> Model:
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
    return Model(native.open_model(path)) if found else None


def _load_text(
    name: str | os.PathLike[str],
    options: dict[str, Any],
    encoding: str | None,
    field: str | None,
    cache: bool,
    report: Report,
) -> Model:
    from foretype.text.sources import ReadOptions, SourceReader

    doubts: list[str] = []

    def noting(progress: Progress) -> None:
        if progress.doubts_encoding:
            doubts.append(progress.message)
        report(progress)

    def build() -> LanguageModel:
        from foretype.pipeline.training import train

        return train(name, **options, encoding=encoding, field=field, report=noting).lm

    reader = SourceReader(name, ReadOptions(encoding, field))
    [corpus] = reader.corpora
    if corpus.stamp is None:
        return Model(build())
    label, stamp = label_and_stamp(corpus.key, corpus.stamp, corpus.personal, options)
    model = cached(label, stamp, build, cache, report, doubts)
    model.vocabulary.polite = reader.is_everyday  # it shares its file with `chitchat`
    model.vocabulary.private = reader.is_private()  # a folder's permissions are not in its stamp
    return Model(model)


def _load_everyday(
    order: int | None,
    smoothing: str | None,
    parameter: Parameter | None,
    cache: bool,
    report: Report,
) -> Model:
    """With an order or a method, a plain n-gram of the chat in the default model's vocabulary."""
    from foretype.pipeline.everyday import edition

    def build() -> LanguageModel:
        from foretype.pipeline.everyday.building import build_everyday

        return build_everyday(report)

    def build_longer() -> LanguageModel:
        from foretype.pipeline.everyday.building import chat_ngram

        return chat_ngram(everyday.lm.vocabulary, longest, report)

    longest = 1 if order is None else order
    check_order(longest)
    stamp = edition.stamp()
    everyday = Model(cached(EVERYDAY, stamp, build, cache, report))
    if smoothing == MIXTURE or (order, smoothing, parameter) == (None, None, None):
        return everyday.reestimate(order, smoothing, parameter)
    if longest <= everyday.order:
        return everyday.plain.reestimate(order, smoothing, parameter)
    longer = Model(cached(f"{EVERYDAY}-{longest}", stamp, build_longer, cache, report))
    return longer.reestimate(order, smoothing, parameter)


def _load_languages(
    codes: Sequence[str], options: dict[str, Any], cache: bool, report: Report
) -> Model:
    from foretype.pipeline.languages.catalogue import list_codes, stamp

    def build() -> LanguageModel:
        from foretype.pipeline.languages.building import build_word_list, join_languages

        if len(listed) == 1:
            return build_word_list(listed[0], report)
        models = [load(language=code, cache=cache, report=report).lm for code in listed]
        return join_languages(listed, models)

    listed = list_codes(codes)
    changed = [key for key, value in options.items() if (key, value) != ("smoothing", MIXTURE)]
    require(
        not changed,
        f"The default model for {', '.join(codes)} is built on word lists, so it can't take "
        f"{' or '.join(sorted(changed))}. Give a text of your own with -m, or --language en.",
    )
    from foretype.pipeline.everyday import edition

    sources = stamp() + (edition.stamp() if "en" in listed else "")
    return Model(cached("-".join([EVERYDAY, *listed]), sources, build, cache, report))
