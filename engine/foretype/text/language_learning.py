"""Chooses the rules by which a source is read: its language's, and what its start adds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from foretype.text.language import (
    Language,
    Languages,
    language_codes,
    language_named,
    with_dotless_i,
)
from foretype.text.sources import SourceReader
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import Tokenizer

SAMPLE = 40_000  # characters

_WORD = r"[^\W\d_]+"
_ENGLISH = frozenset(
    "the and of you it that he she we they this have with my are not be at your what".split()  # noqa: SIM905
)
_ENGLISH_SHARE = 0.08  # these words make up a fifth of English, and next to none of other languages
_LONGEST_ABBREVIATION = 5
_MOSTLY = 0.75
_DOTLESS_SHARE = 0.1  # Turkish has about one ı for two i
_WIDEST_VERSE = 70  # characters
_LONGEST_STANZA = 40  # lines
_MOST_LINES = 0.8
_SHORT_WORD = re.compile(rf"(?<![\w.'’-]){_WORD}\Z")


def learn_language(language: Language, sample: str) -> Language:
    """English text teaches nothing, as the tokenizer's own rules were made for it."""
    language = replace(language, guillemets=_guillemets(sample))
    start = re.findall(_WORD, sample[: SAMPLE // 8].lower())
    if sum(map(_ENGLISH.__contains__, start)) >= _ENGLISH_SHARE * len(start):
        return language
    if 2 * sum(map(str.islower, start)) < len(start):
        return language  # a script without capitals does not show where a sentence goes on
    has_dotless = sample.count("ı") > _DOTLESS_SHARE * sample.count("i")
    if has_dotless and not language.codes:
        language = with_dotless_i(language)
    uses = Counter(re.findall(_WORD, sample))
    abbreviations = _abbreviations(sample, uses)
    titles = [word for word in abbreviations if len(word) == 1]  # z. B.
    if _has_ordinals(sample, uses):
        titles += map(str, range(1, 100))
    return replace(
        language,
        titles=tuple(sorted({*language.titles, *titles})),
        abbreviations=tuple(sorted({*language.abbreviations, *abbreviations})),
    )


def _abbreviations(sample: str, uses: Counter[str]) -> list[str]:
    """Short words that nearly always have a full stop, and that a sentence goes on after.

    Punkt's test is of this kind, but it needs many uses of a word, and NLTK is slow to import.
    """
    openings = re.findall(r"\n\W*(\w)", f"\n{sample}")
    if sum(map(str.islower, openings)) > (1 - _MOSTLY) * len(openings):
        return []  # where sentences begin in lower case, a small letter shows nothing
    dotted: Counter[str] = Counter()
    going_on = set()
    for stop in re.finditer(r"\.(?= (\w\.?)|,)", sample):
        if word := _SHORT_WORD.search(sample, stop.start() - _LONGEST_ABBREVIATION, stop.start()):
            dotted[word[0]] += 1
            if not stop[1] or not stop[1].isupper() or stop[1].endswith("."):
                going_on.add(word[0])
    return [word for word in going_on if dotted[word] >= _MOSTLY * uses[word]]


def _guillemets(sample: str) -> str:
    """Those that most often begin and end a word: `«so»`, `»so«` or, in Swedish, `»so»`."""
    marks = sample.replace("‹", "«").replace("›", "»")
    opening, closing = (
        Counter(re.findall(pattern, marks))
        for pattern in (r"[«»](?<![^\s(].)(?=\w)", r"[«»](?<=\S.)(?!\w)")
    )
    if opening["»"] <= opening["«"]:
        return "«»"
    return "»»" if closing["»"] > closing["«"] else "»«"


def _has_ordinals(sample: str, uses: Counter[str]) -> bool:
    """Whether `3.` means "third": what follows such numbers does not look like a new sentence."""
    following = re.findall(rf" (?<=[^\W\d] )\d\d?\. ({_WORD})", sample)
    if not following:
        return False
    openers = set(re.findall(rf"(?m)(?:^|\D[.!?] )({_WORD})", sample))
    inside = [w for w in following if w.islower() or not (uses[w.lower()] or w in openers)]
    return len(inside) > _MOSTLY * len(following)


def is_in_stanzas(text: str) -> bool:
    """Whether it has groups of short lines that, unlike wrapped prose, each stand by themselves."""
    stripped = "\n".join(line.strip() for line in text.split("\n"))
    groups = [group.strip().split("\n") for group in stripped.split("\n\n") if group.strip()]
    stanzas = [lines for lines in groups if 1 < len(lines) <= _LONGEST_STANZA]
    verses = sum(
        len(line) <= _WIDEST_VERSE and not (line[0].islower() and line[-1].isalnum())
        for lines in stanzas
        for line in lines
    )
    return len(stanzas) > 1 and verses > _MOST_LINES * sum(map(len, groups))


class LanguageReader(SourceReader):
    """It looks at the start of its text first, though the source may be read only once."""

    _begun: Iterator[str] | None = None
    is_verse = False  # known once the tokenizer is chosen

    def tokenizer(self, chosen: str | None, language: Languages | None) -> Tokenizer:
        """With the record of the language that is named, if any, and what the text adds to it."""
        tokenizer, codes = tokenizer_named(self.tokenizer_name(chosen)), language_codes(language)
        record = language_named(codes)
        sample = self._start() if tokenizer.prose and not self.has_token_lists else ""
        self.is_verse = is_in_stanzas(sample)
        return tokenizer.for_language(learn_language(record, sample))

    def _start(self) -> str:
        texts, read, size = self.texts(), [], 0
        while size < SAMPLE and (text := next(texts, None)) is not None:
            read.append(text)
            size += len(text) + 1
        self._begun = chain(read, texts)
        return "\n".join(text[:SAMPLE] for text in read)[:SAMPLE]

    def texts(self) -> Iterator[str]:
        begun, self._begun = self._begun, None
        return begun or super().texts()
