"""What suggesting and scoring return. Log-probabilities are base 2.

Defining a dataclass takes nearly a millisecond, so the results that a start can do without are in
this package's other modules.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from foretype.tabular import Tabular
from foretype_corpora.progress import Progress as Progress
from foretype_corpora.progress import Report as Report
from foretype_corpora.progress import silent as silent

# A smoothing method's: one for all orders, or one for each from the unigram's up.
Parameter = float | tuple[float, ...]


class Token(NamedTuple):
    """A token as it stands in a text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Suggestion(Tabular):
    """`text` replaces the input from `start` on; it begins with a space where one is missing."""

    text: str
    start: int
    prob: float
    order: int
    kind: Literal["word", "phrase", "correction"] = "word"
    neural: bool = False  # the counts alone would not have listed it


@dataclass(frozen=True, slots=True)
class Outlook(Tabular):
    """What the model sees at the end of a text."""

    suggestions: list[Suggestion]
    context: list[Token]  # up to n−1 tokens; fewer near a sentence's start
    end_prob: float  # P(</s> | context)
    complete: bool = False  # the word as typed is likelier than its best completion


@dataclass(frozen=True, slots=True)
class TokenScore(Tabular):
    token: str
    logprob: float
    order: int
    unknown: bool
    start: int  # in the scored text; </s> has no width
    end: int


@dataclass(frozen=True, slots=True)
class Score(Tabular):
    tokens: list[TokenScore]
    perplexity: float | None  # None when there are no tokens
    entropy: float | None
    logprob: float
    zero: tuple[str, ...] | None = None  # the first n-gram with probability 0


def abridged(notes: Sequence[str], most: int = 3) -> list[str]:
    """The first few notes, and how many more there are."""
    if len(notes) <= most + 1:
        return list(notes)
    return [*notes[:most], f"There are {len(notes) - most:,} more notes."]
