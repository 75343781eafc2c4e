"""Turns any amount of text into arrays of numbers: `<s> … </s> <s> … </s>`.

Threads cut the text at its spaces into pieces. An `Encoder` then numbers the pieces, applies the
tokenizer's rules once to each distinct one, and puts the markers around each sentence.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from foretype.errors import SourceError
from foretype.support.arrays import Flags, Ints, distinct, in_parallel, ranges
from foretype.text.scanner import (
    PieceIndex,
    Pieces,
    cut_at_spaces,
    cut_into_characters,
    text_blocks,
)
from foretype.text.tokenizers.base import END, GAPS, START, Tokenizer, as_text
from foretype.text.tokenizers.prose import KEPT_SPACES
from foretype.text.vocabulary import END_ID, SPECIALS, START_ID, Vocabulary

_NO_GAP = "\0"  # before a token that touches the last one; no token holds it
_MOST_PIECES, _MOST_BYTES = 1 << 20, 1 << 25  # that batches remember, before starting afresh


@dataclass(frozen=True)
class Stream:
    """`ids` index `spellings`: the special tokens, then each token as it was written.

    Where spacing is learned, a spelling is listed once for each gap that came before it, and `gaps`
    has those as places in `GAPS`.
    """

    ids: Ints
    spellings: list[str]
    gaps: Ints | None = None

    def sentence_starts(self) -> Ints:
        return np.flatnonzero(self.ids == START_ID)

    def select(self, sentences: Sequence[int]) -> "Stream":
        starts = self.sentence_starts()
        lengths = np.diff(starts, append=len(self.ids))
        chosen = np.asarray(sentences, np.intp)
        return replace(self, ids=self.ids[ranges(starts[chosen], lengths[chosen])])

    def token_lists(self) -> list[list[str]]:
        tokens = np.array(self.spellings, object)[self.ids].tolist()
        starts = self.sentence_starts().tolist()
        ends = [*starts[1:], len(tokens)]
        return [tokens[start + 1 : end - 1] for start, end in zip(starts, ends, strict=False)]


def _numbering() -> defaultdict[str, int]:
    """Gives each new token the next number."""
    numbers = count()
    return defaultdict(numbers.__next__, zip(SPECIALS, numbers, strict=False))


class Splitter:
    """Applies a prose tokenizer's rules once to each distinct piece."""

    def __init__(self, tokenizer: Tokenizer, pieces: list[str], with_gaps: bool = False) -> None:
        self._with_gaps = with_gaps
        self.numbering = _numbering()
        self._tokenizer, self._pieces = tokenizer, pieces
        self._edges = np.zeros((2, 0), np.int8)
        # Where each variant's tokens stand in `_tokens`. A piece has two variants, because it may
        # split differently at a sentence's end: 2 × its number + whether it is last.
        self._starts = self._lengths = np.zeros(0, np.int32)
        self._tokens = np.zeros(0, np.int32)
        self._tail = 0

    def split(self, numbers: Ints, first: Flags, ends_line: bool) -> tuple[Ints, Flags]:
        """The tokens of these pieces, and which of them begin a sentence."""
        if fresh := self._pieces[self._edges.shape[1] :]:
            bare = map(str.lstrip, fresh, repeat(KEPT_SPACES))
            edges = np.frombuffer(
                bytes(chain.from_iterable(map(self._tokenizer.edges, bare))), np.int8
            )
            self._edges = np.hstack([self._edges, edges.reshape(-1, 2).T])
            self._starts = np.pad(self._starts, (0, 2 * len(fresh)))
            self._lengths = np.pad(self._lengths, (0, 2 * len(fresh)))
        numbers = numbers.astype(np.intp)  # or else each `take` converts them
        heads, tails = self._edges[0].take(numbers), self._edges[1].take(numbers)
        first[1:] |= tails[:-1] > heads[1:]
        first[0] |= self._tail > heads[0]
        self._tail = tails[-1]
        variants = numbers * 2
        if self._tokenizer.splits_last_piece_differently:
            variants += np.append(first[1:], ends_line or self._tail > 0)
        lengths = self._lengths.take(variants)
        new = np.flatnonzero(lengths == 0)
        self._learn(distinct(variants.take(new)))
        lengths[new] = self._lengths.take(variants.take(new))
        tokens = self._tokens.take(ranges(self._starts.take(variants), lengths))
        opening = np.zeros(len(tokens), bool)
        opening[(lengths.cumsum() - lengths)[first]] = True
        return tokens, opening

    def _learn(self, missing: Ints) -> None:
        pieces = map(self._pieces.__getitem__, (missing >> 1).tolist())
        split, with_gaps = self._tokenizer.split, self._with_gaps
        tokens: list[str] = []  # flat, because a list for each piece keeps the collector busy
        starts = []
        for piece, last in zip(pieces, (missing & 1).astype(bool).tolist(), strict=True):
            starts.append(len(tokens))
            own = split(bare := piece.lstrip(KEPT_SPACES), last)
            if with_gaps and (len(own) > 1 or bare is not piece):
                # Each token begins with its gap, unless that is a space.
                tokens.append(piece.removesuffix(bare) + own[0])
                tokens += map(_NO_GAP.__add__, own[1:])
            else:
                tokens += own
        self._lengths[missing] = np.diff(starts, append=len(tokens))
        self._starts[missing] = np.add(starts, len(self._tokens))
        numbers = np.fromiter(map(self.numbering.__getitem__, tokens), np.int32)
        self._tokens = np.concatenate([self._tokens, numbers])

    def without_gaps(self, stream: Stream) -> Stream:
        if not self._with_gaps:
            return stream
        spellings = stream.spellings
        gaps = np.full(len(spellings), GAPS.index(" "), np.int32)
        numbers = {gap or _NO_GAP: number for number, gap in enumerate(GAPS)}
        for place in [place for place, each in enumerate(spellings) if each[0] in numbers]:
            gaps[place], spellings[place] = numbers[spellings[place][0]], spellings[place][1:]
        return Stream(stream.ids, spellings, gaps)


