"""Reads the general English trigram that CMU ships with PocketSphinx.

The file is a bit-packed trie that leads from a word back through its history. Probabilities are
16-bit indexes into tables of logarithms to base 1.0001. PocketSphinx's own ARPA writer crashes on
it, so it is unpacked here; a test holds the result to the library's `prob`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foretype.errors import SourceError
from foretype.ngram.estimation import from_probabilities
from foretype.ngram.level import NGramTable
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import ArpaBackoff
from foretype.support.arrays import Floats, Ints, blocks, sort
from foretype.text.tokenizers.base import END
from foretype.text.vocabulary import END_ID, START_ID, Vocabulary

_MAGIC = b"Trie Language Model\x03"
_CODE_BITS = 16
_BLOCK = 1 << 17
_UNIGRAM = np.dtype([("prob", "<f4"), ("backoff", "<f4"), ("children", "<u4")])


@dataclass(frozen=True)
class Listed:
    """The n-grams of one order: a column of word numbers a place, and coded probabilities."""

    columns: list[Ints]
    codes: Ints
    probs: Floats


@dataclass(frozen=True)
class _Records:
    """An array of bit-packed records."""

    start: int  # in bytes
    count: int
    widths: list[int]  # of the fields, in bits

    @property
    def end(self) -> int:
        return self.start + (self.count * sum(self.widths) + 7) // 8 + 8

    def field(self, data: memoryview, number: int, count: int) -> Ints:
        """One field of the first `count` records."""
        windows = np.ndarray(self.end - self.start - 7, "<i8", data, self.start, (1,))
        values = np.empty(count, np.int32)
        for block in blocks(count, _BLOCK):
            bits = np.arange(block.start, block.stop) * sum(self.widths) + sum(self.widths[:number])
            values[block] = windows[bits >> 3] >> (bits & 7) & ((1 << self.widths[number]) - 1)
        return values


class SphinxTrigram:
    """Opening it reads the words alone, as the longer n-grams take much memory."""

    def __init__(self, path: Path) -> None:
        self._data = data = np.memmap(path, mode="r").data
        if data[: len(_MAGIC)] != _MAGIC:
            raise SourceError(
                f"{path} is not the trigram that Foretype expects. Reinstall pocketsphinx."
            )
        words, pairs, triples = np.frombuffer(data, "<u4", 3, len(_MAGIC)).tolist()
        at = len(_MAGIC) + 16
        self._tables = _plain(np.frombuffer(data, "<f4", 3 << _CODE_BITS, at).reshape(3, -1)[::2])
        at += 12 << _CODE_BITS
        self._unigrams = np.frombuffer(data, _UNIGRAM, words + 1, at)
        fields = [words.bit_length(), _CODE_BITS, _CODE_BITS, triples.bit_length()]
        self._pairs = _Records(at + self._unigrams.nbytes, pairs + 1, fields)
        self._triples = _Records(self._pairs.end, triples + 1, fields[:2])
        self.words = bytes(data[self._triples.end + 4 :]).decode().split("\0")[:words]
        self.unigrams = _plain(self._unigrams["prob"][:-1])

    def longer(self) -> Iterator[Listed]:
        """The pairs, and then the triples."""
        data, pairs, triples = self._data, self._pairs, self._triples
        last = _parents(self._unigrams["children"])
        middle = pairs.field(data, 0, len(last))
        yield Listed([middle, last], pairs.field(data, 2, len(last)), self._tables[0])
        parents = _parents(pairs.field(data, 3, len(last) + 1))
        first, codes = (triples.field(data, number, len(parents)) for number in (0, 1))
        yield Listed([first, middle[parents], last[parents]], codes, self._tables[1])

    def model(self, name: str, vocabulary: Vocabulary, unigrams: Floats) -> NGramModel:
        """Its pairs and triples over another vocabulary, backing off to other `unigrams`."""
        # Speech has no punctuation, and where it ends, writing has a full stop.
        written = ["." if word == END else word for word in self.words]
        ids, size = vocabulary.find_all(written), vocabulary.size
        tables = [NGramTable(np.arange(size), size)]
        for listed in self.longer():
            tables.append(NGramTable(_keys(listed, ids, tables[-1]), size, _CODE_BITS))
        del listed  # the weights need its memory
        levels = from_probabilities(tables, [unigrams, *self._tables])
        return NGramModel(name, vocabulary, levels, ArpaBackoff())


def _keys(listed: Listed, ids: Ints, shorter: NGramTable) -> Ints:
    """The table keys of those n-grams whose words all have an id."""

    def block_keys(block: slice) -> Ints:
        contexts, *middle, words = (ids.take(column[block]) for column in listed.columns)
        kept = (contexts >= START_ID) & (words >= END_ID)
        for column in middle:
            kept &= column >= END_ID
            contexts = shorter.find(contexts * kept, column * kept)
            kept &= contexts < len(shorter)
        keys = np.multiply(contexts, shorter.vocab_size, dtype=np.int64) + words
        return (keys << _CODE_BITS | listed.codes[block]).compress(kept)

    return sort(np.concatenate([*map(block_keys, blocks(len(listed.codes), _BLOCK))]))


def _plain(logs: Floats) -> Floats:
    return np.power(1.0001, logs, dtype=float)


def _parents(first_children: Ints) -> Ints:
    return np.arange(len(first_children) - 1, dtype=np.int32).repeat(np.diff(first_children))
