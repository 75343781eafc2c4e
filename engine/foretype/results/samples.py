"""What sampling returns."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass
from functools import cached_property

from foretype.results import Score, Tabular


@dataclass(frozen=True)
class Sentence(Tabular):
    """A sampled sentence or paragraph. `text` begins with the prompt, as it was given."""

    text: str
    recited: bool | None  # mostly training text; None without a fingerprint
    seed: int
    # Not a field, or pandas would copy the model behind it into each row.
    scorer: InitVar[Callable[[], Score]]

    def __post_init__(self, scorer: Callable[[], Score]) -> None:
        object.__setattr__(self, "_scorer", scorer)

    @cached_property
    def score(self) -> Score:
        scorer: Callable[[], Score] = vars(self)["_scorer"]
        return scorer()


@dataclass(frozen=True, slots=True)
class Draw(Tabular):
    """One step of a walk."""

    token: str
    prob: float  # its chance in the distribution that was drawn from
    roll: float | None  # the random number in [0, 1); None when the caller chose
