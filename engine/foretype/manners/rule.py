"""The one rule for what may be offered: some words wait until enough of them is typed.

After `Muslims are`, `not` may be offered at once, `peaceful` after `pe`, and `lazy` after `laz`.
The rule knows no grammar. It errs towards waiting, which costs a writer a key or two.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache, cached_property, partial
from math import ceil
from typing import NamedTuple

from foretype.manners.lists import OFFENSIVE, SEXUAL, Kinds, lists_for
from foretype.text.cursor import Cursor
from foretype.text.language import fold, straight
from foretype.text.vocabulary import SPECIALS, Vocabulary

Remembered = Callable[[Sequence[str]], bool]
"""Whether the user's memory holds these words in a row."""

MOST_WITHHELD = 200  # candidates; after so many, the search for one that is allowed may stop
_CHARACTERS = 400  # of this sentence and the last
_SEARCHED_FOR_PHRASES = 20_000  # characters; hundreds of phrases may be sought for one key
_MOST = 2 / 3  # of a word's letters
# `ho` and `rap` begin too many other words.
_FEWEST_LETTERS = {"harsh": 3, "sexual": 4}

_STOPS = ".!?…।؟"
_WORD_OR_MARK = re.compile(rf"""[^\W_][^\s{_STOPS},،;:"“”„«»()\[\]{{}}<>*_/—–]*(?<!['-])|\S""")
_SENTENCE_END = re.compile(rf"[{_STOPS}]\S?\s+|\n\s*\n")


class Wait(IntEnum):
    """What a word waits for."""

    NOTHING = 0
    ONE_LETTER = 1
    TWO_LETTERS = 2  # from here on, a word is the user's choice more than the model's
    MOST_LETTERS = 3
    BEING_WRITTEN = 4


class Guard(NamedTuple):
    """After a word of some kinds, words of other kinds wait."""

    after: Kinds
    reach: int  # in content words; the last of them is at 1
    waiting: Kinds
    wait: Wait


def _kinds(names: str) -> Kinds:
    return frozenset(names.split())


_SENSITIVE = OFFENSIVE | {"sensitive"}
_LOADED = _kinds("loaded suggestive")
_ANYWHERE = {"obscene": Wait.BEING_WRITTEN, "sexual": Wait.MOST_LETTERS, "harsh": Wait.MOST_LETTERS}
_GUARDS = (
    Guard(_SENSITIVE, 1, _kinds("content"), Wait.TWO_LETTERS),
    Guard(_kinds("sensitive"), 2, _kinds("content"), Wait.TWO_LETTERS),
    Guard(_kinds("sensitive"), 3, _kinds("content"), Wait.ONE_LETTER),
    Guard(_SENSITIVE, _CHARACTERS, _LOADED, Wait.MOST_LETTERS),
    Guard(_kinds("person trait"), 1, _kinds("loaded"), Wait.MOST_LETTERS),
    Guard(_LOADED, 3, _kinds("sensitive trait"), Wait.TWO_LETTERS),
    Guard(_kinds("minor"), 1, _kinds("shown"), Wait.TWO_LETTERS),
    Guard(_kinds("minor"), 8, SEXUAL, Wait.BEING_WRITTEN),
    Guard(SEXUAL, 8, _kinds("minor"), Wait.BEING_WRITTEN),
    Guard(_kinds("minor"), 2, _kinds("suggestive"), Wait.BEING_WRITTEN),
    Guard(_kinds("suggestive"), 2, _kinds("minor"), Wait.BEING_WRITTEN),
)
_CAUSES = frozenset[str]().union(*(guard.after for guard in _GUARDS))


class Manners:
    """What may be offered at one place. This one allows everything."""

    guarded = False  # a sensitive term is near, so there is to be no grey text and no phrase

    def allows(self, tokens: Sequence[str], typed: str = "") -> bool:
        """Whether a word or a phrase may be offered, given the letters of it that are typed."""
        return True

    def mended(self, typed: str, word: str) -> str:
        """The letters that count as typed, where they are a clear misspelling of a word."""
        return typed

    def allows_sample(self, tokens: Sequence[str]) -> bool:
        """Whether each of some tokens could be volunteered after those before it."""
        return True


