"""The vocabulary: tokens and their ids, sorted so that a typed prefix is a range of ids."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foretype.support.arrays import Flags, Ints, argsort, blocks, look_up
from foretype.text.language import Language
from foretype.text.scanner import Pieces, cut_at_nuls
from foretype.text.spelling import Speller
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import END, START, UNKNOWN, Tokenizer, as_text
from foretype.text.tokenizers.prose import is_word

SPECIALS = (UNKNOWN, START, END)
UNKNOWN_ID, START_ID, END_ID, FIRST_WORD = range(4)
UNKNOWN_WORDS = 10_000_000  # that are taken to share <unk>, as in IRSTLM

_AFTER_EVERYTHING = "\U0010ffff"
_FEW = 64  # look-ups; until then, bisection is cheaper than building a dictionary


def _pack(strings: Iterable[str]) -> Ints:
    return np.frombuffer("\0".join(strings).encode(errors="surrogatepass"), np.uint8)


def _unpack(packed: Ints) -> list[str]:
    return packed.tobytes().decode(errors="surrogatepass").split("\0")


class _OnDemand(dict[int, str]):
    """Unpacks a string when it is first asked for."""

    def __init__(self, packed: Ints) -> None:
        self._packed = packed

    @cached_property
    def _edges(self) -> Ints:
        return np.concatenate([[-1], (self._packed == 0).nonzero()[0], [len(self._packed)]])

    def many(self, places: Ints) -> list[str]:
        starts = self._edges[places] + 1
        padded = np.append(self._packed, np.uint8(0))
        return Pieces(padded, starts, self._edges[places + 1] - starts).strings()

    def __missing__(self, place: int) -> str:
        start, end = self._edges[place : place + 2].tolist()
        [self[place]] = _unpack(self._packed[start + 1 : end])
        return self[place]


class Vocabulary:
    private = False  # its words come from a file that not everyone may read, so neither may a copy
    polite = False  # its words are offered only as `manners` allows
    verse = False  # its text was set in stanzas
    twins: Ints = np.zeros((2, 0), np.int32)  # the ids of American spellings, then of their British
    _own: Ints = np.zeros(0, np.int32)  # in a polite blend, the ids of the other models' words

    def __init__(self, tokenizer: Tokenizer, size: int, tokens: Ints, forms: Ints) -> None:
        self.tokenizer = tokenizer
        self.fold = tokenizer.language.fold  # the order of the ids rests on it
        self.size = size
        self.speller = Speller(tokenizer.language)
        self._packed_tokens, self._packed_forms = tokens, forms
        self._lone_tokens, self._lone_forms = _OnDemand(tokens), _OnDemand(forms)
        self._look_ups = 0
        self.span = lru_cache(maxsize=4096)(self._span)

    @classmethod
    def of(
        cls, tokenizer: Tokenizer, tokens: Iterable[str], forms: Mapping[str, str]
    ) -> "Vocabulary":
        """`forms` gives the usual spelling of the tokens that have capitals."""
        words = [*SPECIALS, *_in_order(tokens, tokenizer.language.fold)]
        usual = _pack(map(forms.get, words, repeat("")) if forms else [])
        vocabulary = cls(tokenizer, len(words), _pack(words), usual)
        vocabulary.tokens = words
        return vocabulary

    @classmethod
    def union(
        cls, vocabularies: Sequence["Vocabulary"], tokenizer: Tokenizer | None = None
    ) -> "Vocabulary":
        """All their tokens, each spelled as in the first vocabulary that has it."""
        forms: dict[str, str] = {}
        for vocabulary in reversed(vocabularies):
            forms.update(zip(vocabulary.tokens, vocabulary.forms, strict=True))
        changed = {token: form for token, form in forms.items() if form != token}
        united = cls.of(tokenizer or vocabularies[0].tokenizer, forms, changed)
        spellers = [vocabulary.speller for vocabulary in vocabularies]
        united.speller = Speller.union(united.tokenizer.language, spellers)
        united.private = any(vocabulary.private for vocabulary in vocabularies)
        united.verse = all(vocabulary.verse for vocabulary in vocabularies)
        united.polite = any(vocabulary.polite for vocabulary in vocabularies)
        united.note_twins(
            {
                each.token(american): each.token(british)
                for each in vocabularies
                for american, british in each.twins.T.tolist()
            }
        )
        if united.polite:
            own = [
                united.find_all(vocabulary.tokens)[
                    vocabulary._own if vocabulary.polite else slice(None)
                ]
                for vocabulary in vocabularies
            ]
            united._own = np.unique(np.concatenate(own))
        return united

    def note_twins(self, british: Mapping[str, str]) -> None:
        """Records the British spelling of some American words, where it holds both."""
        if british:
            ids = np.array([self.find_all([*british]), self.find_all([*british.values()])])
            self.twins = ids[:, (ids >= 0).all(axis=0)].copy()

    def is_from_own_corpus(self, token: str) -> bool:
        return len(self._own) > 0 and self.find(token) in self._own

    @cached_property
    def tokens(self) -> list[str]:
        return _unpack(self._packed_tokens)

    @cached_property
    def forms(self) -> NDArray[np.object_]:
        """Each token as it is usually written inside a sentence."""
        usual = _unpack(self._packed_forms) if len(self._packed_forms) else repeat("")
        return np.array(
            [form or token for form, token in zip(usual, self.tokens, strict=False)], object
        )

    @cached_property
    def word_marks(self) -> Flags:
        """Marks the ids of words and numbers, as against punctuation."""
        return np.fromiter(map(is_word, self.tokens), bool)

    @cached_property
    def has_spaced_tokens(self) -> bool:
        return any(" " in token.strip() for token in self.tokens)

    def token(self, word: int) -> str:
        """`tokens[word]`, without the cost of making them all."""
        return self._lone_tokens[word]

    def tokens_at(self, words: Ints) -> list[str]:
        """`token` for many words."""
        return self._lone_tokens.many(words)

    def form(self, word: int) -> str:
        return (len(self._packed_forms) and self._lone_forms[word]) or self._lone_tokens[word]

    def form_after(self, before: Sequence[str], word: int) -> str:
        """A word as the corpus wrote it after these tokens of its sentence."""
        return self.speller.form(before, self.token(word)) or self.form(word)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.tokens, range(self.size), strict=True))

    def find(self, token: str) -> int:
        """The id of a token as it is counted, or −1."""
        self._look_ups += 1
        if self._look_ups > _FEW:
            return self.index.get(token, -1)
        if token in SPECIALS:
            return SPECIALS.index(token)
        place = self._bisect(self._sort_key(token), FIRST_WORD, self._sort_key)
        return place if place < self.size and self.token(place) == token else -1

    def _bisect(self, wanted: Any, low: int, key: Callable[[str], Any]) -> int:
        """A quick command unpacks only the tokens that it compares."""
        if self._look_ups > _FEW:
            return bisect_left(self.tokens, wanted, low, key=key)
        return bisect_left(range(self.size), wanted, low, key=lambda word: key(self.token(word)))

    def _sort_key(self, token: str) -> tuple[str, str]:
        return self.fold(token), token

    def id_of(self, token: str) -> int:
        """The id of a token as someone wrote it, or −1. Markers stand for themselves."""
        return self.find(self.tokenizer.normalise(token))

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """The ids of the tokens inside a sentence, with −1 for an unknown one."""
        normalise = self.tokenizer.normalise
        return [self.find(as_text(normalise(token))) for token in tokens]

    def find_all(self, tokens: Sequence[str]) -> Ints:
        """`find` for many tokens, by their hashes."""
        hashes, ids = self._by_hash
        wanted = cut_at_nuls(_pack(tokens)).hashes()[: len(tokens)]
        places = look_up(hashes.searchsorted, wanted)
        found = hashes.take(places, mode="clip") == wanted
        return np.where(found, ids.take(places, mode="clip"), -1).astype(np.int32)

    def ids_of(self, spellings: list[str]) -> Ints:
        """`id_of` for many tokens."""
        return self.find_all(self.tokenizer.normalise_all(spellings))

    @cached_property
    def _by_hash(self) -> tuple[Ints, Ints]:
        hashes = cut_at_nuls(self._packed_tokens).hashes()
        ids = argsort(hashes)
        return hashes.take(ids), ids

    def _span(self, prefix: str) -> range:
        """The ids of the words that begin with a prefix, whatever their case and accents."""
        if not prefix:
            return range(FIRST_WORD, self.size)
        folded, fold = self.fold(prefix), self.fold
        low = self._bisect(folded, FIRST_WORD, fold)
        return range(low, self._bisect(folded + _AFTER_EVERYTHING, low, fold))

    def state(self) -> dict[str, Any]:
        return {
            "tokenizer": self.tokenizer.name,
            "language": self.tokenizer.language.state(),
            "size": self.size,
            "tokens": self._packed_tokens,
            "forms": self._packed_forms,
            "spelling": self.speller.state(),
            "private": self.private,
            "polite": self.polite,
            "verse": self.verse,
            "own": self._own,
            "twins": self.twins.ravel(),
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "Vocabulary":
        language = Language.restore(state.get("language", {}))
        tokenizer = tokenizer_named(state["tokenizer"]).for_language(language)
        vocabulary = cls(tokenizer, state["size"], state["tokens"], state["forms"])
        # The first release stored none of these.
        vocabulary.private = state.get("private", cls.private)
        vocabulary.polite = state.get("polite", cls.polite)
        vocabulary.verse = state.get("verse", cls.verse)
        vocabulary._own = state.get("own", cls._own)
        vocabulary.twins = state.get("twins", cls.twins).reshape(2, -1)
        if "spelling" in state:
            vocabulary.speller = Speller.restore(language, state["spelling"])
        return vocabulary


class TokenTuple(tuple[str, ...]):
    """A tuple in which `in` is a look-up."""

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self._members


def _in_order(tokens: Iterable[str], fold: Callable[[str], str]) -> list[str]:
    """The different words, ascending by their folded spelling and then by their own."""
    different = dict.fromkeys(tokens)
    for special in SPECIALS:
        different.pop(special, None)
    words = list(different)
    # Python sorts a list that is nearly in order, and laid out so in memory, many times faster.
    cut = cut_at_nuls(_pack(words)).pick(slice(len(words)))
    initials = cut.eight_bytes(cut.starts, cut.lengths).byteswap() | 0x2020202020202020
    words = cut.pick(argsort((initials >> 1).view(np.int64))).strings()
    keys = list(map("\0".join, zip(fold("\0".join(words)).split("\0"), words, strict=False)))
    return [words[place] for place in sorted(range(len(keys)), key=keys.__getitem__)]


def sentence_blocks(ids: Ints, size: int) -> list[slice]:
    """Cuts a stream of whole sentences into blocks of about `size` tokens, between sentences."""
    edges = [0]
    for block in blocks(len(ids), size)[1:]:
        opens = ids[block] == START_ID
        if opens.any():
            edges.append(block.start + int(opens.argmax()))
    return [slice(start, end) for start, end in pairwise([*edges, len(ids)])]


def last_sentence(ids: list[int]) -> list[int]:
    """The ids from the last `<s>` on, or all of them if there is none."""
    return ids[len(ids) - 1 - ids[::-1].index(START_ID) :] if START_ID in ids else ids


def known(ids: Ints, size: int) -> Ints:
    """The ids, with `<unk>` for those that a typist added beyond the vocabulary."""
    narrowed: Ints = ids * (ids < size)
    return narrowed


def depths_in_sentence(ids: Ints) -> Ints:
    """How far each position is from the last `<s>`, or from the start if there is none."""
    places = np.arange(len(ids))
    depths: Ints = places - np.maximum.accumulate(places * (ids == START_ID))
    return depths
