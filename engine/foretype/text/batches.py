"""Turns batches of texts into ids, and keeps track of which text each sentence came from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from foretype.errors import SourceError
from foretype.support.arrays import Flags, Ints
from foretype.text.scanner import CachedPieceIndex, Pieces, cut_at_spaces, cut_into_characters
from foretype.text.stream import Framer, Splitter
from foretype.text.tokenizers.base import END, START, Tokenizer, as_text
from foretype.text.vocabulary import SPECIALS, Vocabulary

_BATCH_CHARACTERS = 1 << 20
_MOST_PIECES, _MOST_BYTES = 1 << 20, 1 << 25  # to remember, before starting afresh


class CutTexts(NamedTuple):
    pieces: Pieces
    hashes: Ints
    first: Flags  # the pieces that begin a line
    text_ends: Ints  # how many pieces there are up to the end of each text


class EncodedTexts(NamedTuple):
    ids: list[Ints]  # a stream for each vocabulary, with −1 for an unknown word
    sentence_texts: Ints  # the number of the text that each sentence is in
    text_count: int


def in_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if not isinstance(text, str):
            raise SourceError(f"Expected a text, not {type(text).__name__}.")
        batch.append(text)
        if (size := size + len(text) + 1) >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def cut_texts(texts: Sequence[str], tokenizer: Tokenizer) -> CutTexts:
    texts = [text.rstrip("\r\n") for text in texts]  # so a file's lines take the quick way too
    joined = "\n".join([*texts, ""])
    last_lines: Ints | slice = slice(None)
    if joined.count("\n") > len(texts) or "\r" in joined:
        texts = [tokenizer.join_lines(text).replace("\r", "\n") for text in texts]
        last_lines = np.cumsum([text.count("\n") + 1 for text in texts]) - 1
        joined = "\n".join([*texts, ""])
    cut_up = cut_at_spaces if tokenizer.separator else cut_into_characters
    pieces = cut_up(tokenizer.space_pieces(joined).encode(errors="surrogatepass"))
    line_ends = pieces.starts.searchsorted(np.flatnonzero(pieces.data == ord("\n")))
    first = np.zeros(len(pieces.starts) + 1, bool)
    first[0] = first[line_ends] = True
    return CutTexts(pieces, pieces.hashes(), first[:-1], line_ends[last_lines])


class Encoder:
    """Remembers the pieces that it has met, up to a bound, so that the rules run once for each."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        self._vocabularies, self._tokenizer = vocabularies, vocabularies[0].tokenizer
        self._forget()

    def _forget(self) -> None:
        self._index = index = CachedPieceIndex()
        for special in SPECIALS:
            cut = cut_at_spaces(special.encode())
            index.numbers(cut, cut.hashes())
        self._splitter = Splitter(self._tokenizer, index.pieces) if self._tokenizer.prose else None
        # The id of each spelling. `Framer` numbers a marker inside a sentence −2 or −1, so the ids
        # of those two stay at the end.
        self._ids = [each.find_all([as_text(END), as_text(START)]) for each in self._vocabularies]

    def encode(self, cut: CutTexts) -> EncodedTexts:
        if len(self._index.pieces) > _MOST_PIECES or self._index.bytes > _MOST_BYTES:
            self._forget()
        framer = Framer()
        if len(cut.first):
            numbers = self._index.numbers(cut.pieces, cut.hashes)
            if self._splitter:  # it also marks the sentences inside a line in `first`
                framer.add(*self._splitter.split(numbers, cut.first, ends_line=True))
            else:
                framer.add(numbers, cut.first)
            self._look_up_new_spellings()
        stream = framer.framed()
        texts = cut.text_ends.searchsorted(np.flatnonzero(cut.first), "right")
        return EncodedTexts([ids.take(stream) for ids in self._ids], texts, len(cut.text_ends))

    def _look_up_new_spellings(self) -> None:
        spellings = self._splitter.numbering if self._splitter else self._index.pieces
        count = len(spellings) - (len(self._ids[0]) - 2)
        new = list(islice(reversed(spellings), count))[::-1]
        self._ids = [
            np.concatenate([ids[:-2], each.find_all(each.tokenizer.normalise_all(new)), ids[-2:]])
            for ids, each in zip(self._ids, self._vocabularies, strict=True)
        ]
