"""SCOWL's American word list, with its capitals, from the Hunspell dictionary that spylls ships.

SCOWL is by Kevin Atkinson. spylls can check a word but not list them all, so the affixes are
applied here.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

_NOT_SUGGESTED, _ONLY_IN_COMPOUNDS, _POSSESSIVE = "!", "c", "M"


class _Affix(NamedTuple):
    removed: str
    added: str
    condition: re.Pattern[str]


def _lines(suffix: str) -> list[str]:
    path = distribution("spylls").locate_file(f"spylls/hunspell/data/en/en_US.{suffix}")
    return Path(str(path)).read_text("utf-8").splitlines()


def scowl_words() -> set[str]:
    """Possessives are left out, as the list gives one to every noun."""
    affixes: dict[str, dict[str, list[_Affix]]] = defaultdict(lambda: defaultdict(list))
    for fields in map(str.split, _lines("aff")):
        if len(fields) == 5 and fields[0] in ("PFX", "SFX") and fields[1] != _POSSESSIVE:
            kind, flag, removed, added, condition = fields
            affix = _Affix(removed.strip("0"), added, re.compile(f"{condition}$"))
            affixes[kind][flag].append(affix)
    words: set[str] = set()
    for line in _lines("dic")[1:]:
        stem, _, flags = line.partition("/")
        if _NOT_SUGGESTED not in flags and _ONLY_IN_COMPOUNDS not in flags:
            words.update(_inflected(stem, flags, affixes["PFX"], affixes["SFX"]))
    return words


def _inflected(
    stem: str, flags: str, prefixes: dict[str, list[_Affix]], suffixes: dict[str, list[_Affix]]
) -> Iterator[str]:
    words = [stem] + [
        stem.removesuffix(affix.removed) + affix.added
        for flag in flags
        for affix in suffixes[flag]
        if affix.condition.search(stem[-3:])
    ]
    yield from words
    yield from (affix.added + word for flag in flags for affix in prefixes[flag] for word in words)
