"""Turns a text into what the memory may keep: counts of words, pairs and triples, and spellings."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, filterfalse, pairwise, repeat
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from foretype.memory.forgetting import Forgotten
from foretype.memory.phrases import WrittenSentence, phrases_in
from foretype.text.case import is_emphatic, is_evidence, is_heading, is_opening, last_apostrophe
from foretype.text.tokenizers.base import END, SOFT_HYPHEN, START, UNKNOWN, Tokenizer, as_text

if TYPE_CHECKING:
    from foretype_corpora.credentials import CredentialFilter

SECRET = "<secret>"  # holds a secret's place, and is neither stored nor offered
# The votes of one use in running text, which a spelling needs. Capitals in a heading or for
# emphasis get one vote, so they have to be written twice.
FULL_VOTE = 2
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


class Grams(Counter[tuple[str, ...]]):
    """Counts of words, pairs and triples."""

    def words(self) -> dict[str, int]:
        return {gram[0]: count for gram, count in self.items() if len(gram) == 1}

    def holding(self, tokens: Set[str]) -> "Grams":
        return Grams({gram: self[gram] for gram in filterfalse(tokens.isdisjoint, self)})

    def lacking(self, tokens: Set[str]) -> "Grams":
        kept = self.copy()
        for gram in filterfalse(tokens.isdisjoint, self):
            kept.pop(gram)
        return kept

    def without(self, is_forgotten: Callable[[str], bool]) -> "Grams":
        """Those that hold no forgotten word, pair or triple."""
        kept = self.lacking(set(filter(is_forgotten, set(chain.from_iterable(self)))))
        gone = {gram for gram in kept if len(gram) > 1 and is_forgotten(" ".join(gram))}
        return Grams({g: count for g, count in kept.items() if gone.isdisjoint((g, g[:2], g[1:]))})


class Spelling(NamedTuple):
    """How some sentences were written: the capitals and apostrophes that the memory keeps."""

    forms: dict[str, str]  # each token's commonest spelling
    votes: Counter[tuple[str, str, str]]  # by two tokens, and the second's form or "" for itself
    apostrophes: Counter[str]


class Counts(NamedTuple):
    """An `Update` that is counted, and ready for its transaction."""

    grams: Grams
    spelling: Spelling
    sentences: Counter[str]
    phrases: dict[str, int]

    def without(self, erased: Forgotten) -> "Counts":
        phrases = {text: uses for text, uses in self.phrases.items() if not erased.is_in(text)}
        return self._replace(grams=self.grams.without(erased.reaches), phrases=phrases)


class Update:
    """What some texts add to the memory."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._written: list[Sequence[str]] = []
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
        self._written.append(spellings)

    def counts(self, in_model: Callable[[str], bool], wanted: Iterable[str] = ()) -> Counts:
        """The counts that hold no secret, and their spellings. A `wanted` token is no secret."""
        spellings = list(set(chain.from_iterable(self._written)))
        normalised = map(as_text, self._tokenizer.normalise_all(spellings))
        tokens = dict(zip(spellings, normalised, strict=True))
        grams = Grams()
        for sentence in self._written:
            row = [START, *map(tokens.__getitem__, sentence), END]
            triples = zip(row, row[1:], row[2:], strict=False)
            grams.update(chain(zip(row[1:]), pairwise(row), triples))
        numbers = filter(_is_long_number, set(tokens.values()).difference(wanted))
        grams = grams.lacking({SECRET, UNKNOWN, *numbers})
        return Counts(grams, self._spelling(tokens, in_model), self.sentences, self.phrases)

    def _spelling(self, tokens: dict[str, str], in_model: Callable[[str], bool]) -> Spelling:
        """The votes, given each spelling's token. A heading decides only what the model lacks."""
        uses: Counter[tuple[str, str, bool]] = Counter()
        for sentence in self._written:
            uses.update(zip(["", *sentence], sentence, repeat(is_heading(sentence)), strict=False))
        found, counted = Spelling({}, Counter(), Counter()), Counter[str]()
        for (previous, spelling, in_heading), count in uses.items():
            token = tokens[spelling]
            form = spelling if spelling == token else self._tokenizer.tidy(spelling)
            if "'" in token and (mark := last_apostrophe(spelling)):
                found.apostrophes[mark] += count
            tells = (previous and not is_opening(previous)) or is_evidence(form, leading=True)
            doubtful = form != token and (in_heading or is_emphatic(form))
            if tells and previous:
                votes = count if doubtful else count * FULL_VOTE
                found.votes[tokens[previous], token, "" if form == token else form] += votes
            # A greeting or a signature opens with a name, so there the first capital tells too.
            if not in_model(token) if doubtful else tells:
                counted[spelling] += count
        for spelling, _ in reversed(counted.most_common()):
            found.forms[tokens[spelling]] = self._tokenizer.tidy(spelling)
        return found


def _is_long_number(token: str) -> bool:
    """Whether it has three digits: a year or a price, but on disk it could be a PIN."""
    return not token.isalpha() and sum(map(str.isdigit, token)) > 2
