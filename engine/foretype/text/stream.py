"""Turns any amount of text into one array of numbers: `<s> … </s> <s> … </s>`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, repeat

import numpy as np

from foretype.errors import SourceError
from foretype.support.arrays import Flags, Ints, distinct, in_parallel, ranges
from foretype.text.scanner import (
    Grouped,
    PieceIndex,
    cut_at_spaces,
    cut_into_characters,
    text_blocks,
)
from foretype.text.tokenizers.base import END, GAPS, START, Tokenizer, as_text
from foretype.text.tokenizers.prose import KEPT_SPACES
from foretype.text.vocabulary import END_ID, SPECIALS, START_ID, UNKNOWN_ID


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


_NO_GAP = "\0"  # before a token that touches the last one; no token holds it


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


def read_texts(texts: Iterable[str], tokenizer: Tokenizer) -> Stream:
    cut_up = cut_at_spaces if tokenizer.separator else cut_into_characters

    def cut_block(text: str) -> tuple[Grouped, Flags, bool]:
        cut = cut_up(text.encode(errors="surrogatepass"))
        rest = cut.data[int(cut.starts[-1]) if len(cut.starts) else 0 :]
        return Grouped.of(cut), cut.line_starts(), bool(((rest == 10) | (rest == 13)).any())

    index = PieceIndex()
    for special in SPECIALS:
        index.number(Grouped.of(cut_at_spaces(special.encode())))
    splitter = Splitter(tokenizer, index.pieces, tokenizer.folds_case) if tokenizer.prose else None
    framer = Framer()
    new_line = True
    joined = (tokenizer.space_pieces(tokenizer.join_lines(text)) for text in texts)
    for block, first, ends_line in in_parallel(cut_block, text_blocks(joined, tokenizer.separator)):
        if len(first):
            first[0] |= new_line
            tokens = index.number(block).take(block.member)
            framer.add(*(splitter.split(tokens, first, ends_line) if splitter else (tokens, first)))
            new_line = False
        new_line |= ends_line
    if splitter:
        return splitter.without_gaps(framer.stream(list(splitter.numbering)))
    return framer.stream(index.pieces)


def read_token_lists(sentences: Iterable[Sequence[object]]) -> Stream:
    numbering, framer = _numbering(), Framer()
    tokens: list[int] = []
    starts: list[int] = []
    for sentence in sentences:
        if isinstance(sentence, str | bytes) or not isinstance(sentence, Iterable):
            raise SourceError(f"Expected a list of tokens, not {type(sentence).__name__}.")
        starts.append(len(tokens))
        tokens.extend(map(numbering.__getitem__, map(str, sentence)))
    if "" in numbering or "\0" in "".join(numbering):
        raise SourceError("A token is empty or holds a NUL character. Remove or rename it.")
    first = np.zeros(len(tokens) + 1, bool)
    first[starts] = True
    framer.add(np.array(tokens, np.int32), first[:-1])
    return framer.stream(list(numbering))


class Framer:
    """Puts the markers around each sentence."""

    def __init__(self) -> None:
        self._parts: list[Ints] = []
        self._written_markers = False

    def add(self, tokens: Ints, first: Flags) -> None:
        written = (tokens == START_ID) | (tokens == END_ID)
        if written.any():
            self._written_markers = True
            tokens = np.where(written, -tokens, tokens)
        starts = first.nonzero()[0]
        starts += np.arange(0, 2 * len(starts), 2)
        framed = np.empty(len(tokens) + 2 * len(starts), np.int32)
        is_token = np.ones(len(framed), bool)
        is_token[starts] = is_token[starts + 1] = False
        framed[is_token], framed[starts], framed[starts + 1] = tokens, END_ID, START_ID
        self._parts.append(framed)

    def framed(self) -> Ints:
        """A sentence of nothing but markers is left empty, and a marker inside one is negated."""
        # Every sentence was given `</s> <s>` in front, so the first marker belongs at the end.
        ids: Ints = np.concatenate([*self._parts, [END_ID]], dtype=np.int32)[1:]
        self._parts.clear()
        if self._written_markers:
            for written, marker, step in ((-START_ID, START_ID, 1), (-END_ID, END_ID, -1)):
                # A run of written markers is padding if it touches the marker that we added.
                along = ids[::step]
                plain = (along != written).nonzero()[0]
                touching = (along[plain] == marker).repeat(np.diff(plain, append=len(along)))
                ids = along[~(touching & (along == written))][::step]
        return ids

    def stream(self, spellings: list[str]) -> Stream:
        ids = self.framed()
        if not self._written_markers:
            return Stream(ids, spellings)
        empty = np.flatnonzero((ids[:-1] == START_ID) & (ids[1:] == END_ID))
        ids = np.delete(ids, [*empty, *(empty + 1)])
        inner = ids < UNKNOWN_ID
        ids[inner] = len(spellings) - START_ID - ids[inner]
        return Stream(ids, [*spellings, as_text(START), as_text(END)])
