"""Sampling without replacement: the chance of each sentence drawn is taken out of later draws."""

from collections.abc import Sequence

from foretype.support.arrays import Floats, Ints


class Prefix:
    """A node in the tree of what has been drawn."""

    def __init__(self) -> None:
        self.children: dict[int, Prefix] = {}
        self.left = 1.0  # the share of the sentences with this prefix that is not yet drawn

    def discount(self, words: Ints, weights: Floats) -> Floats:
        """Each next token's probability, less that of the sentences already drawn through it."""
        probs: Floats = weights / weights.sum()
        for word, child in self.children.items():
            probs[words == word] *= child.left
        return probs


# A prefix, the chance of the token drawn after it, and the chance left to all the other tokens.
Branch = tuple[Prefix, float, float]


def take_out(last: Prefix, path: Sequence[Branch]) -> None:
    """Removes the sentence that ends at `last`, and updates each prefix on the way to it.

    What is left is summed afresh, because subtracting what is gone would never reach exactly 0.
    """
    last.left = left = 0.0
    for prefix, prob, others in reversed(path):
        prefix.left = left = others + prob * left
