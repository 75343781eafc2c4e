"""A loaded network, with its pieces and its attention cache."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from threading import RLock

from foretype.errors import Error, ModelFileError
from foretype.neural.classes import WordClasses
from foretype.neural.linear import Matrix
from foretype.neural.pieces import Pieces
from foretype.neural.transformer import Transformer
from foretype.neural.tree import MOST_PIECES, PieceTree
from foretype.neural.window import window_start


class Network:
    """Hold `lock` while using `tree`."""

    def __init__(self, folder: Path) -> None:
        try:
            transformer = Transformer(folder)
            self.pieces = Pieces(folder, transformer.vocab_size)
        except ModelFileError:
            raise
        except Exception as error:  # each library has errors of its own for a damaged file
            raise ModelFileError(
                f"The network in {folder} can't be loaded ({type(error).__name__}: {error}). "
                "Delete that folder and fetch it again."
            ) from error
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
