"""The noisy channel: P(the letters typed | the word that was meant).

A word is misspelled in one of two ways, whose probabilities add. A writer who aims at its letters
strays by a weighted sum of distances: in letters, in letters in any order, and in rough sounds.
Those weights were fitted to pupils' and adults' misspellings by conditional logistic regression,
beside ln P(word | context). A writer who spells by ear keeps the sounds, and may change any letter.
Every cost here is a negative natural logarithm.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Indel, Prefix
from rapidfuzz.process import cdist

from foretype.support.arrays import Floats, best
from foretype.text.vocabulary import FIRST_WORD, Vocabulary

_LONGEST = 24  # letters; a longer word is not corrected
_ANY_MISTAKE, _FIRST_LETTER, _EACH_ADDED, _EACH_DROPPED = 2.0, 2.5, 0.9, -2.1
_EDIT, _EARLY, _LETTER, _ROUGH_SOUND, _CONSONANT = 1.9, 1.5, 1.1, 1.2, 1.4
_BY_EAR, _EDIT_BY_EAR = 3.0, 1.4
_UNFINISHED = 3.5  # a mistake is mostly noticed at a word's end: `teh` is `the` before `them`
_SHORTLIST, _MOST_UNFINISHED = 200, 30  # words
_KNOWN_BY_EAR = 20_000  # the commonest words

# English spelling to sounds, much as in Metaphone. The first rule that fits a place applies.
_ENGLISH = {
    "": r"\b[kgp](?=n)|\bw(?=r)|\bp(?=s)|(?<=m)b\b|(?<![ao]u)gh|gh\B|(?<=[wr])h|(?<=\w\w)e\b",
    "f": "ph|gh",
    "k": r"ch(?=[lrn])|(?<=s)ch",
    "S": "t?ch|sh|(?:ss?|[ct])i(?=[aou])",
    "s": "c(?=[eiy])|z",
    "j": "d?g(?=[eiy])",
    "kw": "qu",
    "ks": "x",
    "T": "th",
}
_ENGLISH_RULES = re.compile("|".join(f"({rule})" for rule in _ENGLISH.values()))
_ENGLISH_SOUNDS = ["", *_ENGLISH]
_VOWELS = str.maketrans("eiouycq", "aaaaakk")
_VOICELESS = str.maketrans("bdvgmzjT", "ptfknsSt")
_FAINT = re.compile(r"\B[hw]|(?<=a)r(?!a)")
_DOUBLED = re.compile(r"(\S)(?=\1)")
_ALIKE = str.maketrans("eiouyzqxcbdvgm", "aaaaaskkkptfkn")
# One bit for each letter, and one for those that sound alike. Other alphabets share the bits.
_BITS = np.array(
    [0, *(1 << n % 32 | 1 << 32 + ord(chr(n).translate(_ALIKE)) % 32 for n in range(1, 256))],
    np.uint64,
)


class NoisyChannel:
    """`unigrams` has the probability of each of the vocabulary's words."""

    def __init__(self, vocabulary: Vocabulary, unigrams: Floats) -> None:
        self._vocabulary, self._unigrams = vocabulary, unigrams
        self._is_english = set(vocabulary.tokenizer.language.codes) <= {"en"}
        self._letters_within = cache(self._find_letters_within)

    def plain(self, word: str) -> str:
        """The letters that are compared: without case, accents and apostrophes."""
        return self._vocabulary.fold(word).replace("'", "").replace(" ", "")

    def chances(
        self, typed: str, probs: Floats, others: Mapping[int, str], finished: bool = False
    ) -> dict[int, float]:
        """P(typed | word) for the words that may be meant: the vocabulary's, and some `others`.

        `probs` has P(word | context) by id. Unless `finished`, a word may be only begun.
        """
        if not 0 < len(letters := self.plain(typed)) <= _LONGEST:
            return {}
        near = [*self._shortlist(letters, probs), *self._by_sounds.get(self._sounds(letters), ())]
        spellings = {word: self._plain_words[word] for word in near}
        own = {word: self.plain(token) for word, token in others.items()}
        whole = spellings | own
        longer = [word for word in spellings if len(whole[word]) > len(letters) + 1]
        longer = [] if finished else [*longer[:_MOST_UNFINISHED], *own]
        # A beginning that is spelled by sound is seldom longer than the right one.
        cuts = [(word, whole[word][: len(letters) + more]) for word in longer for more in range(3)]
        costs = self._costs(letters, [*whole.values(), *(cut for _, cut in cuts)])
        costs[len(whole) :] += _UNFINISHED
        found = np.exp(-costs).tolist()
        chances = dict(zip(whole, found, strict=False))
        for (word, _), chance in zip(cuts, found[len(whole) :], strict=True):
            chances[word] = max(chances[word], chance)
        return chances

    def _costs(self, letters: str, words: list[str]) -> Floats:
        """−ln P(letters | word) for each word."""
        words = [letters, *words]
        sounds = self._sounds(" ".join(words))
        rough = _DOUBLED.sub("", _FAINT.sub("", sounds).translate(_VOICELESS))
        edits = _distances(words, OSA.distance)
        dropped = np.fromiter(map(len, words[1:]), float) - len(letters)
        slip = (
            _EDIT * edits
            + _EARLY * _distances(words, Prefix.normalized_distance)
            + _LETTER * _distances(["".join(sorted(word)) for word in words], Indel.distance)
            + _CONSONANT * _distances(sounds.replace("a", "").split(" "), OSA.distance)
            + _ROUGH_SOUND * _distances(rough.split(" "), Indel.distance)
            + _FIRST_LETTER * np.array([word[:1] != letters[0] for word in words[1:]])
            + np.where(dropped > 0, _EACH_DROPPED, _EACH_ADDED) * abs(dropped)
        )
        sounds_alike = _distances(sounds.split(" "), OSA.distance) == 0
        by_ear = np.where(sounds_alike, _BY_EAR + _EDIT_BY_EAR * edits, np.inf)
        costs: Floats = _ANY_MISTAKE - np.logaddexp(-slip, -by_ear)
        return costs

    def _sounds(self, text: str) -> str:
        """Words with all vowels alike and no letter doubled, and English ones as they are said."""
        if self._is_english:
            text = _ENGLISH_RULES.sub(lambda rule: _ENGLISH_SOUNDS[rule.lastindex or 0], text)
        return _DOUBLED.sub("", text.translate(_VOWELS))

    @cached_property
    def _by_sounds(self) -> dict[str, list[int]]:
        words = [word for word in best(self._unigrams, _KNOWN_BY_EAR) if word >= FIRST_WORD]
        sounds = self._sounds(" ".join([self._plain_words[word] for word in words]))
        alike: dict[str, list[int]] = {}
        for word, sound in zip(words, sounds.split(" "), strict=False):
            alike.setdefault(sound, []).append(word)
        return alike

    def _shortlist(self, letters: str, probs: Floats) -> Sequence[int]:
        """The likeliest words by a rough channel that takes a few passes over the vocabulary.

        It asks only which letters and sounds a word's beginning has, and how long the word is.
        """
        bits = _BITS[[ord(letter) % 256 for letter in letters]]
        typed, length = np.bitwise_or.reduce(bits), len(letters)
        cost = 3 * np.bitwise_count(typed & ~self._letters_within(length + 3))
        cost += 2 * np.bitwise_count(self._letters_within(max(length - 1, 1)) & ~typed)
        cost += 2 * np.bitwise_count(bits[0] & ~self._letters_within(1))
        cost += 2 * np.minimum(abs(self._lengths - length), 5).view(np.uint8)
        weights = np.exp(-0.6 * np.arange(256)).take(cost)
        weights *= probs[: len(cost)]
        weights[:FIRST_WORD] = 0
        return best(weights, _SHORTLIST)

    def _find_letters_within(self, length: int) -> NDArray[np.uint64]:
        """For each word, the bits of its first letters."""
        if length > len(self._letters):
            return self._letters_within(len(self._letters))
        bits: NDArray[np.uint64] = _BITS.take(self._letters[length - 1])
        return bits | self._letters_within(length - 1) if length > 1 else bits

    @cached_property
    def _plain_words(self) -> list[str]:
        return self.plain("\0".join(self._vocabulary.tokens)).split("\0")

    @cached_property
    def _letters(self) -> NDArray[np.uint8]:
        """The low byte of each letter: a row for each place, and a column for each word."""
        codes = np.array(self._plain_words, f"U{_LONGEST}").view(np.uint32).reshape(-1, _LONGEST)
        return np.ascontiguousarray(codes.astype(np.uint8).T)

    @cached_property
    def _lengths(self) -> NDArray[np.int8]:
        lengths: NDArray[np.int8] = np.count_nonzero(self._letters, axis=0).astype(np.int8)
        return lengths


def _distances(words: list[str], distance: Callable[..., float]) -> Floats:
    """From the first word to each of the others."""
    found: Floats = cdist(words[:1], words[1:], scorer=distance, dtype=np.float64)[0]
    return found
