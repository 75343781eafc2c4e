"""Opens the default model of some languages. Every start does, so it imports nothing heavy."""

import zlib
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.mixture import MIXTURE
from foretype.mixture.gate import WEIGHTS
from foretype.ngram.smoothing import check_order
from foretype.pipeline.cache import cached
from foretype.pipeline.everyday import EVERYDAY, has_speech
from foretype.results import Parameter, Progress, Report
from foretype.text.language import ENGLISH, Languages, language_regions

_RECIPE = 14  # raise it when a change to the building must reach the cached copies
_PACKAGES = ("wordfreq", "simplemma", "spellchecker", "glin_profanity")
_LISTED_AS = {"hr": "sh", "bs": "sh", "sr": "sh", "no": "nb", "tl": "fil"}
_UNSPACED = ("ja", "zh")
_AMERICAN = ("US", "PH", "PR", "LR", "AS", "GU", "MP", "UM", "VI")
_BETWEEN = ("CA",)  # it has `colour` and `realize`, which either model learns from the writer


def is_british(language: Languages | None, is_default: bool, report: Report) -> bool:
    """Whether a region asks for British spelling. One that changes nothing gets a note."""
    british = False
    for code, region in language_regions(language).items():
        if not is_default:
            reason = "only the default model has regional spellings"
        elif code != ENGLISH:
            reason = f"the model for {code} has one spelling for all regions"
        elif region in _BETWEEN:
            reason = "the model begins with American spelling, and follows yours as you write"
        else:
            british = region not in _AMERICAN
            continue
        report(Progress(f"The region in {code}-{region} changes nothing: {reason}."))
    return british


def load_english(
    british: bool,
    cache: bool,
    report: Report,
    order: int | None = None,
    smoothing: str | None = None,
    parameter: Parameter | None = None,
) -> LanguageModel:
    """The mixture or, with an order or a method, a plain n-gram of the chat in its vocabulary."""

    def build() -> LanguageModel:
        from foretype.pipeline.everyday.english import build_english

        return build_english(british, report)

    def build_longer() -> LanguageModel:
        from foretype.pipeline.everyday.english import chat_ngram

        return chat_ngram(model.vocabulary, longest, report)

    longest = 1 if order is None else order
    check_order(longest)
    label, stamp = _label([], british), _stamp([ENGLISH])
    model = cached(label, stamp, build, cache, report)
    if smoothing == MIXTURE or (order, smoothing, parameter) == (None, None, None):
        return model.reestimate(order, smoothing, parameter)
    if longest <= model.order:
        return model.plain.reestimate(order, smoothing, parameter)
    longer = cached(f"{label}-{longest}", stamp, build_longer, cache, report)
    return longer.reestimate(order, smoothing, parameter)


def load_languages(
    codes: Sequence[str], british: bool, options: dict[str, Any], cache: bool, report: Report
) -> LanguageModel:
    """The model of another language than English, or of several."""

    def build() -> LanguageModel:
        report(Progress(f"Reading the word lists ({', '.join(listed)})", 0.0))
        from foretype.pipeline.everyday.languages import build_language, join_languages

        if len(listed) == 1:
            return build_language(listed[0])
        return join_languages(listed, [*map(load_one, listed)])

    def load_one(code: str) -> LanguageModel:
        if code == ENGLISH:
            return load_english(british, cache, report)
        return load_languages([code], False, {}, cache, report)

    listed = _list_codes(codes)
    changed = [key for key, value in options.items() if (key, value) != ("smoothing", MIXTURE)]
    require(
        not changed,
        f"The default model for {', '.join(codes)} is built on word lists, so it can't take "
        f"{' or '.join(sorted(changed))}. Give a text of your own with -m, or --language en.",
    )
    return cached(_label(listed, british), _stamp(listed), build, cache, report)


def _label(codes: Sequence[str], british: bool) -> str:
    return "-".join([EVERYDAY, *codes, *(["british"] if british else [])])


def _stamp(codes: Sequence[str]) -> str:
    """What a cached model was built from. It changes with the weights and with the sources."""
    sources: list[object] = [_RECIPE, zlib.crc32(WEIGHTS.read_bytes())]
    if ENGLISH in codes:
        sources.append(has_speech())
    if {*codes} != {ENGLISH}:
        sources += [(folder / "__init__.py").stat().st_mtime_ns for folder in _folders()]
    return " ".join(map(str, sources))


def _list_codes(codes: Sequence[str]) -> tuple[str, ...]:
    """The codes under which wordfreq lists these languages, in a fixed order."""
    listed = tuple(sorted({_LISTED_AS.get(code, code) for code in codes}))
    for code in set(listed) - {ENGLISH}:
        own_text = f"Give a text of your own: -m FILE --language {code}"
        require(
            code not in _UNSPACED,
            f"There is no default model for {code}, which has no spaces between words. "
            f"{own_text} --tokenizer characters.",
        )
        require(
            code in (available := available_codes()),
            f"There is no word list for {code}. {own_text}. There are: {', '.join(available)}.",
        )
    return listed


def available_codes() -> list[str]:
    lists = (_folders()[0] / "data").glob("small_*.msgpack.gz")
    return sorted({path.name[len("small_") :].partition(".")[0] for path in lists} - {*_UNSPACED})


def _folders() -> list[Path]:
    origins = [spec.origin for name in _PACKAGES if (spec := find_spec(name)) and spec.origin]
    require(
        len(origins) == len(_PACKAGES),
        "Other languages than English need the languages extra. "
        'In the folder of Foretype\'s source, run: pip install ".[languages]"',
    )
    return [Path(origin).parent for origin in origins]
