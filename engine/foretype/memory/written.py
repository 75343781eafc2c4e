"""How the user wrote some sentences: the capitals and apostrophes that the memory keeps."""

from collections import Counter
from collections.abc import Callable, Iterable
from operator import ne
from typing import NamedTuple

import numpy as np

from foretype.memory.grams import FIXED, summed
from foretype.support.arrays import Flags, Ints
from foretype.text.case import is_evidence, is_opening
from foretype.text.habits import last_apostrophe
from foretype.text.tokenizers.base import Tokenizer

# The votes of one use in running text, which a spelling needs. Capitals in a heading or for
# emphasis get one vote, so they have to be written twice.
FULL_VOTE = 2


class Written(NamedTuple):
    forms: dict[str, str]  # each token's commonest spelling
    spellings: list[str]  # the first is empty, and stands for the token itself
    votes: Ints  # rows of two places among the tokens, a place in `spellings`, and its votes
    apostrophes: dict[str, int]


class Spelled(NamedTuple):
    """Some sentences, with a marker on both sides of each."""

    spellings: list[str]  # the different ones, beginning with `FIXED`
    tokens: list[str]  # likewise
    token_of: Ints  # for each spelling
    stream: Ints  # of spellings
    in_heading: Flags

    def written(self, tokenizer: Tokenizer, in_model: Callable[[str], bool]) -> Written:
        """A heading decides the form only of a word that the model lacks."""
        tokens = [self.tokens[each] for each in self.token_of.tolist()]
        forms = [
            spelling if spelling == token else tokenizer.tidy(spelling)
            for spelling, token in zip(self.spellings, tokens, strict=True)
        ]
        places = np.flatnonzero(self.stream >= len(FIXED))
        previous, spelling = self.stream[places - 1], self.stream[places]
        apostrophes: Counter[str] = Counter()
        for each, uses in enumerate(np.bincount(spelling).tolist()):
            if "'" in tokens[each] and (mark := last_apostrophe(self.spellings[each])):
                apostrophes[mark] += uses

        leading = (previous < len(FIXED)) | _flags(map(is_opening, self.spellings))[previous]
        tells = ~leading | _flags(is_evidence(form, leading=True) for form in forms)[spelling]
        special = _flags(map(ne, forms, tokens))
        emphatic = _flags(map(is_emphatic, forms))[spelling]
        doubtful = special[spelling] & (self.in_heading[places] | emphatic)
        voting = tells & (previous >= len(FIXED))
        columns = [self.token_of[previous], self.token_of[spelling], spelling * special[spelling]]
        votes = summed([each[voting] for each in columns], np.where(doubtful, 1, FULL_VOTE)[voting])

        known = np.zeros(len(forms), bool)
        in_doubt = np.unique(spelling[doubtful]).tolist()
        known[in_doubt] = [in_model(tokens[each]) for each in in_doubt]
        # A greeting or a signature opens with a name, so there the first capital tells too.
        counted = np.bincount(spelling[(tells | doubtful) & ~(doubtful & known[spelling])])
        by_use = (-counted).argsort(kind="stable")[: np.count_nonzero(counted)][::-1].tolist()
        return Written({tokens[each]: forms[each] for each in by_use}, forms, votes, apostrophes)


def _flags(values: Iterable[bool]) -> Flags:
    return np.fromiter(values, bool)


def is_emphatic(form: str) -> bool:
    return len(form) > 1 and form.isupper()
