"""Decides what of a text may be remembered, and turns that into counts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from unicodedata import normalize

import numpy as np

from foretype.memory.grams import FIXED, NO_GRAMS, Grams
from foretype.memory.phrase_tables import Tally
from foretype.memory.phrases import Sentence, phrases_in
from foretype.memory.written import Spelled
from foretype.text.case import is_heading
from foretype.text.tokenizers.base import UNKNOWN, Tokenizer, as_text
from foretype.text.tokenizers.hyphenation import SOFT_HYPHEN

SECRET = "<secret>"  # holds a secret's place, and is neither stored nor offered
_MARKERS = ["", "\0start", "\0end"]  # for `FIXED`, which a text may spell out; none holds a NUL
_LEFT_OUT = Sentence((), "", 0)
_LINE = re.compile(r".+")
_SPACES = re.compile(r"[ \t]{2,}|\t")
_LONG_NUMBER = re.compile(r"\d\S*\d\S*\d")
_SIGHTINGS = 3  # in separate runs, so that a slip made twice in a year does not become a word


class SecretFilter:
    """Reads texts in turn, since "Password:" may end one and the password begin the next."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._value_awaited = False

    def sentences(self, text: str) -> Iterator[Sentence]:
        """Each sentence as written, with `SECRET` for any token that looks like one."""
        from foretype.memory.announcements import announced_from, awaits_value
        from foretype.memory.secrets import secret_spans

        text = self._tokenizer.join_lines(normalize("NFC", text.encode(errors="replace").decode()))
        text = text.replace(SOFT_HYPHEN, "")
        spans = iter(secret_spans(text))
        nowhere = len(text), len(text)
        span, end = next(spans, nowhere), 0
        # A line at a time, since a whole book's tokens would keep the garbage collector busy.
        lines = (self._tokenizer.joined_sentences(m[0], m.start()) for m in _LINE.finditer(text))
        for sentence in chain.from_iterable(lines):
            line_ends = text.count("\n", end, sentence[0].start)
            start, end = sentence[0].start, sentence[-1].end
            place = announced_from(text[start:end])
            safe_until = start if self._value_awaited else end if place is None else start + place
            self._value_awaited = place is not None and awaits_value(text[start + place : end])
            spellings = [token.text for token in sentence]
            for at, token in enumerate(sentence if safe_until < end or span[0] < end else ()):
                while span[1] <= token.start:
                    span = next(spans, nowhere)
                if token.end > safe_until or span[0] < token.end:
                    spellings[at] = SECRET
            plain = "" if SECRET in spellings else _SPACES.sub(" ", text[start:end])
            yield Sentence(tuple(spellings), plain, line_ends)


def _is_long_number(token: str) -> bool:
    """A year or a price may be offered again, but on disk it could be a PIN."""
    return not token.isalpha() and sum(map(str.isdigit, token)) > 2


def mark_of(*sentences: Sentence) -> str:
    """What is hashed, to know a sentence or a whole text again."""
    return "\n".join(" ".join(each.tokens) for each in sentences)


class CountUpdate:
    """The counts and the capitals of some sentences."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._stream: list[str] = []
        self._in_heading: list[bool] = []
        self.sentences: Counter[str] = Counter()  # by `mark_of`
        self.phrases: Counter[str] = Counter()

    def add_text(self, text: Sequence[Sentence], anew: Iterable[bool] | None = None) -> None:
        """Notes a text as a whole, and the phrases in the sentences that are written `anew`."""
        if len(text) > 1:
            self.sentences[mark_of(*text)] += 1
        if anew is not None:
            text = [each if new else _LEFT_OUT for each, new in zip(text, anew, strict=True)]
        if self._tokenizer.name == "words":
            self.phrases.update(p for p in phrases_in(text) if not _LONG_NUMBER.search(p))

    def add(self, spellings: Sequence[str]) -> None:
        self._stream += [_MARKERS[1], *spellings, _MARKERS[2]]
        self._in_heading += [is_heading(spellings)] * (len(spellings) + 2)

    def spelled(self) -> Spelled:
        places = {each: at for at, each in enumerate(dict.fromkeys(_MARKERS + self._stream))}
        spellings = list(places)
        own = map(as_text, self._tokenizer.normalise_all(spellings[len(FIXED) :]))
        tokens: dict[str, int] = {}
        token_of = np.array([tokens.setdefault(token, len(tokens)) for token in (*FIXED, *own)])
        stream = np.fromiter(map(places.__getitem__, self._stream), np.intp)
        return Spelled(spellings, list(tokens), token_of, stream, np.array(self._in_heading, bool))


def allowed_grams(spelled: Spelled, is_blocked: Callable[[str], bool] | None) -> Grams:
    """Those with no secret and nothing forgotten."""
    grams = Grams.of(spelled.tokens, spelled.token_of[spelled.stream])
    barred = {SECRET, UNKNOWN, *filter(_is_long_number, grams.tokens)}
    if not is_blocked:
        return grams.where(~grams.holding(barred))
    grams = grams.where(~grams.holding(barred.union(filter(is_blocked, grams.tokens[1:]))))
    blocked = np.array([len(run) > 1 and is_blocked(" ".join(run)) for run in grams.runs()], bool)
    first, second, word, _ = grams.rows.T
    begins, ends = first << 32 | second, second << 32 | word
    pairs = ends[blocked & (first == 0)]
    return grams.where(~(blocked | np.isin(begins, pairs) | np.isin(ends, pairs)))


class PendingWords:
    """Holds back the counts of a word that the model lacks until it has been written twice.

    The counts wait in RAM. From one run to the next, only a salted hash of the word is kept.
    """

    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self._is_known = is_known
        self._waiting = NO_GRAMS

    def admit(self, grams: Grams, forms: Mapping[str, str], sightings: Tally) -> Grams:
        """The counts that may be stored now, with those that a second sighting sets free."""
        words, waiting = grams.words(), self.words().keys()
        once = {
            t for t, n in words.items() if n == 1 and t not in waiting and not self._is_known(t)
        }
        for token, earlier in sightings.counts(once).items():
            if earlier + 1 >= _SIGHTINGS or forms.get(token, token) != token:  # a name, sooner
                once.remove(token)
        sightings.add(dict.fromkeys(once, 1))
        grams = grams.plus(self._waiting)
        held = grams.holding(once | (waiting - words.keys()))
        self._waiting = NO_GRAMS.plus(grams.where(held))
        return grams.where(~held)

    def words(self) -> Mapping[str, int]:
        return self._waiting.words()

    def discard(self, tokens: Sequence[str]) -> None:
        self._waiting = self._waiting.where(~self._waiting.holding(tokens))
