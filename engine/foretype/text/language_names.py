"""The record for languages that the user names."""

import locale
import re
from collections.abc import Sequence
from dataclasses import replace

from foretype.errors import require
from foretype.text.language import Language, any_language

Languages = str | Sequence[str]
"""One code, several with commas between them, or a list of codes."""

ENGLISH = "en"
_WITH_DOTLESS_I = {"tr", "az"}
_BEFORE_A_NUMBER = "#NUMERIC_ONLY#"


def language_codes(language: Languages | None) -> tuple[str, ...]:
    """`de-AT`, `de_DE.UTF-8` and `German` all become `de`."""
    if language is None:
        return ()
    names = language.split(",") if isinstance(language, str) else language
    require(
        isinstance(names, list | tuple) and names and all(isinstance(n, str) for n in names),
        f"A language is a code such as 'de', or a list of codes, not {language!r}.",
    )
    return tuple(dict.fromkeys(map(_code, names)))


def _code(name: str) -> str:
    short = re.split("[-_.]", name.strip().lower())[0]
    known = {full.partition("_")[0] for full in locale.locale_alias.values() if "_" in full}
    code = short if short in {*known, "sh"} else locale.normalize(short).partition("_")[0]
    require(
        code in {*known, "sh"},
        f"Unknown language {name!r}. Give its ISO 639 code, such as de, or several: de,en.",
    )
    return code


def language_named(codes: Sequence[str]) -> Language:
    """Abbreviations come from the Moses lists, for the languages that have one."""
    language = replace(any_language(), codes=tuple(codes))
    if codes and _WITH_DOTLESS_I.issuperset(codes):
        language = with_dotless_i(language)
    if "el" in codes:  # Unicode normalises the Greek question mark to a semicolon
        language = replace(language, stops=language.stops + ";")
    entries = _moses_entries([code for code in codes if code != ENGLISH])
    return replace(
        language,
        titles=tuple(entry for entry in entries if _BEFORE_A_NUMBER not in entry),
        abbreviations=tuple(entry.split()[0] for entry in entries if _BEFORE_A_NUMBER in entry),
    )


def with_dotless_i(language: Language) -> Language:
    """Unicode's SpecialCasing.txt has these for Turkish and Azerbaijani."""
    return replace(language, lowering={"I": "ı", "İ": "i"}, raising={"i": "İ"})


def _moses_entries(codes: Sequence[str]) -> list[str]:
    """English needs none: the tokenizer has its abbreviations, which other languages borrow."""
    if not codes:
        return []
    from sacremoses.corpus import NonbreakingPrefixes

    lists = NonbreakingPrefixes()
    return sorted(
        {entry for code in codes if code in lists.available_langs for entry in lists.words(code)}
    )
