"""The noisy channel: P(the letters typed | the word that was meant).

Its negative logarithm, the cost, is a weighted sum of distances in letters and in sounds. The
weights were fitted by conditional logistic regression, beside ln P(word | context), on the rows
that `benchmarks/corrections.py --tuning` measures and on thirty model-written spellings by ear.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache

import numpy as np

from foretype.query.context import Context
from foretype.support.arrays import Floats, Ints, best
from foretype.text.vocabulary import FIRST_WORD

_LONGEST, _COMPARED = 24, 14  # letters: of a word that is corrected, and for the shortlist
_ANY_MISTAKE, _EDIT, _SAID_EDIT, _EARLY, _STRAY_LETTER = 2.0, 2.0, 0.6, 2.1, 1.9
_DROPPED = -1.5  # there is one way to drop a letter, and there are many to add or change one
_SWAP = 3.5  # for each edit, where only the order is wrong: fingers take no heed of sound
_OTHER_SOUND, _FIRST_SOUND, _CONSONANT, _ROUGH_SOUND = 1.6, 1.2, 0.9, 1.0
_UNFINISHED = 0.008  # a mistake is mostly noticed at a word's end: `teh` is `the` before `them`
_SHORTLIST, _MOST_UNFINISHED = 120, 20  # words
_LOOKED_UP, _SEARCHED, _MOST_ALIKE = 5_000, 20_000, 15  # the commonest words, and of one sound

# English spelling to sounds, much as in Metaphone. The first rule that fits a place applies.
_ENGLISH = {
    "": r"\b[kgp](?=n)|\bw(?=r)|\bp(?=s)|(?<=m)b\b|(?<![ao]u)gh|gh\B|(?<=[wr])h"
    r"|(?<=\w\w)(?<!\b[st]h)e\b|(?<=\w\w[^tde ])e(?=d\b)|(?<=a)l(?=k)|(?<=ou)l(?=d)",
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
_VOWELS = str.maketrans("eiouyаеиоуыэюяcq", "a" * 14 + "kk")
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
    """A model's spellings. Each index is built when it is first needed."""

    def __init__(self, context: Context) -> None:
        self._context, self._vocabulary = context, context.vocabulary
        self.is_english = set(context.tokenizer.language.codes) <= {"en"}
        self._by_sounds = cache(self._sorted_by_sounds)
        self.sounding_like = lru_cache(maxsize=10_000)(self._find_sounding_like)

    @cached_property
    def _letters(self) -> tuple[Ints, Ints]:
        """Each word's length and, in row n, the bits of its first n + 1 letters."""
        words = np.array(self._plain(self._vocabulary.tokens), f"U{_LONGEST}")
        codes = words.view(np.uint32).reshape(-1, _LONGEST)
        bits = np.bitwise_or.accumulate(_BITS.take(codes.astype(np.uint8).T[:_COMPARED]))
        return np.count_nonzero(codes, axis=1).astype(np.int8), bits

    def _sorted_by_sounds(self, count: int) -> list[tuple[str, int]]:
        """The sounds of the commonest words in order, each with its id."""
        common = [word for word in best(self._context.unigrams, count) if word >= FIRST_WORD]
        said = self._said(" ".join(self._plain(map(self._vocabulary.token, common))))
        return sorted(zip(_blurred(said).split(" "), common, strict=False))

    def _plain(self, words: Iterable[str]) -> list[str]:
        """The letters that are compared: without case, accents and apostrophes."""
        return self._vocabulary.fold("\0".join(words)).replace("'", "").replace(" ", "").split("\0")

    def _with_sounds(self, letters: str, among: int, begun: bool = False) -> list[int]:
        """The common words that sound like some letters or, if `begun`, that begin so."""
        index, first = self._by_sounds(among), _blurred(self._said(letters))
        past = first + ("\U0010ffff" if begun else "\0")
        return [w for _, w in index[bisect_left(index, (first,)) : bisect_left(index, (past,))]]

    def _find_sounding_like(self, typed: str) -> dict[int, float]:
        """P(typed | word) for the commonest words that sound like it. This takes no search."""
        letters, token = self._plain([typed])[0], self._vocabulary.token
        begun = self._vocabulary.tokenizer.normalise(typed)
        alike = self._with_sounds(letters, _LOOKED_UP)
        alike = [word for word in alike if not token(word).startswith(begun)]
        return self._chances(letters, [*zip(alike, self._plain(map(token, alike)), strict=False)])

    def meant_by(self, typed: str) -> dict[int, float]:
        """P(word) × P(typed | word) for a finished word, in no context."""
        probs = self._context.unigrams
        return {w: probs.item(w) * p for w, p in self.chances(typed, probs, {}, True).items()}

    def chances(
        self, typed: str, probs: Floats, others: Mapping[int, str], finished: bool = False
    ) -> dict[int, float]:
        """P(typed | word) for the words that may be meant: the vocabulary's, and some `others`.

        `probs` has P(word | context) by id. Unless `finished`, a word may be only begun.
        """
        if not 0 < len(letters := self._plain([typed])[0]) <= _LONGEST:
            return {}
        by_ear = self._with_sounds(letters, _SEARCHED, begun=not finished)
        near = [by_ear[at] for at in best(probs[by_ear], _MOST_ALIKE)]
        near += self._shortlist(letters, probs)
        whole = dict(zip(near, self._plain(map(self._vocabulary.token, near)), strict=False))
        longer = [word for word in whole if len(whole[word]) > len(letters) + 1]
        longer = [] if finished else [*longer[:_MOST_UNFINISHED], *others]
        whole |= zip(others, self._plain(others.values()), strict=False)
        chances = self._chances(letters, [*whole.items()])
        # Beginnings are compared as they are said. A `_` keeps the rules for a word's end away.
        beginnings = " ".join([f"{letters}_", *(whole[word] for word in longer)])
        start, *said = _DOUBLED.sub("", self._said(beginnings)).split(" ")
        lengths = range(len(start) - 2, len(start) + 2)
        cuts = [(longer[at], each[:n] + "_") for at, each in enumerate(said) for n in lengths]
        for word, chance in self._chances(start, cuts).items():
            chances[word] = max(chances[word], chance * _UNFINISHED)
        return chances

    def _chances(self, letters: str, spelled: list[tuple[int, str]]) -> dict[int, float]:
        """P(letters | word) for some words, each by the best of its spellings."""
        if not (words := [spelling for _, spelling in spelled]):
            return {}
        from rapidfuzz.distance import OSA, Indel, Prefix  # here, as it would slow the start

        spellings = [letters, *words]
        said = self._said(" ".join(spellings))
        sounds = _blurred(said)
        strays = map(set(letters).difference, words, said.split(" ")[1:])
        rough = _DOUBLED.sub("", _FAINT.sub("", sounds).translate(_VOICELESS))
        edits = _compared(spellings, OSA.distance)
        same_sounds = _compared(sounds.split(" "), Prefix.normalized_similarity)
        costs = (
            _ANY_MISTAKE
            + _EDIT * edits
            + _SAID_EDIT * _compared(said.split(" "), OSA.distance)
            + _EARLY * _compared(spellings, Prefix.normalized_distance)
            + _STRAY_LETTER * np.fromiter(map(len, strays), int)
            + _DROPPED * np.maximum(np.fromiter(map(len, words), int) - len(letters), 0)
            + np.where(same_sounds < 1, _OTHER_SOUND, 0)
            + np.where(same_sounds > 0, 0, _FIRST_SOUND)
            + _CONSONANT * _compared(sounds.replace("a", "").split(" "), OSA.distance)
            + _ROUGH_SOUND * _compared(rough.split(" "), Indel.distance)
        )
        is_swap = [len(word) == len(letters) and sorted(word) == sorted(letters) for word in words]
        costs = np.where(is_swap, np.minimum(costs, _ANY_MISTAKE + _SWAP * edits), costs)
        return {spelled[at][0]: math.exp(-costs.item(at)) for at in np.argsort(-costs).tolist()}

    def _said(self, text: str) -> str:
        """English words as they are said. Other languages go by their letters."""
        if not self.is_english:
            return text
        return _ENGLISH_RULES.sub(lambda rule: _ENGLISH_SOUNDS[rule.lastindex or 0], text)

    def _shortlist(self, letters: str, probs: Floats) -> list[int]:
        """The likeliest words by a rough channel that takes a few passes over the vocabulary.

        It asks only which letters and sounds a word's beginning has, and how long the word is.
        """
        bits = _BITS[[ord(letter) % 256 for letter in letters[: _COMPARED - 3]]]
        typed, (lengths, rows) = np.bitwise_or.reduce(bits), self._letters
        cost = 3 * np.bitwise_count(typed & ~rows[len(bits) + 2])
        cost += 2 * np.bitwise_count(rows[max(len(bits) - 2, 0)] & ~typed)
        cost += 2 * np.bitwise_count(bits[0] & ~rows[0])
        cost += 2 * np.minimum(abs(lengths - len(letters)), 5).view(np.uint8)
        weights = np.exp(-0.6 * np.arange(256)).take(cost)
        weights *= probs[: len(cost)]
        weights[:FIRST_WORD] = 0
        return best(weights, _SHORTLIST)


def _blurred(text: str) -> str:
    """With all vowels alike, and no letter doubled."""
    return _DOUBLED.sub("", text.translate(_VOWELS))


def _compared(words: list[str], measure: Callable[..., float]) -> Floats:
    """The first word with each of the others."""
    return np.array([measure(words[0], word) for word in words[1:]], float)