class Block(NamedTuple):
    """Some text, cut into pieces."""

    pieces: Pieces
    hashes: Ints
    line_ends: Ints  # how many pieces stand before each


def _cut(tokenizer: Tokenizer, text: str) -> Block:
    cut_up = cut_at_spaces if tokenizer.separator else cut_into_characters
    pieces = cut_up(text.encode(errors="surrogatepass").replace(b"\r", b"\n"))
    line_ends = pieces.starts.searchsorted(np.flatnonzero(pieces.data == ord("\n")))
    return Block(pieces, pieces.hashes(), line_ends)


class Encoder:
    """Numbers the spellings of a text's blocks, which must come in order."""

    def __init__(self, tokenizer: Tokenizer, with_gaps: bool = False) -> None:
        self._index = PieceIndex()
        self._index.pieces += SPECIALS  # only to take up their numbers: no piece will match them
        pieces = self._index.pieces
        self.splitter = Splitter(tokenizer, pieces, with_gaps) if tokenizer.prose else None
        self._new_line = True

    @property
    def is_full(self) -> bool:
        return len(self._index.pieces) > _MOST_PIECES or self._index.bytes > _MOST_BYTES

    def encode(self, block: Block) -> tuple[Ints, Ints]:
        """The numbers as `_marked` gives them, and the pieces that begin a sentence."""
        first = np.zeros(len(block.hashes) + 1, bool)
        first[0], first[block.line_ends] = self._new_line, True
        first, self._new_line = first[:-1], first.item(-1)
        numbers, opening = self._index.numbers(block.pieces, block.hashes), first
        if self.splitter and len(first):  # it also marks the sentences inside a line in `first`
            numbers, opening = self.splitter.split(numbers, first, self._new_line)
        return _marked(numbers, np.flatnonzero(opening)), np.flatnonzero(first)

    def spellings(self, start: int) -> list[str]:
        """Those from a number on, which is past the special tokens."""
        found = self.splitter.numbering if self.splitter else self._index.pieces
        return list(map(as_text, islice(reversed(found), len(found) - start)))[::-1]


def _marked(numbers: Ints, starts: Ints) -> Ints:
    """The numbers with `</s> <s>` before each start, so that a sentence may go on in the next."""
    starts = starts + np.arange(0, 2 * len(starts), 2)
    marked = np.empty(len(numbers) + 2 * len(starts), np.int32)
    is_token = np.ones(len(marked), bool)
    is_token[starts] = is_token[starts + 1] = False
    marked[is_token], marked[starts], marked[starts + 1] = numbers, END_ID, START_ID
    return marked


def _joined(parts: Iterable[Ints]) -> Ints:
    """Parts from `_marked` as one stream. Their first `</s>` belongs at the end."""
    return np.concatenate([*parts, [END_ID]], dtype=np.int32)[1:]


