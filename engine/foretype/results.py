"""What suggesting and scoring return; `findings` has the rest. Log-probabilities are base 2."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Token(NamedTuple):
    """A token as it stands in a text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`text` replaces the input from `start` on; it begins with a space where one is missing."""

    text: str
    start: int
    prob: float
    order: int
    kind: Literal["word", "phrase", "correction"] = "word"


@dataclass(frozen=True, slots=True)
class Outlook:
    """What the model sees at the end of a text."""

    suggestions: list[Suggestion]
    context: list[Token]  # up to n−1 tokens; fewer near a sentence's start
    end_prob: float  # P(</s> | context)
    complete: bool = False  # the word as typed is likelier than its best completion


@dataclass(frozen=True, slots=True)
class TokenScore:
    token: str
    logprob: float
    order: int
    unknown: bool
    start: int  # in the scored text; </s> has no width
    end: int


@dataclass(frozen=True, slots=True)
class Score:
    tokens: list[TokenScore]
    perplexity: float | None  # None when there are no tokens
    entropy: float | None
    logprob: float
    zero: tuple[str, ...] | None = None  # the first n-gram with probability 0


@dataclass(frozen=True, slots=True)
class Progress:
    """Sent to a `report` callback, which may raise to cancel the work."""

    message: str
    fraction: float | None = None  # None marks a note to keep on screen, not a stage


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The default `report`."""
