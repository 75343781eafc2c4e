"""What differs between languages, as one record that a model file stores, and their names."""

import locale
import re
import unicodedata
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any

from foretype.errors import require

Languages = str | Sequence[str]
"""One code, several with commas between them, or a list of codes."""

ENGLISH = "en"
_WITH_DOTLESS_I = {"tr", "az"}
_BEFORE_A_NUMBER = "#NUMERIC_ONLY#"
_REGION = re.compile(r"[-_]([a-z]{2}|\d{3})(?![^-_.@])", re.IGNORECASE)
_ACCENTS = re.compile("[\u0300-\u036f]")


def straight(text: str) -> str:
    """The text with straight apostrophes in place of curly ones."""
    return text.replace("’", "'")


def fold(text: str) -> str:
    """The spelling without case or accents, in any language. Stored hashes rest on it."""
    if text.isascii():
        return text.lower()
    return straight(_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def causes_elision(word: str) -> bool:
    """Whether it begins with a vowel or an h, as Unicode's rule for words after `l'` has it."""
    return fold(word[:1]).startswith(tuple("aeiouyhœæ"))


def script_of(letter: str) -> str:
    """`LATIN`, `CYRILLIC`, `HANGUL` and so on."""
    return unicodedata.name(letter, "").partition(" ")[0]


@dataclass(frozen=True)
class Language:
    """With its defaults, it is the language of a model file of format 1."""

    codes: Sequence[str] = ()  # those that were named
    lowering: Mapping[str, str] = field(default_factory=dict)  # where `str.lower` is wrong
    raising: Mapping[str, str] = field(default_factory=dict)  # where `str.upper` is wrong
    raised_words: Sequence[str] = ()  # beside another language, the only ones `raising` is for
    stops: str = ".!?…。！？।؟"
    # These are written without their full stop. The first kind never ends a sentence, and the
    # second does only before a capital.
    titles: Sequence[str] = ()
    abbreviations: Sequence[str] = ()
    elisions: Sequence[str] | None = None  # such as l' and qu'; None if they are not known
    folding: Mapping[str, str] = field(default_factory=dict)  # letters that `fold` leaves: ł → l
    guillemets: str = "«»"  # the one that opens a quotation, and the one that closes it
    # Text must be cut as it was when a file's tokens were counted.
    format_1: bool = True
    unicode_words: bool = False  # a word may hold a mark such as `·`, and no format character

    def lower(self, text: str) -> str:
        for capital, small in self.lowering.items():
            text = text.replace(capital, small)
        return text.lower()

    def upper(self, text: str) -> str:
        return self._raised(text).upper()

    def with_capital(self, word: str) -> str:
        if "nl" in self.codes and word.startswith("ij"):  # Dutch has it as one letter
            return "IJ" + word[2:]
        return self._raised(word)[0].title() + word[1:]

    def _raised(self, text: str) -> str:
        if self.raising and (not self.raised_words or text in self.raised_words):
            return text.translate({ord(small): big for small, big in self.raising.items()})
        return text

    def elides(self, head: str, word: str) -> bool:
        """Whether `l'` and `eau` are two words, where `Ankara'` and `ya` are one."""
        if self.elisions is None:  # a longer word with a capital is taken for a name
            return causes_elision(word) and (head.islower() or len(head) <= len("Qu'"))
        return causes_elision(word) and self.lower(head) in self.elisions

    def fold(self, text: str) -> str:
        """The spelling under which typed letters match a word."""
        if (folded := fold(text)).isascii() or not self.folding:
            return folded
        return self._foldable.sub(lambda found: self.folding[found[0]], folded)

    @cached_property
    def _foldable(self) -> re.Pattern[str]:
        """On a whole vocabulary, this is many times faster than `str.translate`."""
        return re.compile(f"[{''.join(self.folding)}]")

    def state(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> "Language":
        """The record in a model file, less the fields that only an earlier version used."""
        stored = {each.name: state[each.name] for each in fields(cls) if each.name in state}
        values: dict[str, Any] = {k: tuple(v) if type(v) is list else v for k, v in stored.items()}
        return cls(**values)


@cache
def any_language() -> Language:
    """The rules that suit any script, from Unicode's properties."""
    import regex

    # The first two planes hold every script but the rarer Chinese characters.
    everything = array("I", range(0x20000)).tobytes().decode("utf-32", "surrogatepass")
    stops = regex.findall(r"[\p{Sentence_Terminal}…]", everything)
    # Vowel points are optional in Arabic and Hebrew, as accents are on many keyboards.
    points = regex.findall(r"(?V1)[\p{Mn}&&[\p{InArabic}\p{InHebrew}]]", everything[:0x700])
    letters = regex.findall(r"(?V1)[\p{Ll}&&[\p{Latin}\p{Cyrillic}]]", everything[0x80:0x530])
    plain = {letter: _plain_letters(letter) for letter in letters if fold(letter) == letter}
    folding = {letter: base for letter, base in plain.items() if base} | dict.fromkeys(points, "")
    # `str.lower` turns İ into an i with a second dot on top.
    return Language(
        lowering={"İ": "i"},
        stops="".join(stops),
        folding=folding,
        format_1=False,
        unicode_words=True,
    )


def _plain_letters(letter: str) -> str:
    """By its name: `ł` is LATIN SMALL LETTER L WITH STROKE, and `œ` is … LIGATURE OE."""
    name = unicodedata.name(letter, "")
    base = name.partition(" WITH ")[0].replace("DOTLESS ", "")
    if name in ("LATIN SMALL LETTER AE", "LATIN SMALL LIGATURE OE"):
        return name[-2:].lower()
    try:
        return fold(unicodedata.lookup(base)) if base != name else ""
    except KeyError:  # the letter has no plain form
        return ""


def language_codes(language: Languages | None) -> tuple[str, ...]:
    """The ISO 639 codes: `de-AT`, `de_DE.UTF-8` and `German` all become `de`."""
    return tuple(dict.fromkeys(map(_code, _names(language))))


def language_regions(language: Languages | None) -> dict[str, str]:
    """The region of each language that was named with one, such as `AT` for `de`."""
    found = ((name, _REGION.search(name.strip())) for name in _names(language))
    return {_code(name): region[1].upper() for name, region in found if region}


def _names(language: Languages | None) -> Sequence[str]:
    if language is None:
        return ()
    names = language.split(",") if isinstance(language, str) else language
    require(
        isinstance(names, list | tuple) and names and all(isinstance(n, str) for n in names),
        f"A language is a code such as 'de', or a list of codes, not {language!r}.",
    )
    return names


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
