"""What the API returns. Log-probabilities are base 2."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

from foretype.tabular import Tabular, html_table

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


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with one entry for each text."""

    logprob: "NDArray[np.floating[Any]]"
    tokens: "NDArray[np.integer[Any]]"  # with each </s>
    unknown: "NDArray[np.integer[Any]]"
    perplexity: "NDArray[np.floating[Any]]"  # NaN where there are no tokens

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def rows(self) -> list[dict[str, float]]:
        """A row for each text, as `pandas.DataFrame` takes them."""
        columns = [column.tolist() for column in vars(self).values()]
        return [dict(zip(vars(self), row, strict=True)) for row in zip(*columns, strict=True)]

    def _repr_html_(self) -> str:
        shown = zip(*(column[:100].tolist() for column in vars(self).values()), strict=True)
        return html_table(f"Scores of {len(self):,} texts", list(vars(self)), shown)


@dataclass(frozen=True, slots=True)
class Evaluation(Tabular):
    tokens: int
    unknown: int
    entropy: float
    perplexity: float
    perplexity_known: float
    unknown_rate: float
    sentences: int
    matched: dict[int, int]  # order → tokens whose longest n-gram had that length
    seen_sentences: int | None  # also in the training text; None without a fingerprint
    zero: tuple[str, ...] | None = None
    top1: float | None = None
    top5: float | None = None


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
class Follower(Tabular):
    """A token that may come next."""

    token: str
    prob: float
    count: int | None = None  # after this very context, where the model has counts


@dataclass(frozen=True, slots=True)
class Draw(Tabular):
    """One step of a walk."""

    token: str
    prob: float  # its chance in the distribution that was drawn from
    roll: float | None  # the random number in [0, 1); None when the caller chose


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


@dataclass(frozen=True, slots=True)
class Progress:
    """Sent to a `report` callback, which may raise to cancel the work."""

    message: str
    fraction: float | None = None  # None marks a note to keep on screen, not a stage

    @property
    def doubts_encoding(self) -> bool:
        """Whether it says that a text may have been read with the wrong letters."""
        return self.fraction is None and "--encoding" in self.message


Report = Callable[[Progress], None]


def abridged(notes: Sequence[str], most: int = 3) -> list[str]:
    """The first few notes, and how many more there are."""
    if len(notes) <= most + 1:
        return list(notes)
    return [*notes[:most], f"There are {len(notes) - most:,} more notes."]


def silent(progress: Progress) -> None:
    """The default `report`. It keeps quiet, unless a text may have been misread."""
    if progress.doubts_encoding:
        warnings.warn(progress.message, UnicodeWarning, stacklevel=2)
