"""Sorting and searching, arranged so that large jobs stay in the cache and use every core."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds its own scratch arrays, so more would cost memory for little gain.
THREADS = min(os.cpu_count() or 1, 4)
BLOCK = 1 << 20
_WORTH_SORTING = 2048
_WORTH_A_THREAD = 1 << 17
_ROW = 256
_TINY = 5e-324


@cache
def keep_freed_memory() -> None:
    """Call it before work with large temporary arrays.

    glibc hands freed blocks back to the kernel unless it has seen larger ones freed (mallopt(3),
    M_MMAP_THRESHOLD). Without this, page faults cost a temporary array more than its arithmetic.
    """
    np.empty(31 << 20, np.uint8)


def return_freed_memory() -> None:
    """Call it between the steps of a job whose peak matters: glibc keeps a third on top of it."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # musl keeps none, and has no such call
            ctypes.CDLL(None).malloc_trim(0)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on threads (NumPy releases the GIL), in order, reading only a little ahead."""
    keep_freed_memory()
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[Result]] = deque()
        for item in chain(first, items):
            running.append(pool.submit(work, item))
            if len(running) > THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def blocks(length: int, size: int = BLOCK) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def fill(out: NDArray[Any], compute: Callable[[slice], Any], size: int = BLOCK) -> NDArray[Any]:
    """Sets `out[block] = compute(block)` for each block, so that temporaries stay small."""

    def store(block: slice) -> None:
        out[block] = compute(block)

    size = min(size, max(len(out) // THREADS + 1, _WORTH_A_THREAD))
    deque(in_parallel(store, blocks(len(out), size)), maxlen=0)
    return out


def run_heads(values: NDArray[Any]) -> Flags:
    """Marks the first of each run of equal values."""
    heads = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=heads[1:])
    return heads


def sort(values: Ints) -> Ints:
    """Sorts in place; a large array is cut at its median and each half gets a thread."""
    if len(values) < 2 * BLOCK:
        values.sort()
        return values
    middle = len(values) // 2
    values.partition(middle)
    deque(in_parallel(np.ndarray.sort, [values[:middle], values[middle:]]), maxlen=0)
    return values


def distinct(values: Ints) -> Ints:
    """The different values, ascending. Sorts `values` in place."""
    return values.compress(run_heads(sort(values)))


def runs(values: Ints) -> tuple[Ints, Ints]:
    """The value and the length of each run of equal values."""
    starts = np.flatnonzero(run_heads(values))
    return values.take(starts), np.diff(starts, append=len(values))


def tally(values: Ints) -> tuple[Ints, Ints]:
    """The different values, ascending, and how often each occurs. Sorts `values` in place."""
    return runs(sort(values))


def count_ids(ids: Ints, size: int) -> Ints:
    """`np.bincount`, without a 64-bit copy of all the ids."""
    counts = np.zeros(size, np.int32)
    np.add.at(counts, ids, np.int32(1))
    return counts


def _nearly_ascending(keys: Ints) -> tuple[Ints, int, bool]:
    """Sorted keys with their positions in so many low bits, and whether the order is exact.

    Sorting them so is ten times faster than `argsort`, but no key may be negative.
    Keys too wide for that lose their low bits for the sort.
    """
    position_bits = len(keys).bit_length()
    lost_bits = max(0, int(keys.max(initial=0)).bit_length() + position_bits - 63)
    order = keys >> lost_bits
    order <<= position_bits
    for block in blocks(len(order), BLOCK // 16):
        order[block] |= np.arange(block.start, block.stop)
    return sort(order), position_bits, not lost_bits


def argsort(keys: Ints) -> Ints:
    order, position_bits, exact = _nearly_ascending(keys)
    order &= (1 << position_bits) - 1
    return order if exact else order.take(gather(keys, order).argsort(kind="stable"))


def gather(table: NDArray[Any], places: Ints) -> NDArray[Any]:
    """`table[places]`, on every core."""
    return fill(np.empty(len(places), table.dtype), lambda at: table.take(places[at]), BLOCK // 4)


def group(keys: Ints) -> tuple[Ints, Ints]:
    """Returns `examples` and `member`, such that `keys[examples][member] == keys`.

    The examples are ascending and distinct or, where the keys are very wide, nearly so.
    """
    packed, position_bits, exact = _nearly_ascending(keys)
    order = packed & (1 << position_bits) - 1
    heads = run_heads(packed >> position_bits if exact else keys.take(order))
    member = np.empty(len(keys), np.intp)
    member[order] = heads.cumsum(dtype=np.int32)
    member -= 1
    return order.compress(heads), member


def look_up(search: Callable[[Ints], Ints], keys: Ints) -> Ints:
    """`search(keys)`, but a long list is searched once per distinct key and in ascending order."""
    if len(keys) < _WORTH_SORTING:
        return search(keys)
    examples, member = group(keys)
    return search(keys.take(examples)).take(member)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `arange(start, start + length)` for each pair."""
    ends = lengths.cumsum()
    places: Ints = np.repeat(starts - ends + lengths, lengths)
    places += np.arange(len(places))
    return places


def narrowest(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(int(values.max(initial=0))))


def best(scores: Floats, count: int) -> list[int]:
    """Where the `count` highest positive scores are; of equal scores, the earlier comes first."""
    # The count-th highest of the rows' maxima is a floor that few scores reach.
    peaks = scores
    if len(scores) > 16 * _ROW and len(scores) > 2 * _ROW * count:
        peaks = np.maximum.reduceat(scores, np.arange(0, len(scores), _ROW))
    floor = _TINY
    if count < len(peaks):
        peaks = peaks.copy()
        peaks.partition(-count)
        floor = max(peaks.item(-count), floor)
    leaders = (scores >= floor).nonzero()[0]
    return list(leaders.take((-scores.take(leaders)).argsort(kind="stable")[:count]).tolist())
