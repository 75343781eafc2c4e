"""What a model still knows of its training text, apart from probabilities."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from foretype.support.arrays import Flags, Floats, Ints


class TrainingCounts(Protocol):
    @property
    def tokens(self) -> int:
        """N of the training text; 0 if that is not known."""

    @property
    def sizes(self) -> list[int]:
        """The number of n-grams of each order."""

    @property
    def saw_unknown(self) -> bool:
        """Whether the text held `<unk>`."""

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

    def matched(self, ids: Ints) -> Ints:
        """The length of the longest n-gram that was seen, at each position."""

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        """Marks the sentences that were in the training text, wholly or, if `partly`, mostly."""

    def may_contain(self, ids: Ints) -> Flags:
        """Marks the sentences that could be pieces of the training text, for all that is known."""
