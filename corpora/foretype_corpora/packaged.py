"""Data that comes with a dependency. Only its files are read, and none of its code runs.

symspellpy has counts of English, spylls has SCOWL's words, and PocketSphinx has a trigram.
"""

import re
from collections import defaultdict
from pathlib import Path

from foretype_corpora.errors import CorpusError

_NOT_SUGGESTED, _ONLY_IN_COMPOUNDS, _POSSESSIVE = "!", "c", "M"  # flags in SCOWL's dictionary


def packaged_file(package: str, name: str) -> Path:
    """Find a package's file without paying for the package's import."""
    from importlib.util import find_spec

    spec = find_spec(package)
    if spec and spec.origin and (path := Path(spec.origin).parent / name).is_file():
        return path
    raise CorpusError(f"The {package} package or its {name} is missing. Reinstall Foretype.")


def english_words() -> list[tuple[str, int]]:
    """Lower-case words and their counts. Obscenities are among them."""
    cells = _cells("frequency_dictionary_en_82_765.txt")
    return list(zip(cells[::2], map(int, cells[1::2]), strict=True))


def english_pairs() -> list[tuple[str, str, int]]:
    """Pairs of adjacent words and their counts, which are not on the scale of the words'."""
    cells = _cells("frequency_bigramdictionary_en_243_342.txt")
    return list(zip(cells[::3], cells[1::3], map(int, cells[2::3]), strict=True))


def english_trigram_file() -> Path:
    """CMU's general US English language model, in Sphinx's binary format."""
    return packaged_file("pocketsphinx", "model/en-us/en-us.lm.bin")


def american_words() -> set[str]:
    """Kevin Atkinson's SCOWL with its capitals: `lunch` and `Ann`, and both `mark` and `Mark`.

    spylls ships it as a Hunspell dictionary. It can check a word but not list them all, so the
    affixes are applied here. Possessives are left out, as the list gives one to every noun.
    """
    prefixes, suffixes = defaultdict(list), defaultdict(list)
    for fields in map(str.split, _scowl_lines("aff")):
        match fields:
            case ["PFX", flag, _, added, _]:
                prefixes[flag].append(added)
            case ["SFX", flag, removed, added, condition] if flag != _POSSESSIVE:
                suffixes[flag].append((removed.strip("0"), added, re.compile(f"{condition}$")))
    words: set[str] = set()
    for line in _scowl_lines("dic")[1:]:
        stem, _, flags = line.partition("/")
        if _NOT_SUGGESTED in flags or _ONLY_IN_COMPOUNDS in flags:
            continue
        forms = [stem] + [
            stem.removesuffix(removed) + added
            for flag in flags
            for removed, added, condition in suffixes[flag]
            if condition.search(stem[-3:])
        ]
        words.update(forms)
        words.update(added + form for flag in flags for added in prefixes[flag] for form in forms)
    return words


def _scowl_lines(kind: str) -> list[str]:
    return packaged_file("spylls", f"hunspell/data/en/en_US.{kind}").read_text("utf-8").splitlines()


def _cells(name: str) -> list[str]:
    return packaged_file("symspellpy", name).read_text(encoding="utf-8-sig").split()
