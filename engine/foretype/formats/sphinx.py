"""Reads the general English trigram that CMU ships with PocketSphinx.

The file is a bit-packed trie that leads from a word back through its history. Probabilities are
16-bit indexes into tables of logarithms to base 1.0001. PocketSphinx's own ARPA writer crashes on
it, so it is unpacked here; a test holds the result to the library's `prob`.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype.errors import SourceError
from foretype.ngram.estimation import from_probabilities
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import ArpaBackoff
from foretype.ngram.trie import NGramTable
from foretype.support.arrays import Floats, Ints, sort
from foretype.text.tokenizers.base import END
from foretype.text.vocabulary import END_ID, START_ID, Vocabulary

_MAGIC = b"Trie Language Model\x03"
_CODE_BITS = 16
_UNIGRAM = np.dtype([("prob", "<f4"), ("backoff", "<f4"), ("children", "<u4")])


@dataclass(frozen=True)
class Listed:
    """The n-grams of one order: a column of word numbers a place, and coded probabilities."""

    columns: list[Ints]
    codes: Ints
    probs: Floats


@dataclass(frozen=True)
class SphinxTrigram:
    words: list[str]
    unigrams: Floats
    longer: list[Listed]

    @classmethod
    def read(cls, path: Path) -> "SphinxTrigram":
        data = path.read_bytes()
        if not data.startswith(_MAGIC):
            raise SourceError(
                f"{path} is not the trigram that Foretype expects. Reinstall pocketsphinx."
            )
        words, pairs, triples = np.frombuffer(data, "<u4", 3, len(_MAGIC)).tolist()
        at = len(_MAGIC) + 16
        tables = _plain(np.frombuffer(data, "<f4", 3 << _CODE_BITS, at).reshape(3, -1)[::2])
        at += 12 << _CODE_BITS
        unigrams = np.frombuffer(data, _UNIGRAM, words + 1, at)
        at += unigrams.nbytes
        word_bits = words.bit_length()
        fields = [word_bits, _CODE_BITS, _CODE_BITS, triples.bit_length()]
        (middle, _, pair_codes, children), at = _unpack(data, at, pairs + 1, fields)
        (first, triple_codes), at = _unpack(data, at, triples + 1, fields[:2])
        last = np.arange(words).repeat(np.diff(unigrams["children"]))
        parents = np.arange(len(last)).repeat(np.diff(children[: len(last) + 1]))
        pair = Listed([middle[: len(last)], last], pair_codes[: len(last)], tables[0])
        columns = [first[: len(parents)], middle[parents], last[parents]]
        triple = Listed(columns, triple_codes[: len(parents)], tables[1])
        return cls(
            data[at + 4 :].decode().split("\0")[:words],
            _plain(unigrams["prob"][:-1]),
            [pair, triple],
        )

    def model(self, name: str, vocabulary: Vocabulary) -> NGramModel:
        """Over another vocabulary. The share of the words that it lacks is passed down."""
        # Speech has no punctuation, and where it ends, writing has a full stop.
        written = ["." if word == END else word for word in self.words]
        ids, width = vocabulary.find_all(written).astype(np.int64), vocabulary.size
        unigrams = np.zeros(width)
        unigrams[ids[ids >= END_ID]] = self.unigrams[ids >= END_ID]
        tables = [NGramTable(np.arange(width), width)]
        probs: list[Floats] = [unigrams]
        for listed in self.longer:
            contexts: Ints
            contexts, *middle, words = (ids.take(column) for column in listed.columns)
            kept = (contexts >= START_ID) & (words >= END_ID)
            for column in middle:
                kept &= column >= END_ID
                contexts = tables[-1].find(contexts * kept, column * kept)
                kept &= contexts < len(tables[-1])
            keys = (contexts * width + words) << _CODE_BITS | listed.codes
            tables.append(NGramTable(sort(keys[kept]), width, _CODE_BITS))
            probs.append(listed.probs)
        return NGramModel(name, vocabulary, from_probabilities(tables, probs), ArpaBackoff())


def _plain(logs: Floats) -> Floats:
    return np.power(1.0001, logs, dtype=float)


def _unpack(data: bytes, at: int, count: int, widths: list[int]) -> tuple[list[Ints], int]:
    """The fields of `count` bit-packed records, and where the next array starts."""
    windows = np.ndarray(len(data) - at - 7, "<i8", data, at, (1,))
    starts = np.arange(count) * sum(widths)
    fields = []
    for width in widths:
        fields.append(windows[starts >> 3] >> (starts & 7) & ((1 << width) - 1))
        starts += width
    return fields, at + (count * sum(widths) + 7) // 8 + 8
