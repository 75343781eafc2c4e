"""How a corpus ends its sentences and pairs its marks, and whether a sample does the same."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foretype.sampling.prompt import Endings, Prompt
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.tokenizers.base import END, START
from foretype.text.tokenizers.prose import QUOTES, is_word
from foretype.text.vocabulary import END_ID, UNKNOWN_ID

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "“": "”", "「": "」", "``": "''"}
_CLOSER_OF |= {mark: mark for mark in [*QUOTES, "*", "**", "***"]}
_SINGLE = str.maketrans("«»", "‹›")
_STOPS, _PAUSES = frozenset(".!?"), frozenset(",;，、；،")
# Shares of the corpus's sentences, by their last token.
_FEW_STOPS, _MOSTLY_STOPS, _MANY_PAUSES = 0.5, 0.85, 0.03
_OFTEN_AFTER_A_CLAUSE = 0.1  # of a mark's uses
_MOSTLY = 0.6  # of a word's uses
_QUOTATIONS = {
    mark: re.compile(rf"(?<![A-Za-z0-9,.;!?]){mark}(?!\s)[^{mark}]+(?<!\s){mark}(?![A-Za-z0-9])")
    for mark in "\"'"
}
_APOSTROPHE, _POSSESSIVE = re.compile(r"(?<=\w)'(?=\w)"), "s' "
_TIGHT_ASTERISK = re.compile(r"\S\*|\*\S")


class Style:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt, self._model = prompt.blank, prompt.model
        self._tokenizer = prompt.model.vocabulary.tokenizer
        guillemets = self._tokenizer.language.guillemets  # which way they face is the corpus's own
        single = guillemets.translate(_SINGLE)
        self.closer_of = _CLOSER_OF | {pair[0]: pair[1] for pair in (guillemets, single)}
        self.marks = {*self.closer_of, *self.closer_of.values()} if self._tokenizer.prose else set()
        self.encloses_clauses = cache(self._encloses_clauses)

    def _beside(self, ids: list[int], backward: bool = False) -> tuple[Ints, Floats]:
        """The tokens that the corpus has after or before some ids, and their shares."""
        words, weights = next(self._model.counts.neighbours(ids, backward))
        return words, weights / weights.sum()

    def _encloses_clauses(self, mark: str) -> bool:
        """Whether the corpus often closes a mark after a stop or a comma, as it would speech."""
        if (closer := self._model.vocabulary.find(self.closer_of.get(mark, mark))) <= END_ID:
            return False
        words, shares = self._beside([closer], backward=True)
        after_a_clause = [form in _STOPS or form in _PAUSES for form in self._prompt.forms(words)]
        return bool(shares[after_a_clause].sum() >= _OFTEN_AFTER_A_CLAUSE)

    @cached_property
    def elided(self) -> tuple[set[str], ...]:
        """The words that mostly have an apostrophe after them, and those that have one before."""
        vocabulary, (words, shares) = self._model.vocabulary, self._beside([])
        mark, alone = vocabulary.id_of("'"), np.bincount(words, shares, vocabulary.size)
        sides = self._beside([mark], backward=True), self._beside([mark])
        usual = (words[shares * alone[mark] > _MOSTLY * alone[words]] for words, shares in sides)
        return tuple({*filter(is_word, map(vocabulary.token, each.tolist()))} for each in usual)

    @cached_property
    def _endings(self) -> tuple[float, float]:
        """The shares that end with a stop or another closing mark, and with a mere pause."""
        if not self._tokenizer.prose:
            return 0.0, 0.0
        words, shares = self._beside([END_ID], backward=True)
        forms = self._prompt.forms(words)
        marks = shares[[not is_word(form) for form in forms]].sum()
        pauses = shares[[form in _PAUSES for form in forms]].sum()
        return marks - pauses, pauses

    @property
    def in_lines(self) -> bool:
        """Whether it is line ends that end the sentences, as in verse, lyrics or a list."""
        stops, pauses = self._endings
        seldom_stops = stops <= _FEW_STOPS or (pauses > _MANY_PAUSES and not self.uses_stops)
        return seldom_stops or self._model.vocabulary.verse

    @property
    def uses_stops(self) -> bool:
        """Whether a sentence without one is a heading or a scrap, and would look cut off."""
        return self._endings[0] > _MOSTLY_STOPS

    def has_stop(self, ids: Ints) -> bool:
        last = self._tokenizer.write(self._prompt.forms(ids)).rpartition(" ")[2]
        return bool(last and self._tokenizer.edges(last)[1])

    def separator_after(self, ids: Ints) -> str:
        """A sentence without a stop needs a line of its own, or it would run into the next."""
        return " " if not self.in_lines and self.has_stop(ids) else "\n"

    def misplaces_a_quote(self, text: str) -> bool:
        """One token opens and closes, so `said she` may follow an opener. The spacing tells."""
        for mark in self._tight_quotes:
            if mark in text:
                rest = _QUOTATIONS[mark].sub("", _APOSTROPHE.sub("", text))
                if mark in rest.replace(_POSSESSIVE, ""):
                    return True
        return False

    @cached_property
    def _tight_quotes(self) -> list[str]:
        """The marks that the corpus sets close around speech."""
        ids = {mark: self._model.vocabulary.id_of(mark) for mark in _QUOTATIONS}
        return [
            mark
            for mark, word in ids.items()
            if self._tokenizer.prose
            and self.encloses_clauses(mark)
            and " " not in self._prompt.texts(Endings.of([[word, UNKNOWN_ID, word]]))[0]
        ]


# A mark in a sentence: its name, whether it may stand alone, and whether it follows another.
_Mark = tuple[str, bool, bool]


class _Unpaired(NamedTuple):
    name: str
    numbers: list[int]  # among a sentence's marks: several for `**`, and none for a prompt's


class Pairs:
    """Keeps quotes, brackets and emphasis in pairs, which two words of context can't do.

    A mark may stand alone where it is part of a word or a number, as in `singin'` and `5"`, or
    where the corpus has the very same sentence.
    """

    def __init__(self, prompt: Prompt, style: Style) -> None:
        self._prompt, self._style, self._vocabulary = prompt, style, prompt.model.vocabulary
        self._closer_of, find = style.closer_of, self._vocabulary.find
        self._ids = {mark: word for mark in style.marks if (word := find(mark)) > END_ID}
        self._is_mark = np.zeros(self._vocabulary.size, bool)
        self._is_mark[list(self._ids.values())] = True
        self._open = self._left_open()

    def complete(self, drawn: Endings) -> Flags:
        """Marks the sentences that need no mending."""
        complete = np.ones(len(drawn), bool)
        complete[list(self._unpaired(drawn, seen=True))] = False
        return complete

    def mended(self, drawn: Endings, most: int | None) -> Endings:
        """The sentences without their unpaired marks, and with the prompt's closed.

        One of over `most` tokens was cut off. It stays, as losing a mark could make it seem to fit.
        """
        if not (unpaired := self._unpaired(drawn, seen=False)):
            return drawn
        rows = drawn.rows()
        for number, marks in unpaired.items():
            if most is None or len(rows[number]) <= most:
                places = self._is_mark.take(rows[number]).nonzero()[0]
                kept = np.delete(rows[number], places[[n for mark in marks for n in mark.numbers]])
                closers = [
                    self._ids[self._closer_of[m.name]] for m in reversed(marks) if not m.numbers
                ]
                rows[number] = np.append(kept, np.array(closers, np.intp))
        return Endings.of([row.tolist() for row in rows])

    def _left_open(self) -> tuple[str, ...]:
        """The prompt's marks that wait for a closing one, if the model has that."""
        prompt, waiting = self._prompt, list[str]()
        names = [START, *prompt.tokens, END]
        for at, token in enumerate(prompt.cursor.tokens):
            before, name, after = names[at : at + 3]
            if waiting and name == self._closer_of[waiting[-1]]:
                waiting.pop()
            elif (closer := self._closer_of.get(name)) in self._ids:
                # A quotation opens after a gap, and before none.
                joined = prompt.text[: token.start][-1:].isalnum()
                opens = not joined and not prompt.text[token.end :][:1].isspace()
                if name != closer or (opens and not self._may_stand_alone(before, name, after)):
                    waiting.append(name)
        return tuple(waiting)

    def _unpaired(self, drawn: Endings, seen: bool) -> dict[int, list[_Unpaired]]:
        """The marks at fault, for each sentence that has any, by its number.

        If `seen`, each of the sentences' n-grams is one of the corpus's.
        """
        if not self._ids:
            return {}
        judged = cache(self._without_partners)  # most sentences have the same few marks
        found = {
            number: unpaired for number, marks in self._marks(drawn) if (unpaired := judged(marks))
        }
        # A speech or an aside may run on over several sentences, and half of one is no sample.
        runs_on = self._style.encloses_clauses
        doubtful = [number for number, marks in found.items() if not runs_on(marks[0].name)]
        if doubtful:
            some = drawn.only(np.isin(np.arange(len(drawn)), doubtful))
            own, texts = self._prompt.recited(some, partly=False), self._prompt.texts(some)
            for number, is_own, text in zip(doubtful, own, texts, strict=True):
                if is_own or (seen and self._is_no_emphasis(found[number], text)):
                    del found[number]
        return found

    def _is_no_emphasis(self, marks: list[_Unpaired], text: str) -> bool:
        """Whether they are asterisks with spaces around them, as a bullet or a product has.

        A bigram sets one so by accident, when it goes in at an opening one and out at a closing.
        """
        trusted = self._prompt.model.order > 2 or text.rfind("*") == 0
        return (
            trusted and {mark.name for mark in marks} == {"*"} and not _TIGHT_ASTERISK.search(text)
        )

    def _marks(self, drawn: Endings) -> Iterator[tuple[int, tuple[_Mark, ...]]]:
        """The number and the marks of each sentence that has any, or has the prompt's to close."""
        words, ends, history = drawn.words, drawn.lengths.cumsum(), self._prompt.history
        places = self._is_mark.take(words).nonzero()[0]
        owners = ends.searchsorted(places, "right")
        depths, last = places - (ends - drawn.lengths).take(owners), places + 1 == ends.take(owners)
        before = np.where(depths > 0, words.take(places - 1), history[-1])
        after = np.where(last, END_ID, words.take(places + 1, mode="clip"))
        token = self._vocabulary.tokens.__getitem__
        lasts, names, nexts = (
            [*map(token, ids.tolist())] for ids in (before, words[places], after)
        )
        alone = np.fromiter(map(self._may_stand_alone, lasts, names, nexts), bool, len(places))
        # `1)` begins an item of a list.
        alone |= (words[places] == self._ids.get(")")) & (depths + len(history) == 2)
        adjacent = (depths > 0) & self._is_mark.take(before)
        marks = tuple(zip(names, alone.tolist(), adjacent.tolist(), strict=True))
        numbers = np.arange(len(drawn)) if self._open else np.unique(owners)
        edges = pairwise([*owners.searchsorted(numbers).tolist(), len(marks)])
        return zip(numbers.tolist(), (marks[start:end] for start, end in edges), strict=True)

    def _may_stand_alone(self, last: str, name: str, following: str) -> bool:
        """Whether a quote between two tokens may be an apostrophe, or stand for feet or inches."""
        if name != "'":
            return name == '"' and last[-1].isdigit() and is_word(following)
        if last[-1] == "s" or last[-1].isdigit() or following[0].isdigit():
            return True
        ending_so, beginning_so = self._style.elided
        # Where speech is quoted so, `Oh` also comes after the mark more often than not.
        may_begin = is_word(last) or not self._style.encloses_clauses(name)
        return last in ending_so or (following in beginning_so and may_begin)

    def _without_partners(self, marks: tuple[_Mark, ...]) -> list[_Unpaired]:
        """The prompt's open marks and a sentence's that lack a partner. No pair is empty."""
        firm: list[_Unpaired] = []
        for number, (name, alone, adjacent) in enumerate(marks):
            if name == "*" and adjacent and marks[number - 1][0] == name:
                firm[-1] = _Unpaired(firm[-1].name + name, [*firm[-1].numbers, number])
            elif not alone:
                firm.append(_Unpaired(name, [number]))
        unpaired, waiting = list[_Unpaired](), [_Unpaired(name, []) for name in self._open]
        for mark in firm:
            if waiting and mark.name == self._closer_of[waiting[-1].name]:
                opener, first = waiting.pop(), mark.numbers[0]
                if opener.numbers[-1:] == [first - 1] and marks[first][2]:
                    unpaired += [opener, mark]
            else:
                (waiting if mark.name in self._closer_of else unpaired).append(mark)
        unpaired += waiting
        # A mark that may stand alone may also be the partner of one that may not.
        for name in (name for name, alone, _ in marks if alone):
            if partners := [mark for mark in unpaired if self._closer_of.get(mark.name) == name]:
                unpaired.remove(partners[0])
        return unpaired
