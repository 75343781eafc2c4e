"""A loaded network: its pieces, and its attention cache.

The cache is a tree: the text is its trunk, and guesses at what follows branch off.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from threading import RLock

import numpy as np

from foretype.errors import Error
from foretype.neural.classes import WordClasses
from foretype.neural.linear import Matrix
from foretype.neural.pieces import Pieces
from foretype.neural.transformer import Transformer
from foretype.neural.window import window_start

Branch = tuple[int, ...]  # pieces after the trunk

MOST_PIECES = 1024  # in the trunk
_MOST_BRANCHES = 192
ROOM = _MOST_BRANCHES // 2  # how many branches may be grown after each move
_CHUNK = 16  # pieces read between two chances to give up


class PieceTree:
    """A piece is run once, whether guessed or typed, until the text before it changes."""

    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer
        slots = 1 + MOST_PIECES + _MOST_BRANCHES
        self._cache = transformer.new_cache(slots)
        self._states = np.zeros((slots, transformer.width), np.float32)
        self._trunk: list[int] = []
        self._branches: list[Branch] = []  # in the order of their slots, which follow the trunk's
        self._probs: dict[Branch, Matrix] = {}

    def move_to(self, pieces: Sequence[int], checkpoint: Callable[[], None]) -> None:
        """Makes these the trunk. If `checkpoint` raises, what was read by then is kept."""
        wanted = [self._transformer.start, *pieces]
        pairs = enumerate(zip(self._trunk, wanted, strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), len(wanted))
        if shared < len(self._trunk):
            self._trunk, self._branches, self._probs = self._trunk[:shared], [], {}
        while rest := wanted[len(self._trunk) :]:
            if (rest[0],) in self._branches:
                self._follow(rest[0])
            else:
                checkpoint()
                self._read(rest[:_CHUNK])
        if len(self._branches) > _MOST_BRANCHES - ROOM:
            self._branches, self._probs = [], {}

    def _follow(self, piece: int) -> None:
        """A branch joins the trunk, and keeps its own branches."""
        first = len(self._trunk)
        kept = {
            first + place: branch[1:]
            for place, branch in enumerate(self._branches)
            if branch[0] == piece
        }
        self._cache[..., first : first + len(kept), :] = self._cache[..., list(kept), :]
        self._states[first : first + len(kept)] = self._states[list(kept)]
        self._trunk.append(piece)
        self._branches = list(kept.values())[1:]
        self._probs = {key[1:]: probs for key, probs in self._probs.items() if key[:1] == (piece,)}

    def _read(self, pieces: list[int]) -> None:
        first, count = len(self._trunk), len(pieces)
        self._branches, self._probs = [], {}
        self._states[first : first + count] = self._transformer.run(
            pieces, first + np.arange(count), self._cache, first, np.tri(count, dtype=bool)
        )
        self._trunk += pieces

    def grow(self, branches: Sequence[Branch]) -> None:
        """Runs these branches in one step. Each comes after the branch that it extends."""
        new = [branch for branch in branches if branch not in self._branches]
        if not new:
            return
        every = self._branches + new
        sees = np.array([[branch[: len(other)] == other for other in every] for branch in new])
        positions = len(self._trunk) - 1 + np.array([len(branch) for branch in new])
        slot = len(self._trunk) + len(self._branches)
        pieces = [branch[-1] for branch in new]
        states = self._transformer.run(pieces, positions, self._cache, slot, sees)
        self._states[slot : slot + len(new)] = states
        self._probs.update(zip(new, self._transformer.next_probs(states), strict=True))
        self._branches = every

    def after(self, branch: Branch = ()) -> Matrix:
        """The distribution of the piece after a grown branch, or after the trunk."""
        if not branch and branch not in self._probs:
            [self._probs[()]] = self.along([len(self._trunk) - 1])
        return self._probs[branch]

    def along(self, lengths: Sequence[int]) -> Matrix:
        """The distributions after so many of the trunk's pieces."""
        return self._transformer.next_probs(self._states[list(lengths)])


class Network:
    """Hold `lock` while using `tree`."""

    def __init__(self, folder: Path) -> None:
        transformer = Transformer(folder)
        self.pieces = Pieces(folder, transformer.vocab_size)
        self.tree = PieceTree(transformer)
        self.lock = RLock()
        self.classes = lru_cache(maxsize=2)(partial(WordClasses, self.pieces))

    def read(self, pieces: Sequence[int], checkpoint: Callable[[], None]) -> None:
        self.tree.move_to(pieces[_first_read(len(pieces)) :], checkpoint)

    def along(self, pieces: Sequence[int], lengths: Sequence[int]) -> Iterator[Matrix]:
        """The distribution after each of some beginnings of the pieces, the shortest first."""
        for first, group in groupby(lengths, _first_read):
            some = list(group)
            try:
                with self.lock:
                    self.read(pieces[: some[-1]], lambda: None)
                    rows = self.tree.along([length - first for length in some])
            except Exception as error:  # the runtime's own would end the app
                raise Error(stopped_by(error)) from error
            yield from rows


def stopped_by(error: Exception) -> str:
    return f"The neural part has stopped ({str(error) or type(error).__name__})."


def _first_read(length: int) -> int:
    return window_start(length, MOST_PIECES // 2)
