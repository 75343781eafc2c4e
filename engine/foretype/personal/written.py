"""How the user wrote some sentences: the capitals and apostrophes that the memory keeps."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from foretype.text.case import is_evidence, is_heading, is_opening
from foretype.text.habits import last_apostrophe
from foretype.text.tokenizers.base import Tokenizer

# The votes of one use in running text, which a spelling needs. Capitals in a heading or for
# emphasis get one vote, so they have to be written twice.
FULL_VOTE = 2


class Written(NamedTuple):
    forms: dict[str, str]  # each token's commonest spelling
    pairs: dict[tuple[str, str, str], int]  # the votes for (previous token, token, spelling)
    apostrophes: dict[str, int]


class SpellingCounts:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._uses: Counter[tuple[str, str, bool]] = Counter()  # previous, spelling, in a heading

    def add(self, spellings: Sequence[str], times: int) -> None:
        heading = is_heading(spellings)
        for previous, spelling in zip(["", *spellings], spellings, strict=False):
            self._uses[previous, spelling, heading] += times

    def written(self, in_model: Callable[[str], bool]) -> Written:
        """A heading decides the form only of a word that the model lacks."""
        spellings = list({each for use in self._uses for each in use[:2]})
        tokens = dict(zip(spellings, self._tokenizer.normalise_all(spellings), strict=True))
        forms: Counter[str] = Counter()
        pairs: Counter[tuple[str, str, str]] = Counter()
        apostrophes: Counter[str] = Counter()
        for (previous, spelling, heading), uses in self._uses.items():
            token = tokens[spelling]
            form = spelling if spelling == token else self._tokenizer.tidy(spelling)
            if "'" in token and (mark := last_apostrophe(spelling)):
                apostrophes[mark] += uses
            if not is_evidence(form, leading=not previous or is_opening(previous)):
                continue
            doubtful = form != token and (heading or is_emphatic(form))
            pairs[tokens[previous], token, form] += uses * (1 if doubtful else FULL_VOTE)
            if not (doubtful and in_model(token)):
                forms[form] += uses
        by_use = forms.most_common()[::-1]
        usual = {self._tokenizer.normalise(form): form for form, _ in by_use}
        return Written(usual, pairs, apostrophes)


def is_emphatic(form: str) -> bool:
    return len(form) > 1 and form.isupper()
