"""Decides what of a text may be remembered, and turns that into counts."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

from foretype.personal.phrase_tables import Tally
from foretype.personal.phrases import Sentence, phrases_in
from foretype.personal.written import SpellingCounts
from foretype.text.tokenizers.base import END, START, UNKNOWN, Tokenizer, as_text
from foretype.text.tokenizers.hyphenation import SOFT_HYPHEN

Gram = tuple[str, ...]
SECRET = "<secret>"  # holds a secret's place, and is neither stored nor offered
_LEFT_OUT = Sentence((), "", 0)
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
        from foretype.personal.announcements import announced_from, awaits_value
        from foretype.personal.secrets import secret_spans

        text = self._tokenizer.join_lines(normalize("NFC", text.encode(errors="replace").decode()))
        text = text.replace(SOFT_HYPHEN, "")
        spans = iter(secret_spans(text))
        span = next(spans, None)
        end = 0
        for sentence in self._tokenizer.joined_sentences(text):
            line_ends = text.count("\n", end, sentence[0].start)
            start, end = sentence[0].start, sentence[-1].end
            place = announced_from(text[start:end])
            safe_until = start if self._value_awaited else end if place is None else start + place
            self._value_awaited = place is not None and awaits_value(text[start + place : end])
            spellings = []
            for token in sentence:
                while span and span[1] <= token.start:
                    span = next(spans, None)
                hidden = token.end > safe_until or (span and span[0] < token.end)
                spellings.append(SECRET if hidden else token.text)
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

    def __init__(self, tokenizer: Tokenizer, is_blocked: Callable[[str], bool]) -> None:
        self._tokenizer, self._is_blocked = tokenizer, is_blocked
        self.grams: Counter[Gram] = Counter()
        self.spellings = SpellingCounts(tokenizer)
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

    def add(self, spellings: Sequence[str], times: int = 1) -> None:
        tokens = [START, *map(as_text, self._tokenizer.normalise_all(list(spellings))), END]
        for _ in range(times):
            self.grams.update(zip(tokens[1:]))
            self.grams.update(itertools.pairwise(tokens))
            self.grams.update(zip(tokens, tokens[1:], tokens[2:], strict=False))
        self.spellings.add(spellings, times)

    def allowed_grams(self) -> dict[Gram, int]:
        tokens = [gram[0] for gram in self.grams if len(gram) == 1]
        barred = {
            t for t in tokens if t in (SECRET, UNKNOWN) or _is_long_number(t) or self._is_blocked(t)
        }
        return {
            gram: count
            for gram, count in self.grams.items()
            if barred.isdisjoint(gram) and not self._holds_blocked_phrase(gram)
        }

    def _holds_blocked_phrase(self, gram: Gram) -> bool:
        return len(gram) > 1 and any(
            self._is_blocked(" ".join(run)) for run in {gram, gram[:2], gram[-2:]}
        )


class PendingWords:
    """Holds back the counts of a word that the model lacks until it has been written twice.

    The counts wait in RAM. From one run to the next, only a salted hash of the word is kept.
    """

    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self._is_known = is_known
        self._waiting: dict[str, Counter[Gram]] = defaultdict(Counter)

    def admit(
        self, grams: dict[Gram, int], forms: Mapping[str, str], sightings: Tally
    ) -> dict[Gram, int]:
        """The counts that may be stored now, with those that a second sighting sets free."""
        counts = Counter(grams)
        for token in [gram[0] for gram in grams if len(gram) == 1]:
            counts.update(self._waiting.pop(token, {}))
        once = {
            gram[0]
            for gram, count in counts.items()
            if len(gram) == count == 1 and not self._is_known(gram[0])
        }
        for token, earlier in sightings.counts(once).items():
            if earlier + 1 >= _SIGHTINGS or forms.get(token, token) != token:  # a name, sooner
                once.remove(token)
        sightings.add(dict.fromkeys(once, 1))
        once.update(self._waiting)
        admitted = {}
        for gram, count in counts.items():
            if once.isdisjoint(gram):
                admitted[gram] = count
            else:
                self._waiting[next(token for token in gram if token in once)][gram] += count
        return admitted

    def discard(self, tokens: Iterable[str]) -> None:
        for token in tokens:
            self._waiting.pop(token, None)
            for held in self._waiting.values():
                for gram in [gram for gram in held if token in gram]:
                    del held[gram]
