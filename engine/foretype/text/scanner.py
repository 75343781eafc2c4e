"""Cuts megabytes of text at its spaces, without making a Python string for each piece."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from foretype.support.arrays import Ints, group, ranges, run_heads

PADDING = 32  # so many bytes can be read from any piece's start, even the last
_BLOCK_CHARACTERS = 1 << 19
_SLOT_BITS = 18
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD, _GOLDEN = np.uint64(0xFF51AFD7ED558CCD), np.uint64(0x9E3779B97F4A7C15)


class Pieces(NamedTuple):
    """The pieces of a UTF-8 text, by where they stand in it."""

    data: Ints
    starts: Ints
    lengths: Ints

    def pick(self, which: Ints | slice) -> "Pieces":
        return Pieces(self.data, self.starts[which], self.lengths[which])

    def strings(self) -> list[str]:
        joined = self.data.take(ranges(self.starts, self.lengths + 1))
        joined[(self.lengths + 1).cumsum() - 1] = 0
        return joined.tobytes().decode(errors="surrogatepass").split("\0")[:-1]

    def eight_bytes(self, offsets: Ints, remaining: Ints) -> Ints:
        """The bytes from each offset as one number, cut off after `remaining` of them."""
        windows = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        loaded: Ints = windows[offsets]
        loaded &= _LOW_BYTES.take(remaining, mode="clip")
        return loaded

    def hashes(self) -> Ints:
        """63 bits for each piece. Like KenLM, we take equal hashes for equal words."""
        hashes = _mix(self.eight_bytes(self.starts, self.lengths))
        long = np.flatnonzero(self.lengths > 8)
        if len(long):
            lengths = self.lengths[long]
            more = (lengths - 1) >> 3
            inward = ranges(np.ones_like(more), more) << 3
            rest = self.eight_bytes(
                self.starts[long].repeat(more) + inward, lengths.repeat(more) - inward
            )
            rest += _mix(inward.view(np.uint64))
            hashes[long] += np.add.reduceat(_mix(_mix(rest)), more.cumsum() - more)
        hashes >>= 1
        return hashes.view(np.int64)


def _mix(values: Ints) -> Ints:
    values *= _GOLDEN
    values ^= values >> 32
    values *= _ODD
    return values


def _padded(encoded: bytes) -> Ints:
    return np.frombuffer(b"".join([b" ", encoded, bytes(PADDING)]), np.uint8)


def cut_at_spaces(encoded: bytes) -> Pieces:
    data = _padded(encoded)
    space = (data == 32) | (data - 9 < 5) | (data == 0)
    edges = np.flatnonzero(space[1:] != space[:-1])
    return Pieces(data, edges[::2] + 1, edges[1::2] - edges[::2])


def cut_at_nuls(packed: Ints) -> Pieces:
    data = _padded(packed.tobytes())
    ends = np.append(0, (data[: len(packed) + 2] == 0).nonzero()[0])
    return Pieces(data, ends[:-1] + 1, np.diff(ends) - 1)


def cut_into_characters(encoded: bytes) -> Pieces:
    data = _padded(encoded)
    starts = np.flatnonzero(data & 0xC0 != 0x80)[1:]
    cut = Pieces(data, starts[:-1], np.diff(starts))
    first = data[cut.starts]
    return cut.pick(np.flatnonzero((first != 0) & (first != 10) & (first != 13)))


class PieceIndex:
    """Numbers the distinct pieces of a text in the order in which blocks bring them.

    It finds most pieces with one probe of a table, and sorts and searches only for the rest.
    """

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.bytes = 0  # of the pieces that it holds
        self._hashes = np.array([np.iinfo(np.int64).max])  # ascending; the last stops a search
        self._numbers = np.array([-1], np.int32)
        self._slot_hashes = np.full(1 << _SLOT_BITS, -1)
        self._slot_numbers = np.zeros(1 << _SLOT_BITS, np.int32)

    def numbers(self, cut: Pieces, hashes: Ints) -> Ints:
        slots = hashes >> 63 - _SLOT_BITS
        numbers = self._slot_numbers.take(slots)
        missed = np.flatnonzero(self._slot_hashes.take(slots) != hashes)
        examples, member = group(hashes.take(missed))
        examples = missed.take(examples)
        numbers[missed] = self._search(cut.pick(examples), hashes.take(examples)).take(member)
        winners = examples[run_heads(slots.take(examples))]  # they ascend, so one for each slot
        self._slot_hashes[slots[winners]] = hashes[winners]
        self._slot_numbers[slots[winners]] = numbers[winners]
        return numbers

    def _search(self, cut: Pieces, hashes: Ints) -> Ints:
        """The numbers of pieces whose hashes nearly ascend. New ones get the next numbers."""
        places = self._hashes.searchsorted(hashes)
        numbers = self._numbers.take(places)
        unseen = np.flatnonzero(self._hashes.take(places) != hashes)
        if len(unseen):
            unseen = unseen[hashes[unseen].argsort(kind="stable")]
            first = run_heads(hashes[unseen])
            numbers[unseen] = first.cumsum() + (len(self.pieces) - 1)
            new = unseen[first]
            self.pieces += cut.pick(new).strings()
            self.bytes += int(cut.lengths[new].sum())
            self._hashes = np.insert(self._hashes, places[new], hashes[new])
            self._numbers = np.insert(self._numbers, places[new], numbers[new])
        return numbers


def text_blocks(texts: Iterable[str], separator: str) -> Iterator[str]:
    """The texts, each ended by a line end, regrouped into blocks that fit the CPU's cache."""
    # Between two words no rule looks across the cut.
    place = re.compile(r"(?<=\w) (?=\w)|(?<=\n)" if separator else "")
    waiting: list[str] = []
    size = 0
    for text in texts:
        start = 0
        while len(text) - start > 2 * _BLOCK_CHARACTERS:
            if not (found := place.search(text, start + _BLOCK_CHARACTERS)):
                break
            end = found.start()
            yield "".join([*waiting, text[start:end]])
            waiting, size, start = [], 0, end
        waiting += [text[start:], "\n"]
        size += len(text) - start
        if size >= _BLOCK_CHARACTERS // 2:
            yield "".join(waiting)
            waiting, size = [], 0
    if waiting:
        yield "".join(waiting)
