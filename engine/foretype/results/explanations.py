"""What explaining returns."""

from dataclasses import dataclass
from typing import Literal

from foretype.results import Score, Tabular


@dataclass(frozen=True, slots=True)
class Follower(Tabular):
    """A token that may come next."""

    token: str
    prob: float
    count: int | None = None  # after this very context, where the model has counts


@dataclass(frozen=True, slots=True)
class Step(Tabular):
    """One order's part in a probability: `prob` = `share` + `passed` × `lower`.

    A back-off method passes nothing down to an n-gram that it found, so there `passed` is 0.
    """

    order: int
    context: tuple[str, ...]
    counted: Literal["occurrences", "contexts", "stored"]  # "stored": ARPA, which has no counts
    count: int | None
    discount: float | None
    denominator: float | None
    share: float  # (count − discount) / denominator, or the stored probability
    passed: float
    lower: float  # from the step before; the first step starts from 1 / V
    prob: float
    arithmetic: str  # `formula`, with the numbers filled in
    formula: str  # the method as a textbook writes it, with its symbols explained
    derivation: tuple[str, ...] = ()  # how the discount and the weight follow from counts


@dataclass(frozen=True, slots=True)
class Part(Tabular):
    """One part of a mixture: the mixture's probability is the sum of `weight` × `prob`."""

    name: str
    weight: float
    prob: float
    share: float  # of the mixture's probability
    steps: list[Step]  # empty unless the part is an n-gram
    classmates: list[str]  # other words in the token's class, for a part that predicts classes
    unknown_words: int = 1  # for an unknown word, `prob` is P(<unk>) divided by this


@dataclass(frozen=True, slots=True)
class Explanation(Tabular):
    token: str
    prob: float
    method: str
    padded: list[str]  # the sentence after n−1 copies of <s>
    position: int  # of the token in `padded`
    context: tuple[str, ...]
    steps: list[Step]  # shortest context first; empty for a mixture
    parts: list[Part]  # empty for a plain model
    chain: Score  # of the token's sentence
    followers: list[Follower]
