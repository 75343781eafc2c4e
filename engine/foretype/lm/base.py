"""The one idea: a distribution over the next token, given the tokens before it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from foretype.lm.distribution import Distribution
from foretype.lm.proposals import Proposal
from foretype.results import Parameter
from foretype.support.arrays import Flags, Floats, Ints, blocks, in_parallel
from foretype.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from foretype.results.explanations import Part, Step


class TrainingCounts(Protocol):
    """What a model knows of its training text, for sampling and explaining."""

    tokens: int  # N of the text; 0 if that is not known
    sizes: list[int]  # the number of n-grams of each order
    saw_unknown: bool  # whether the text held `<unk>`

    def neighbours(
        self, ids: Sequence[int], backward: bool = False
    ) -> Iterator[tuple[Ints, Floats]]:
        """The tokens seen after (or before) these and their counts, longest context first."""

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        """A draw from the first of `neighbours`, for each row of n−1 ids and its random number.

        `states` start at −1. They are this method's to change, and come back with their rows.
        """

    def after(self, history: Sequence[int]) -> dict[int, int] | None:
        """How often each token followed the last n−1 of a history, if that is known."""

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        """Marks the sentences that were in the training text, wholly or, if `partly`, mostly."""

    def may_contain(self, ids: Ints) -> Flags:
        """Marks the sentences that could be pieces of the training text, for all that is known."""


History = Sequence[int] | Ints
State = dict[str, Any]
Summary = TypeVar("Summary")


class TokenProbs(NamedTuple):
    """One entry for each position of a stream of ids."""

    prob: Floats
    order: Ints  # of the longest n-gram that matched
    features: list[Floats]  # one array for each of the component's `feature_names`
    unknown_prob: Floats | float = 0.0  # as an unknown word, for an id beyond the vocabulary


class Breakdown(NamedTuple):
    """How one token's probability comes about: by order, by part, or by word class."""

    steps: Sequence["Step"] = ()
    parts: Sequence["Part"] = ()
    classmates: Sequence[int] = ()


class Component(ABC):
    """Anything that a mixture can weigh: a whole model, a cache, or the user's counts."""

    name: str
    # The features tell a mixture's gate how well the component knows each context.
    feature_names: Sequence[str] = ()
    can_be_inactive = False  # it has no distribution where its first feature is 0
    open_vocabulary = False  # ids beyond the vocabulary mean something to it

    @property
    @abstractmethod
    def context_length(self) -> int:
        """How many earlier tokens can matter."""

    @property
    def text_gap(self) -> int:
        """How many `<s>` between two texts keep the first from affecting the second."""
        return 0

    @abstractmethod
    def token_probs(self, ids: Ints) -> TokenProbs:
        """Looks along a stream: each token, given those before it."""

    @abstractmethod
    def next_distribution(self, history: History) -> Distribution:
        """Looks across the vocabulary: every token, after one history."""

    def probs(self, ids: Ints) -> Floats:
        """The probabilities of `token_probs` alone."""
        return self.token_probs(ids).prob

    def token_probs_from(self, ids: Ints, start: int) -> TokenProbs:
        """`token_probs` from a position on, reading no further back than is needed."""
        if not start:
            return self.token_probs(ids)
        first = max(start - self.context_length, 0)
        probs, orders, features, _ = self.token_probs(ids[first:])
        own = slice(start - first, None)
        return TokenProbs(probs[own], orders[own], [row[own] for row in features])

    def propose(self, histories: Ints) -> Proposal | None:
        """A way to draw from `next_distribution`, for each row of ids from one sentence.

        None if there is no quicker way than to work out the whole distribution.
        """
        return None

    def breakdown(self, ids: Ints) -> Breakdown:
        """Of the last token."""
        return Breakdown()

    def state(self) -> State:
        """Plain values and arrays, for the model file. `kind` names the class that restores it."""
        raise TypeError(f"{self.name} is not part of a model file")


class LanguageModel(Component):
    """A component that can stand alone, because it has a vocabulary and was trained on a text."""

    vocabulary: Vocabulary
    method: str  # a smoothing method's name, "mixture" or "blend"

    @property
    @abstractmethod
    def order(self) -> int: ...

    @property
    @abstractmethod
    def counts(self) -> TrainingCounts: ...

    @abstractmethod
    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> "LanguageModel":
        """The same counts under another method, or cut to a lower order."""

    @property
    def plain(self) -> "LanguageModel":
        """The model itself or, for a mixture, its main n-gram."""
        return self

    @property
    def with_fallback(self) -> "LanguageModel":
        """The model itself or, under mle, one that uses the longest context that was seen."""
        return self

    def map_blocks(self, work: Callable[[slice], Summary], tokens: int) -> Iterator[Summary]:
        """Does some work for each block of a stream, and yields the results in order."""
        return in_parallel(work, blocks(tokens, self.block_size(tokens)))

    def block_size(self, tokens: int) -> int:
        """How many of a stream's tokens are best scored at once."""
        return 1 << 15
