"""Which languages have a default model. Every start in one asks, so it imports nothing heavy."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from foretype.errors import require
from foretype.text.language_names import ENGLISH

_RECIPE = 4  # raise it when a change to the building must reach the cached copies
_PACKAGES = ("wordfreq", "simplemma", "spellchecker", "glin_profanity")
_LISTED_AS = {"hr": "sh", "bs": "sh", "sr": "sh", "no": "nb", "tl": "fil"}
_UNSPACED = ("ja", "zh")


def list_codes(codes: Sequence[str]) -> tuple[str, ...]:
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


def stamp() -> str:
    """A cached model with another stamp is built again, as after an upgrade of its sources."""
    return f"{_RECIPE} {[(folder / '__init__.py').stat().st_mtime_ns for folder in _folders()]}"


def _folders() -> list[Path]:
    origins = [spec.origin for name in _PACKAGES if (spec := find_spec(name)) and spec.origin]
    require(
        len(origins) == len(_PACKAGES),
        "Other languages than English need the languages extra. "
        'In the folder of Foretype\'s source, run: pip install ".[languages]"',
    )
    return [Path(origin).parent for origin in origins]
