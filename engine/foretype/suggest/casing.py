"""The one owner of a suggestion's capitals and apostrophes.

The first of these rules that applies to a word decides:

1. A capital that was typed stays, and Caps Lock raises every letter.
2. A sentence begins with a capital, unless this writer drops capitals.
3. Such a writer, who left out the last two that were due, gets names without them too.
4. A name goes on with a capital: `United` leads to `Nations`.
5. The user's spelling after the same word, in this text or else in the memory.
6. The user's spelling anywhere, unless the word is too ordinary for that to tell.
7. The model's spelling after the words before, in their language.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise

from foretype.mixture.languages import leading_vocabulary
from foretype.query.context import Spellings
from foretype.suggest.prediction import Prediction
from foretype.text.case import capitalise, follow, last_apostrophe, with_apostrophe
from foretype.text.cursor import Cursor
from foretype.text.language import Language
from foretype.text.spelling import WIDEST
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import Vocabulary

_COMMON = 3e-5  # a word this likely takes the user's capitals only where they wrote them
# A word continues a name if the context makes it this likely, and this many times likelier.
_LIKELY, _LIFT = 0.02, 100
_LONGEST_UNKNOWN_ACRONYM = 3
_SHOUT = 3  # words in capitals; fewer may be acronyms, unless they begin the line
_LONGEST_SHOUT, _LOOK_BACK = 80, 500  # characters
_LETTERS = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_SENTENCE_BREAK = re.compile(r"[.!?…][\"'”’)]*\s+|\n")
_STOPPED = re.compile(r"[.!?][\"'”’)]*\s+$")


class Casing:
    """Writes the word that follows `head`. `guessed` has a network's spellings, by id."""

    def __init__(
        self,
        prediction: Prediction,
        head: str,
        cursor: Cursor,
        guessed: Mapping[int, str] | None = None,
    ) -> None:
        self._prediction, self._context, self._head = prediction, prediction.context, head
        self._vocabulary, self._tokenizer = self._context.vocabulary, self._context.tokenizer
        self._language, self._guessed = self._tokenizer.language, guessed or {}
        self._written = cursor.words()
        self._opening = cursor.opening
        self._before = self._tokenizer.normalise_all(self._written[-WIDEST:])
        # A word list only guesses at capitals, as between German `Teil` and `teil`.
        self.knows_capitals = set(self._language.codes) <= {"en"}
        self._in_a_name = bool(self._written) and self._written[-1].istitle()
        self._forms: dict[tuple[int, bool], str] = {}
        self.opens_sentence = cursor.whole and not any(map(is_word, self._written))

    def form(self, word: int, typed: str) -> str:
        """The next word by rules 4 to 7: as it would stand inside a sentence."""
        key = word, typed[:1].islower()
        if (form := self._forms.get(key)) is None:
            form = self._spelling(self._before, word, key[1], self._guessed.get(word))
            if not typed and self._after_a_capital and self._is_expected(word):
                form = capitalise(form, self._language)
            self._forms[key] = form
        return form

    def forms(self, words: Sequence[int], typed: str) -> list[str]:
        """`form` for each word of a phrase, after those before it."""
        forms, before = [self.form(words[0], typed)], self._before
        for previous, word in pairwise(words):
            before = [*before, self._context.token(previous)]
            forms.append(self._spelling(before, word))
        return forms

    def write(self, text: str, typed: str) -> str:
        """A word or a phrase by rules 1 to 3: as this writer would type it here."""
        if not self._tokenizer.folds_case:
            return self._as_typed(text, typed)
        if "'" in text or "’" in text:
            text = with_apostrophe(text, self._apostrophe)
        if self.has_caps_lock(typed):
            text = self._language.upper(text)
        elif self.opens_sentence and self._capitalises_sentences(typed):
            first, space, rest = text.partition(" ")
            text = capitalise(first, self._language) + space + rest
        elif text[0].isupper() and self.knows_capitals and self._dropped == [True, True]:
            first, space, rest = text.partition(" ")
            # A word that is typed in full is offered only for its capital, so it keeps it.
            text = self._language.lower(first) + space + rest if first[len(typed) :] else text
        return text if text.startswith(typed) else self._as_typed(text, typed)

    def _as_typed(self, text: str, typed: str) -> str:
        if self._tokenizer.folds_case and typed:
            text = follow(typed, text, self._language)
        for mark in "’ʼ'":
            if mark in typed:
                return text.replace("’", "'").replace("'", mark)
        return text

    def completes(self, form: str, typed: str) -> bool:
        """Whether a form goes on from some letters: `für` from `fur`, not `Ukraine` from `UK`."""
        if form.startswith(typed):
            return True
        if self.is_acronym(typed):
            return form[: len(typed)].isupper()
        return keeps(typed, self._as_typed(form, typed), self._language)

    def is_acronym(self, typed: str) -> bool:
        """Whether it is a short or known word in capitals, in a sentence that is not a shout."""
        if len(typed) < 2 or not typed.isupper() or "".join(self._written[-1:]).isupper():
            return False
        if self._written and len(typed) <= _LONGEST_UNKNOWN_ACRONYM:
            return True
        return (word := self._vocabulary.id_of(typed)) >= 0 and self._vocabulary.form(word) == typed

    def has_caps_lock(self, typed: str) -> bool:
        return self._is_shouting and typed == typed.upper()

    @cached_property
    def _is_shouting(self) -> bool:
        if self._head[-3:].islower():
            return False
        words = _LETTERS.findall(self._head[-_LONGEST_SHOUT:].rpartition("\n")[2])[-_SHOUT:]
        return 1 < len(words) < len("".join(words)) and all(map(str.isupper, words))

    def _capitalises_sentences(self, typed: str) -> bool:
        if typed:  # a small letter is overruled only after a sentence with a capital and a stop
            stopped = _STOPPED.search(self._head, max(self._opening - 20, 0), self._opening)
            return bool(stopped) and self._dropped[:1] == [False]
        return self._dropped != [True, True]

    @cached_property
    def _dropped(self) -> list[bool]:
        """Whether each of the last two capitals that were due was left out, the latest first."""
        return [word.islower() for word in islice(self._due_capitals(), 2)]

    def _due_capitals(self) -> Iterator[str]:
        """The words that begin a sentence or usually have a capital, the latest first."""
        vocabulary = self._vocabulary
        for sentence in reversed(_SENTENCE_BREAK.split(self._head[-_LOOK_BACK:])):
            first, *rest = _LETTERS.findall(sentence) or [""]
            for written in reversed(rest if self.knows_capitals else []):
                if (word := vocabulary.id_of(written)) >= 0 and vocabulary.form(word)[0].isupper():
                    yield written
            if first:
                yield first

    @cached_property
    def _apostrophe(self) -> str | None:
        return last_apostrophe(self._head) or self._context.own_apostrophe()

    def _is_expected(self, word: int) -> bool:
        """Whether the words before call for this one, as the rest of a name is called for."""
        prob = self._prediction.prob(word)
        return prob >= _LIKELY and 0 < _LIFT * self._context.unigram(word) < prob

    @cached_property
    def _after_a_capital(self) -> bool:
        """Whether the last word is an ordinary one that was given a capital inside the sentence."""
        *earlier, last = self._written or [""]
        if not (last.istitle() and earlier and is_word(earlier[-1])):
            return False
        word = self._vocabulary.id_of(last)
        return self._tokenizer.folds_case and word >= 0 and self._vocabulary.form(word).islower()

    def _spelling(
        self, before: Sequence[str], word: int, lower_typed: bool = False, guess: str | None = None
    ) -> str:
        context, vocabulary = self._context, self._vocabulary
        token, known = context.token(word), word < vocabulary.size
        usual = vocabulary.form_after(before, word) if known else token
        if self._leading and (own := self._leading.find(token)) >= 0:
            usual = self._leading.form_after(before, own)  # `kind` in English, `Kind` in German
        # A network would follow `mon` with `monday`.
        if guess and (not guess.islower() or vocabulary.speller.varies(token)):
            usual = guess
        if not (context.personal and self._tokenizer.folds_case):
            return usual
        settled = known and self.knows_capitals
        if settled and lower_typed and usual == token and not self._in_a_name:
            return usual
        after = self._own_spelling(before[-1], word) if before else None
        # One dropped capital is a slip. Rule 3 sees a habit.
        if after and not (settled and after.islower() and not vocabulary.form(word).islower()):
            return after
        if settled and context.unigram(word) > _COMMON:
            return usual
        anywhere = self._own_spelling("", word)
        return usual if not anywhere or (settled and anywhere.islower()) else anywhere

    def _own_spelling(self, previous: str, word: int) -> str | None:
        """The user's, after a token or anywhere: in this text, or else in the memory."""
        in_text = self._own.get((previous, self._context.token(word)))
        return in_text or self._context.remembered_spelling(previous, word)

    @cached_property
    def _leading(self) -> Vocabulary | None:
        return leading_vocabulary(self._context.model, self._prediction.history)

    @cached_property
    def _own(self) -> Spellings:
        return self._context.spellings_in(self._head[: self._opening], self._written)


def keeps(typed: str, written: str, language: Language) -> bool:
    """Whether `written` begins with all that was typed. It may add accents and capitals."""
    if written.startswith(typed):
        return True
    rest = _decomposed(written)
    for wanted in _decomposed(typed):
        while (letter := rest[:1]) != wanted and wanted not in (
            letter.lower(),
            language.lower(letter),
        ):
            # An accent may be passed over, and `ł` or `ß` may be typed as `l` or `ss`.
            if (plain := language.fold(letter)) in (letter, letter.lower()):
                return False
            rest = (plain.upper() if letter.isupper() else plain) + rest[1:]
        rest = rest[1:]
    return True


def _decomposed(text: str) -> str:
    # A sigma changes its shape when the word goes on.
    return unicodedata.normalize("NFKD", text).replace("ς", "σ")
