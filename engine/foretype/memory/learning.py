"""Turns a text into what the memory may keep: counts of words, pairs and triples, and spellings."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import ne
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

import numpy as np

from foretype.memory.phrases import WrittenSentence, phrases_in
from foretype.support.arrays import Flags, Ints
from foretype.text.case import is_emphatic, is_evidence, is_heading, is_opening, last_apostrophe
from foretype.text.tokenizers.base import END, SOFT_HYPHEN, START, UNKNOWN, Tokenizer, as_text

if TYPE_CHECKING:
    from foretype_corpora.credentials import CredentialFilter

SECRET = "<secret>"  # holds a secret's place, and is neither stored nor offered
# The votes of one use in running text, which a spelling needs. Capitals in a heading or for
# emphasis get one vote, so they have to be written twice.
FULL_VOTE = 2
# The tokens that every `Grams` begins with. The first fills the place of a missing one.
_FIXED = ["", START, END]
_START = _FIXED.index(START)
_MARKERS = ["", "\0start", "\0end"]  # for `_FIXED`, which a text may spell out; none holds a NUL
_LINE = re.compile(r".+")
_SPACES = re.compile(r"[ \t]{2,}|\t")
_LONG_NUMBER = re.compile(r"\d\S*\d\S*\d")


class SecretFilter:
    """Reads texts in turn, since `Password:` may end one and the password begin the next."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    @cached_property
    def _credentials(self) -> "CredentialFilter":
        from foretype_corpora.credentials import CredentialFilter  # slow to compile

        return CredentialFilter()

    def sentences(self, text: str) -> Iterator[WrittenSentence]:
        """The sentences that no mention of a password reaches, with `SECRET` for links and keys."""
        from foretype.memory.secrets import secret_spans  # slow to compile

        tokenizer = self._tokenizer
        text = self._credentials.kept(well_formed(text))
        text = tokenizer.join_lines(text).replace(SOFT_HYPHEN, "")
        spans = iter(secret_spans(text))
        nowhere = len(text), len(text)
        span, end = next(spans, nowhere), 0
        # A line at a time, since a whole book's tokens would keep the garbage collector busy.
        lines = (tokenizer.joined_sentences(line[0], line.start()) for line in _LINE.finditer(text))
        for sentence in chain.from_iterable(lines):
            line_ends = text.count("\n", end, sentence[0].start)
            start, end = sentence[0].start, sentence[-1].end
            spellings = [token.text for token in sentence]
            for at, token in enumerate(sentence if span[0] < end else ()):
                while span[1] <= token.start:
                    span = next(spans, nowhere)
                if span[0] < token.end:
                    spellings[at] = SECRET
            plain = "" if SECRET in spellings else _SPACES.sub(" ", text[start:end])
            yield WrittenSentence(tuple(spellings), plain, line_ends)


def well_formed(text: str) -> str:
    """The text in NFC, without the lone surrogates that SQLite refuses."""
    return normalize("NFC", text.encode(errors="replace").decode())


def mark_of(*sentences: WrittenSentence) -> str:
    """What is hashed, to know a sentence or a whole text again."""
    return "\n".join(" ".join(each.tokens) for each in sentences)


