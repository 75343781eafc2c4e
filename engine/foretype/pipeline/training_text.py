"""A text that is ready to be counted."""

from dataclasses import dataclass

import numpy as np

from foretype.ngram.counting import count_ngrams
from foretype.ngram.estimation import estimate
from foretype.ngram.fingerprint import Fingerprint
from foretype.ngram.kinds import Smoothing
from foretype.ngram.model import NGramModel
from foretype.results import Progress, Report, silent
from foretype.support.arrays import Ints
from foretype.text.vocabulary import START_ID, Vocabulary


@dataclass(frozen=True)
class TrainingText:
    name: str
    vocabulary: Vocabulary
    ids: Ints

    def ngram(
        self, order: int, method: Smoothing, prune: int = 0, report: Report = silent
    ) -> NGramModel:
        report(Progress("Counting", 0.0))
        fingerprint = Fingerprint.of(self.ids)
        counts = count_ngrams(self.ids, self.vocabulary.size, order)
        report(Progress("Counting", 0.7))
        levels = estimate(counts, method, self.vocabulary.size - 1, prune)
        tokens = int(np.count_nonzero(self.ids != START_ID))
        return NGramModel(self.name, self.vocabulary, levels, method, tokens, fingerprint)