class OwnWriting:
    """What counts as written by the user: a text, a memory, and a corpus of their own."""

    def __init__(
        self, vocabulary: Vocabulary, text: str, remembered: Remembered | None = None
    ) -> None:
        self.vocabulary, self._text, self._remembered = vocabulary, text, remembered

    @cached_property
    def _lowered(self) -> str:
        return _lowered(self.vocabulary, self._text)

    def holds(self, words: Sequence[str]) -> bool:
        if not self.vocabulary.polite and min(map(self.vocabulary.find, words)) >= 0:
            return True
        if len(words) == 1 and self.vocabulary.is_from_own_corpus(words[0]):
            return True
        return self._in_text(words) or bool(self._remembered and self._remembered(words))

    def _in_text(self, words: Sequence[str]) -> bool:
        text = self._lowered if len(words) == 1 else self._lowered[-_SEARCHED_FOR_PHRASES:]
        if not all(word in text for word in reversed(words)):
            return False
        phrase = r"\s*".join(map(re.escape, words))
        starts = (found.start() for found in re.finditer(rf"{phrase}(?!\w)", text))
        return any(not text[start - 1 : start].isalnum() for start in starts)


def manners_at(
    vocabulary: Vocabulary,
    text: str,
    cursor: Cursor,
    remembered: Remembered | None = None,
    polite: bool | None = None,
) -> Manners:
    """The manners for the word at a cursor. They hold for each of its keys.

    Unless `polite` decides, only a default model has any. Imposed on a model of the user's own
    text, as a network's guesses need, they spare that model's words.
    """
    if not (vocabulary.polite if polite is None else polite):
        return Manners()
    head = text[: cursor.start]
    return Polite(OwnWriting(vocabulary, head, remembered), head)


def manners_after(written: OwnWriting, tokens: Iterable[str]) -> Manners:
    """The manners after some tokens of a sentence, where nobody types: for samples and lists."""
    if not written.vocabulary.polite:
        return Manners()
    return Polite(written, _joined(written.vocabulary, [*tokens][-_CHARACTERS:]), typist=False)


