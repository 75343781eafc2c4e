"""How one text is read for a model. Each query is written once, against this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from itertools import islice

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.manners.rule import Remembered
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import END_ID, UNKNOWN_ID, known, last_sentence

_COMMON = 1e-3  # such words are nearly half of any text in the model's language
# By the token before, or "" for anywhere, and the token itself.
Spellings = Mapping[tuple[str, str], str]


class Context:
    """This one has a closed vocabulary, and earlier sentences mean nothing to it.

    `personal.context` has the other, which adds the text's new words and the user's memory.
    """

    personal = False  # someone is typing the text, and wants only what saves them keys
    revision = 0  # it rises whenever the ids or the probabilities change
    remembered: Remembered | None = None  # what the user's memory holds

    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self.vocabulary = model.vocabulary
        self.tokenizer = model.vocabulary.tokenizer
        self.token: Callable[[int], str] = model.vocabulary.token

    def current(self) -> AbstractContextManager[object]:
        """Every query runs inside this."""
        return nullcontext()

    @property
    def size(self) -> int:
        """How many ids can have a probability."""
        return self.vocabulary.size

    def find(self, token: str) -> int:
        """The id of a token as it is counted, or −1."""
        return self.vocabulary.find(token)

    def form(self, word: int) -> str:
        """A word as it is usually written."""
        return self.vocabulary.form(word)

    def encode(self, tokens: list[str]) -> list[int]:
        """The ids of a sentence's tokens. A word that the model lacks gets one beyond its own."""
        return [self.size if word < 0 else word for word in self.vocabulary.encode(tokens)]

    def context_ids(self, tokens: Iterable[str]) -> list[int]:
        """The ids of a context as a caller lists it, in which markers stand for themselves."""
        return last_sentence([max(self.vocabulary.id_of(token), UNKNOWN_ID) for token in tokens])

    def stream(self, before: str, ids: Sequence[int]) -> Ints:
        """What the model is to read: as much of the text `before` as matters, then the ids."""
        return known(np.array(ids, np.intp), self.size)

    def counts_after(self, history: Ints) -> dict[int, int] | None:
        return self.model.counts.after(history.tolist())

    def unigram(self, word: int) -> float:
        """The model's probability of a word in no context; 0 for one that it lacks."""
        return self.unigrams.item(word) if word < self.vocabulary.size else 0.0

    @cached_property
    def unigrams(self) -> Floats:
        return self.model.with_fallback.next_distribution([]).over(range(self.vocabulary.size))

    @cached_property
    def closing_marks(self) -> list[int]:
        """The ids of `</s>` and of the commonest marks that take no space before them."""
        return [END_ID, *filter(lambda word: word >= 0, map(self.vocabulary.find, ".,?!:;)"))]

    def holds_forgotten(self, tokens: Sequence[str], before: Sequence[str] = ()) -> bool:
        """Whether some tokens hold a forgotten word, or end a forgotten phrase."""
        return False

    def is_misspelling(self, form: str, offered: bool = False) -> bool:
        """Whether a word that the model lacks is a likely slip, which the user has not added.

        It takes more to stop a word from being `offered` than to doubt it.
        """
        return False

    def is_foreign(self, forms: Iterable[str]) -> bool:
        """Whether more of a text's words are unknown, and no slips, than are very common."""
        ids = [(form, self.vocabulary.id_of(form)) for form in forms if form[:1].isalpha()]
        common = sum(word >= 0 and self.unigram(word) > _COMMON for _, word in ids)
        lacking = (form for form, word in ids if not 0 <= word < self.vocabulary.size)
        strange = (form for form in lacking if not self.is_misspelling(form, offered=True))
        return any(islice(strange, common + 1, None))  # judges no more words than it must

    def own_words(self, prefix: str) -> list[int]:
        """The words beyond the model's that begin with a prefix."""
        return []

    def spellings_in(self, before: str, sentence: list[str]) -> Spellings:
        """How the user has written words in a text and in the sentence that follows it."""
        return {}

    def remembered_spelling(self, previous: str, word: int) -> str | None:
        """How the memory has a word after a token, or anywhere if that is empty."""
        return None

    def remembered_uses(self, words: Ints) -> Floats:
        """How often the memory holds each of some words."""
        return np.zeros(words.shape)

    def own_apostrophe(self) -> str | None:
        """The shape that the user has written most."""
        return None
