"""Opens the default model of some languages. Every start does, so it imports nothing heavy."""

import zlib
from collections.abc import Sequence
from functools import partial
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
from foretype.results import Progress, Report
from foretype.text.language import ENGLISH, Languages, language_regions

_RECIPE = 16  # raise it when a change to the building must reach the cached copies
_PACKAGES = ("wordfreq", "simplemma", "spellchecker")
_LISTED_AS = {"hr": "sh", "bs": "sh", "sr": "sh", "no": "nb", "tl": "fil"}
_UNSPACED = ("ja", "zh")
_AMERICAN = ("US", "PH", "PR", "LR", "AS", "GU", "MP", "UM", "VI")
_BETWEEN = "CA"  # it has `colour` and `realize`, which either model learns from the writer


def is_british(language: Languages | None, is_default: bool, report: Report) -> bool:
    """Whether a region asks for British spelling. One that changes nothing gets a note."""
    regions = language_regions(language)
    chosen = regions.pop(ENGLISH, None) if is_default and regions.get(ENGLISH) != _BETWEEN else None
    for code, region in regions.items():
        reason = "only the default English model has two spellings, the American and the British"
        report(Progress(f"The region in {code}-{region} changes nothing: {reason}."))
    return chosen not in (None, *_AMERICAN)


def load_default(
    codes: Sequence[str], british: bool, options: dict[str, Any], cache: bool, report: Report
) -> LanguageModel:
    """The mixture or, for English with an order or a method, a plain n-gram of the chat."""
    listed = _list_codes(codes or [ENGLISH])
    changed = [key for key, value in options.items() if (key, value) != ("smoothing", MIXTURE)]
    require(
        listed == (ENGLISH,) or not changed,
        f"The default model for {', '.join(codes)} is built on word lists, so it can't take "
        f"{' or '.join(sorted(changed))}. Give a text of your own with -m, or --language en.",
    )
    check_order(order := options.get("order", 1))
    named = [*(() if listed == (ENGLISH,) else listed), *(["british"] if british else [])]
    label, stamp = "-".join([EVERYDAY, *named]), _stamp(listed)
    model = cached(label, stamp, lambda: _build(listed, british, cache, report), cache, report)
    if not options or options.get("smoothing") == MIXTURE:
        return model.reestimate(options.get("order"), None, options.get("parameter"))
    if order > model.order:
        from foretype.pipeline.everyday.english import chat_ngram

        longer = partial(chat_ngram, model.vocabulary, order, report)
        model = cached(f"{label}-{order}", stamp, longer, cache, report)
    return model.plain.reestimate(**options)


def _build(codes: Sequence[str], british: bool, cache: bool, report: Report) -> LanguageModel:
    if codes == (ENGLISH,):
        from foretype.pipeline.everyday.english import build_english

        return build_english(british, report)
    report(Progress(f"Reading the word lists ({', '.join(codes)})", 0.0))
    from foretype.pipeline.everyday.languages import build_language, join_languages

    if len(codes) == 1:
        return build_language(codes[0])
    models = [
        load_default([each], british and each == ENGLISH, {}, cache, report) for each in codes
    ]
    return join_languages(codes, models)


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