def read_texts(texts: Iterable[str], tokenizer: Tokenizer) -> Stream:
    encoder = Encoder(tokenizer, with_gaps=tokenizer.folds_case)
    spaced = (tokenizer.space_pieces(tokenizer.join_lines(text)) for text in texts)
    blocks = in_parallel(partial(_cut, tokenizer), text_blocks(spaced, tokenizer.separator))
    ids = _joined(encoder.encode(block)[0] for block in blocks)
    stream = Stream(ids, [*SPECIALS, *encoder.spellings(len(SPECIALS))])
    return encoder.splitter.without_gaps(stream) if encoder.splitter else stream


def sentence_tokens(sentence: Iterable[Any]) -> list[str]:
    """A token list as strings, less its padding: one marker at each end, or n−1."""
    tokens = list(sentence)
    if kinds := set(map(type, tokens)) - {str}:
        for kind in kinds:
            if not issubclass(kind, Hashable) or issubclass(kind, bytes | None):
                raise SourceError(f"Expected a token, not {kind.__name__}.")
        tokens = list(map(str, tokens))
    start, end = 0, len(tokens)
    while start < end and tokens[start] == START:
        start += 1
    while start < end and tokens[end - 1] == END:
        end -= 1
    tokens = tokens[start:end]
    return list(map(as_text, tokens)) if START in tokens or END in tokens else tokens


def read_token_lists(sentences: Iterable[Iterable[Any]]) -> tuple[Stream, Ints]:
    """The stream, and the places of the lists that it holds, which are those with tokens."""
    numbering = _numbering()
    numbers: list[int] = []
    edges = [0]
    for sentence in sentences:
        numbers += map(numbering.__getitem__, sentence_tokens(sentence))
        edges.append(len(numbers))
    if "" in numbering or "\0" in "".join(numbering):
        raise SourceError("A token is empty or holds a NUL character. Remove or rename it.")
    filled = np.flatnonzero(np.diff(edges))
    marked = _marked(np.array(numbers, np.int32), np.take(edges, filled))
    return Stream(_joined([marked]), list(numbering)), filled


def refuse_table_rows(stream: Stream) -> None:
    """Rows without names, as from SQL or `enumerate`, would pass for token lists.

    But they are all of one length, and most hold a text of several words that no other row has.
    """
    lengths = np.diff(stream.sentence_starts(), append=len(stream.ids))
    if len(set(lengths.tolist())) == 1:
        texts = [at for at, each in enumerate(stream.spellings) if each.strip().count(" ") > 1]
        if len(texts) > max(len(lengths) / 2, 0.8 * np.isin(stream.ids, texts).sum()):
            raise SourceError(
                f"Expected a token, not the text {stream.spellings[texts[0]][:40]!r}. If these are "
                "a table's rows, give its column of texts. If they are tokens, join their words."
            )


class EncodedTexts(NamedTuple):
    ids: list[Ints]  # a stream for each vocabulary, with −1 for a word that it lacks
    sentence_texts: Ints  # the number of the text that each sentence is in
    text_count: int


def encode_batches(
    batches: Iterable[Sequence[str]], vocabularies: Sequence[Vocabulary]
) -> Iterator[EncodedTexts]:
    """Each batch of texts in the ids of each vocabulary, in bounded memory."""
    tokenizer, encoder = vocabularies[0].tokenizer, None
    for block, text_ends in in_parallel(partial(_cut_batch, tokenizer), batches):
        if encoder is None or encoder.is_full:
            encoder = Encoder(tokenizer)
            tables: list[Ints] = [np.arange(len(SPECIALS), dtype=np.int32)] * len(vocabularies)
        marked, openers = encoder.encode(block)
        new, numbers = encoder.spellings(len(tables[0])), _joined([marked])
        tables = [
            np.append(table, vocabulary.ids_of(new))
            for table, vocabulary in zip(tables, vocabularies, strict=True)
        ]
        ids = [table.take(numbers) for table in tables]
        yield EncodedTexts(ids, text_ends.searchsorted(openers, "right"), len(text_ends))


def _cut_batch(tokenizer: Tokenizer, texts: Sequence[str]) -> tuple[Block, Ints]:
    """The texts as one block, and how many pieces there are up to the end of each."""
    texts = [text.rstrip("\r\n") for text in texts]  # so a file's lines take the quick way too
    joined = "\n".join([*texts, ""])
    last_lines: Ints | slice = slice(None)
    if joined.count("\n") > len(texts) or "\r" in joined or "s>" in joined:
        texts = [tokenizer.join_lines(text).replace("\r", "\n") for text in texts]
        last_lines = np.cumsum([text.count("\n") + 1 for text in texts]) - 1
        joined = "\n".join([*texts, ""])
    block = _cut(tokenizer, tokenizer.space_pieces(joined))
    return block, block.line_ends[last_lines]
