"""A model mixed with the user's memory. Only learning and forgetting change it."""

import os
from collections.abc import Callable, Sequence
from threading import RLock

from foretype.lm.base import LanguageModel
from foretype.memory.components import remembered
from foretype.memory.store import UserStore
from foretype.memory.vocabulary import OpenVocabulary
from foretype.mixture.gate import tuned_gate
from foretype.mixture.model import MAIN, Mixture, adapting, by_name
from foretype.suggest.typos import PrefixIndex


class PersonalModel:
    def __init__(
        self, base: LanguageModel, memory: str | os.PathLike[str] | None, private: bool
    ) -> None:
        self.lock = RLock()
        self.revision = 0  # rises with every change, which voids what the contexts have cached
        self.words = OpenVocabulary(base)
        self.store = UserStore(self.words, memory, private)
        self.prefixes = PrefixIndex(base.vocabulary)
        # Set once a neural part is loaded: `Refiner.refine`.
        self.refine: Callable[..., None] | None = None
        parts = {MAIN: adapting(base), **by_name(remembered(self.store.counts, base))}
        self.mixture = Mixture(base.name, base.vocabulary, parts, tuned_gate("memory"))

    def remembers(self, tokens: Sequence[str]) -> bool:
        """Whether the memory holds a word or, as far as its triples can tell, a phrase."""
        counts, ids = self.store.counts, [self.words.find(token) for token in tokens]
        if not all(0 <= word < len(counts.counts) and counts.counts[word] for word in ids):
            return False
        return all(
            ids[at] in counts.after(tuple(ids[max(at - 2, 0) : at]))[0] for at in range(1, len(ids))
        )
