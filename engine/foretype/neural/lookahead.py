"""A best-first search through the pieces that may follow a text.

The class model guesses at a word from its first piece. This runs the network on the leading
guesses, which scores their later pieces, finds words that the counts lack, and leads on to phrases.
"""

from collections.abc import Callable
from typing import NamedTuple

from foretype.neural.network import ROOM, Branch, Network
from foretype.support.arrays import Floats, best

_STEPS = 3  # of the network, for one key
_BRANCHES_A_STEP = 4
_LONGEST_BRANCH = ROOM // _STEPS - _BRANCHES_A_STEP
# A guess is worth a step once it has this share of all the words that match.
_WORD_SHARE, _PHRASE_SHARE = 0.15, 0.4
_FIRST_PIECES, _LATER_PIECES, _NEXT_WORDS = 5, 3, 2  # how many are tried
_LONGEST_PHRASE = 4  # words
# Stand-ins for a probability that no step has given yet: in a word, and in the bare prefix.
_UNSCORED, _UNSCORED_PREFIX = 0.5, 0.02
OTHER_CASE = 0.05  # the chance that a word's capital is not typed as it is meant


class Guess(NamedTuple):
    text: str
    prob: float
    scored: bool  # every piece, and the word's end


class Search:
    """`seeds` are words that match the prefix, each with the class model's probability or None.

    The result depends on these and on the text, and not on what the tree had cached.
    """

    def __init__(
        self, network: Network, ends: Floats, gap: str, prefix: str, seeds: dict[str, float | None]
    ) -> None:
        pieces = self._pieces = network.pieces
        self._tree, self._ends, self._gap, self._prefix = network.tree, ends, gap, prefix
        self._texts = {pieces.of_word(gap + word): word for word in (*seeds, prefix) if word}
        self._seeds = {pieces.of_word(gap + word): prob for word, prob in seeds.items() if prob}
        self._end_probs: dict[Branch, float] = {}  # for each branch that the search has grown

    def run(self, checkpoint: Callable[[], None]) -> list[Guess]:
        """The words and phrases that were met, the likeliest first."""
        self._visit(())
        for _ in range(_STEPS):
            if not (branches := self._most_promising()):
                break
            checkpoint()
            self._tree.grow(branches)
            for branch in branches:
                self._visit(branch)
        found = (
            Guess(text, self._estimate(branch), branch in self._end_probs)
            for branch, text in self._texts.items()
        )
        return sorted(found, key=lambda guess: -guess.prob)

    def _visit(self, branch: Branch) -> None:
        """Adds the likeliest ways on from a grown branch to the guesses."""
        pieces, probs = self._pieces, self._tree.after(branch)
        self._end_probs[branch] = max(1 - float(probs @ pieces.continues), 0.0)
        text, typed = pieces.decode(branch), self._gap + self._prefix
        ways = []
        if not branch or len(text) < len(typed):
            if typed.lower().startswith(text.lower()):
                count = _LATER_PIECES if branch else _FIRST_PIECES
                ways.append((pieces.beginning(typed[len(text) :]), count))
        else:
            ways.append((pieces.inside_a_word, _LATER_PIECES))
            if len(text) > len(typed) and len(text.split()) < _LONGEST_PHRASE:
                ways.append((pieces.after_a_word, _NEXT_WORDS))
        for among, count in ways:
            for place in best(probs.take(among), count):
                longer = (*branch, among.item(place))
                if (guess := pieces.decode(longer).removeprefix(self._gap))[:1].isalpha():
                    self._texts.setdefault(longer, guess)

    def _estimate(self, branch: Branch) -> float:
        """The probability of a branch's pieces, and that its last word ends there."""
        prob, scored, text = 1.0, 0, self._texts[branch]
        while scored < len(branch) and branch[:scored] in self._end_probs:
            prob *= self._tree.after(branch[:scored]).item(branch[scored])
            scored += 1
        if branch in self._end_probs:
            prob *= self._end_probs[branch]
        elif scored == 1 and branch in self._seeds:
            prob = self._seeds[branch]
        elif " " in text and not self._pieces.continues[branch[-1]]:
            prob *= self._ends.item(branch[-1]) or _UNSCORED
        else:
            unscored = _UNSCORED_PREFIX if text == self._prefix else _UNSCORED
            prob *= unscored ** (len(branch) - scored + 1)
        return prob if text.startswith(self._prefix) else prob * OTHER_CASE

    def _most_promising(self) -> list[Branch]:
        probs = {branch: self._estimate(branch) for branch in self._texts}
        matching = sum(
            probs[branch]
            for branch, text in self._texts.items()
            if " " not in text and text != self._prefix
        )
        chosen: dict[Branch, None] = {}
        for branch in sorted(probs, key=lambda branch: -probs[branch]):
            text = self._texts[branch]
            share = _PHRASE_SHARE if " " in text else _WORD_SHARE
            if len(chosen) >= _BRANCHES_A_STEP:
                break
            if probs[branch] > share * matching:
                path = (branch[:length] for length in range(1, len(branch) + 1))
                new = [each for each in path if each not in self._end_probs]
                chosen |= dict.fromkeys(new[:_LONGEST_BRANCH])
        return list(chosen)