def summed(columns: list[Ints], weights: Ints) -> Ints:
    """The different rows in ascending order, each followed by the sum of its weights."""
    keys = np.zeros(len(weights), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if int(keys.max(initial=0)) * width > 2**62:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * width + column
    order = keys.argsort()
    heads = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sums = np.add.reduceat(weights[order], heads)
    return np.column_stack([*(column[order[heads]] for column in columns), sums])


class Grams(NamedTuple):
    """A row is three places in `tokens` and a count. A pair has one 0 first, and a word two."""

    tokens: list[str]
    rows: Ints

    @classmethod
    def of(cls, tokens: list[str], stream: Ints) -> "Grams":
        """The counts in a stream of places in `tokens`, with markers around each sentence."""
        ends = np.flatnonzero(stream != _START)
        word, second, none = stream[ends], stream[ends - 1], np.zeros_like(ends)
        inner = second != _START
        firsts = np.concatenate([none, none, stream[ends[inner] - 2]])
        seconds = np.concatenate([none, second, second[inner]])
        words = np.concatenate([word, word, word[inner]])
        return cls(tokens, summed([firsts, seconds, words], np.ones_like(words)))

    def words(self) -> dict[str, int]:
        single = self.rows[self.rows[:, 1] == 0]
        rows = summed([single[:, 2]], single[:, 3]).tolist()
        return {self.tokens[word]: count for word, count in rows}

    def holding(self, tokens: Container[str]) -> Flags:
        """Which rows have one of these."""
        first, second, word = np.array([each in tokens for each in self.tokens])[self.rows.T[:3]]
        found: Flags = first | second | word
        return found

    def where(self, wanted: Flags) -> "Grams":
        return Grams(self.tokens, self.rows[wanted])

    def lacking(self, tokens: Container[str]) -> "Grams":
        return self.where(~self.holding(tokens))

    def without(self, is_forgotten: Callable[[str], bool]) -> "Grams":
        """The rows that hold no forgotten word, pair or triple."""
        kept = self.lacking(set(filter(is_forgotten, self.tokens[1:])))
        runs = ([self.tokens[each] for each in row if each] for row in kept.rows[:, :3].tolist())
        gone = _flags(len(run) > 1 and is_forgotten(" ".join(run)) for run in runs)
        first, second, word, _ = kept.rows.T
        begins, ends = first << 32 | second, second << 32 | word
        pairs = ends[gone & (first == 0)]
        return kept.where(~(gone | np.isin(begins, pairs) | np.isin(ends, pairs)))

    def plus(self, other: "Grams") -> "Grams":
        """The rows of both. This one's tokens keep their places."""
        if not len(other.rows):
            return self
        places = {token: place for place, token in enumerate(self.tokens)}
        used, moved = np.unique(other.rows[:, :3]), np.zeros(len(other.tokens), np.intp)
        moved[used] = [places.setdefault(other.tokens[each], len(places)) for each in used.tolist()]
        rows = np.column_stack([moved[other.rows[:, :3]], other.rows[:, 3]])
        return Grams(list(places), np.concatenate([self.rows, rows]))


NO_GRAMS = Grams(_FIXED, np.zeros((0, 4), np.intp))


class Spelling(NamedTuple):
    """How some sentences were written: the capitals and apostrophes that the memory keeps."""

    forms: dict[str, str]  # each token's commonest spelling
    candidates: list[str]  # the first is empty, and stands for the token itself
    votes: Ints  # rows of two places among the tokens, a place in `candidates`, and its votes
    apostrophes: dict[str, int]


class Counts(NamedTuple):
    grams: Grams
    spelling: Spelling


class Update:
    """What some texts add to the memory."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._stream: list[str] = []
        self._in_heading: list[bool] = []
        self.sentences: Counter[str] = Counter()  # by `mark_of`
        self.phrases: Counter[str] = Counter()

    def add_text(self, text: Sequence[WrittenSentence], anew: Iterable[bool]) -> None:
        """Notes a text as a whole, and the phrases in the sentences that are written `anew`."""
        if len(text) > 1:
            self.sentences[mark_of(*text)] += 1
        if self._tokenizer.name == "words":
            used = (s if new else s._replace(text="") for s, new in zip(text, anew, strict=True))
            self.phrases.update(p for p in phrases_in(used) if not _LONG_NUMBER.search(p))

    def add_sentence(self, spellings: Sequence[str]) -> None:
        self._stream += [_MARKERS[1], *spellings, _MARKERS[2]]
        self._in_heading += [is_heading(spellings)] * (len(spellings) + 2)

    def counts(self, in_model: Callable[[str], bool], wanted: Iterable[str] = ()) -> Counts:
        """The counts that hold no secret, and their spellings. A `wanted` token is no secret."""
        places = {each: at for at, each in enumerate(dict.fromkeys(_MARKERS + self._stream))}
        spellings = list(places)
        tokens = [*_FIXED, *map(as_text, self._tokenizer.normalise_all(spellings[len(_FIXED) :]))]
        numbers: dict[str, int] = {}
        token_of = np.array([numbers.setdefault(token, len(numbers)) for token in tokens])
        stream = np.fromiter(map(places.__getitem__, self._stream), np.intp)
        grams = Grams.of(list(numbers), token_of[stream])
        barred = {SECRET, UNKNOWN, *filter(_is_long_number, numbers.keys() - wanted)}
        spelling = self._spelling(spellings, tokens, token_of, stream, in_model)
        return Counts(grams.lacking(barred), spelling)

    def _spelling(
        self,
        spellings: list[str],
        tokens: list[str],
        token_of: Ints,
        stream: Ints,
        in_model: Callable[[str], bool],
    ) -> Spelling:
        """The votes in a stream of places in `spellings`, each of which has a token and its place.

        A heading decides the form only of a word that the model lacks.
        """
        forms = [
            spelling if spelling == token else self._tokenizer.tidy(spelling)
            for spelling, token in zip(spellings, tokens, strict=True)
        ]
        places = np.flatnonzero(stream >= len(_FIXED))
        previous, spelling = stream[places - 1], stream[places]
        apostrophes: Counter[str] = Counter()
        for each, uses in enumerate(np.bincount(spelling).tolist()):
            if "'" in tokens[each] and (mark := last_apostrophe(spellings[each])):
                apostrophes[mark] += uses

        leading = (previous < len(_FIXED)) | _flags(map(is_opening, spellings))[previous]
        tells = ~leading | _flags(is_evidence(form, leading=True) for form in forms)[spelling]
        special = _flags(map(ne, forms, tokens))
        emphatic = _flags(map(is_emphatic, forms))[spelling]
        doubtful = special[spelling] & (_flags(self._in_heading)[places] | emphatic)
        voting = tells & (previous >= len(_FIXED))
        candidate = np.where(special[spelling], spelling, 0)
        columns = [token_of[previous], token_of[spelling], candidate]
        votes = summed([each[voting] for each in columns], np.where(doubtful, 1, FULL_VOTE)[voting])

        known = np.zeros(len(forms), bool)
        in_doubt = np.unique(spelling[doubtful]).tolist()
        known[in_doubt] = [in_model(tokens[each]) for each in in_doubt]
        # A greeting or a signature opens with a name, so there the first capital tells too.
        counted = np.bincount(spelling[(tells | doubtful) & ~(doubtful & known[spelling])])
        by_use = (-counted).argsort(kind="stable")[: np.count_nonzero(counted)][::-1].tolist()
        return Spelling({tokens[each]: forms[each] for each in by_use}, forms, votes, apostrophes)


def _is_long_number(token: str) -> bool:
    """Whether it has three digits: a year or a price, but on disk it could be a PIN."""
    return not token.isalpha() and sum(map(str.isdigit, token)) > 2


def _flags(values: Iterable[bool]) -> Flags:
    return np.fromiter(values, bool)