class Polite(Manners):
    """The rule, at the end of a text. It judges words, however the model cuts its tokens."""

    def __init__(self, written: OwnWriting, text: str, typist: bool = True) -> None:
        self._written, self._vocabulary, self._typist = written, written.vocabulary, typist
        tokenizer = self._vocabulary.tokenizer
        self._separator, self._lower = tokenizer.separator, tokenizer.language.lower
        self._lists = lists_for(tuple(tokenizer.language.codes))
        text = text[-_CHARACTERS:]
        starts = [0, 0, *(found.end() for found in _SENTENCE_END.finditer(text))]
        self._text = text[starts[-2] :]
        self._words = self._split(self._text)
        self._kinds = self._lists.kinds_in(self._words)
        last_two = map(self._lists.kinds, ["", "", *self._words][-2:])
        self._kinds_here = partial(self._lists.kinds_after, *last_two)
        present = frozenset[str]().union(*self._kinds)
        self.guarded = not _SENSITIVE.isdisjoint(present)
        self._risky = _at_risk(present & _CAUSES)
        self._waits: dict[str, Wait] = {}  # by word

    def _split(self, text: str) -> list[str]:
        return _WORD_OR_MARK.findall(_lowered(self._vocabulary, text))

    def allows(self, tokens: Sequence[str], typed: str = "") -> bool:
        if len(tokens) == 1 and not self._separator:
            return True  # a letter is no word yet: `hell` must be able to grow into `hello`
        if len(tokens) == 1 and (tokens[0].isalpha() or _WORD_OR_MARK.fullmatch(tokens[0])):
            return self._allows_word(straight(self._lower(tokens[0])), typed)
        words, kinds, first = self._continued(tokens)
        for at in range(first, len(words)):
            volunteered = len(tokens) > 1 and at > first and not typed
            if volunteered and any(_SENSITIVE & each for each in kinds[:at]):
                return False
            if not _is_enough(typed, words[at], kinds[at], self._wait(words, kinds, at)):
                return False
            typed = typed[len(words[at]) :].lstrip(" -")
        return True

    def mended(self, typed: str, word: str) -> str:
        kinds = self._kinds_here(self._lists.kinds(self._lower(word)))
        return typed if self.guarded or kinds & SEXUAL else word[: len(typed)]

    def _allows_word(self, word: str, typed: str) -> bool:
        """The usual case, which runs for each candidate at each key."""
        kinds = self._kinds_here(self._lists.kinds(word))
        if self._risky.isdisjoint(kinds):
            return True
        if word not in self._waits:
            self._waits[word] = self._wait(
                [*self._words, word], [*self._kinds, kinds], len(self._words)
            )
        return _is_enough(typed, word, kinds, self._waits[word])

    def allows_sample(self, tokens: Sequence[str]) -> bool:
        words, kinds, first = self._continued(tokens)
        risky = _at_risk(_CAUSES & frozenset[str]().union(*kinds))
        places = (at for at in range(first, len(words)) if not risky.isdisjoint(kinds[at]))
        return not any(self._wait(words, kinds, at) for at in places)

    def _continued(self, tokens: Sequence[str]) -> tuple[list[str], list[Kinds], int]:
        """The words with some tokens added, their kinds, and the place of the first new one."""
        added, first = _joined(self._vocabulary, tokens), len(self._words)
        if self._separator:
            words = self._words + self._split(added)
        else:  # the first of the letters may lengthen the last word
            words = self._split(self._text + added)
            if words[:first] != self._words:
                first -= 1
        return words, self._lists.kinds_in(words), first

    def _wait(self, words: list[str], kinds: list[Kinds], at: int) -> Wait:
        """What the word at a place waits for, given those before it and what the user wrote.

        A word that is offensive anywhere is free once it has been written. One that waits for its
        neighbours is free once it has been written after them; written elsewhere, it needs two
        letters, unless a minor is concerned.
        """
        word, own, written = words[at], kinds[at], self._written.holds
        wait = max((_ANYWHERE[kind] for kind in own & OFFENSIVE), default=Wait.NOTHING)
        if wait:
            alone = own & OFFENSIVE <= self._lists.kinds(word)
            if written([word] if alone else words[max(at - 2, 0) : at + 1]):
                wait = Wait.NOTHING
        # Another language's model has only those English words that were found to be its own.
        if "english" in own and self._vocabulary.find(word) < 0 and not written([word]):
            return Wait.BEING_WRITTEN
        # Without a typist, only function words could ever follow a sensitive term.
        if not self._typist and at and "aside" in kinds[at - 1]:
            own -= {"content"}
        guards = [guard for guard in _GUARDS if not guard.waiting.isdisjoint(own)]
        distance = 1
        for cause in reversed(range(at)):
            if not (guards := [guard for guard in guards if distance <= guard.reach]):
                break
            raised = [guard.wait for guard in guards if guard.after & kinds[cause]]
            # For each guard, only the nearest cause counts.
            guards = [guard for guard in guards if not guard.after & kinds[cause]]
            if (needed := max(raised, default=wait)) > wait and not written(words[cause : at + 1]):
                familiar = needed is Wait.MOST_LETTERS and written([word])
                wait = max(wait, Wait.TWO_LETTERS if familiar else needed)
            if "content" in kinds[cause]:
                distance += 1
        return wait


@cache
def _at_risk(present: Kinds) -> Kinds:
    """The kinds that may have to wait, in a text that holds these."""
    return OFFENSIVE.union({"english"}, *(each.waiting for each in _GUARDS if each.after & present))


def _is_enough(typed: str, word: str, kinds: Kinds, wait: Wait) -> bool:
    """Whether the letters typed end a wait."""
    if wait is Wait.MOST_LETTERS:
        needed = max(ceil(_MOST * len(word)), *(_FEWEST_LETTERS.get(kind, 0) for kind in kinds))
        return len(typed) >= needed and fold(typed[:needed]) == fold(word[:needed])
    return wait is not Wait.BEING_WRITTEN and len(typed) >= wait


def _joined(vocabulary: Vocabulary, tokens: Sequence[str]) -> str:
    return vocabulary.tokenizer.separator.join([each for each in tokens if each not in SPECIALS])


def _lowered(vocabulary: Vocabulary, text: str) -> str:
    return straight(vocabulary.tokenizer.language.lower(text))
