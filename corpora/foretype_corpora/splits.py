"""Which sentences go to the training, dev and test parts."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from foretype_corpora.errors import CorpusError


def split_indices(
    count: int, ratio: Sequence[float] = (80, 10, 10), striped: bool = False
) -> tuple[Sequence[int], ...]:
    """Share out `range(count)` in the given ratio: in blocks, or spread evenly if `striped`."""
    sizes = _sizes(count, ratio)
    if not striped:
        return tuple(range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
    # Each part spaces its turns evenly over (0, 1); the sentences are dealt in order of turn.
    turns = [(turn + 0.5) / size for size in sizes for turn in range(size)]
    owners = [part for part, size in enumerate(sizes) for _ in range(size)]
    parts: tuple[list[int], ...] = tuple([] for _ in sizes)
    for index, turn in enumerate(sorted(range(count), key=turns.__getitem__)):
        parts[owners[turn]].append(index)
    return parts


def _sizes(count: int, ratio: Sequence[float]) -> list[int]:
    if not 0 < sum(ratio) < float("inf") or min(ratio) < 0:
        raise CorpusError("A split needs shares of 0 or more, not all 0, such as 80/10/10.")
    needed = sum(share > 0 for share in ratio)
    if count < needed:
        raise CorpusError(
            f"A split into {needed} parts needs at least {needed} sentences, and the text has "
            f"{count}. Use a longer text."
        )
    shares = list(accumulate(ratio, initial=0))
    cuts = [round(count * (share / shares[-1])) for share in shares]
    sizes = [end - start for start, end in pairwise(cuts)]
    for part, share in enumerate(ratio):
        if share > 0 and sizes[part] == 0:
            sizes[sizes.index(max(sizes))] -= 1
            sizes[part] = 1
    return sizes
