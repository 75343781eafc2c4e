"""Many sentences' ids laid end to end, so that NumPy can work on all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from foretype.support.arrays import Flags, Ints


@dataclass(frozen=True)
class Drawn:
    words: Ints
    lengths: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> "Drawn":
        lengths = np.fromiter(map(len, sentences), np.intp)
        return cls(np.fromiter(chain.from_iterable(sentences), np.intp), lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def rows(self) -> list[Ints]:
        edges = [0, *self.lengths.cumsum().tolist()]
        return [self.words[start:end] for start, end in pairwise(edges)]

    def only(self, sentences: Flags) -> "Drawn":
        if sentences.all():
            return self
        return Drawn(self.words[sentences.repeat(self.lengths)], self.lengths[sentences])
