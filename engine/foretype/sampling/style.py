"""How a corpus ends its sentences and sets its quotes, and whether a sample does the same."""

import re
from functools import cached_property

from foretype.sampling.drawn import Drawn
from foretype.sampling.prompt import Prompt
from foretype.support.arrays import Ints
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, UNKNOWN_ID

# Shares of the corpus's sentences, by their last token.
_FEW_STOPS, _MOSTLY_STOPS, _MANY_PAUSES = 0.5, 0.85, 0.03
_PAUSES = frozenset(",;，、；،")
_QUOTATIONS = {
    mark: re.compile(rf"(?<![A-Za-z0-9,.;!?]){mark}(?!\s)[^{mark}]+(?<!\s){mark}(?![A-Za-z0-9])")
    for mark in "\"'"
}
_APOSTROPHE, _POSSESSIVE = re.compile(r"(?<=\w)'(?=\w)"), "s' "


class Style:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt, self._model = prompt.blank, prompt.model
        self._tokenizer = prompt.model.vocabulary.tokenizer

    @cached_property
    def _endings(self) -> tuple[float, float]:
        """The shares that end with a stop or another closing mark, and with a mere pause."""
        if not self._tokenizer.prose:
            return 0.0, 0.0
        words, weights = next(self._model.counts.neighbours([END_ID], backward=True))
        forms, shares = self._prompt.forms(words), weights / weights.sum()
        marks = shares[[not is_word(form) for form in forms]].sum()
        pauses = shares[[form in _PAUSES for form in forms]].sum()
        return marks - pauses, pauses

    @property
    def in_lines(self) -> bool:
        """Whether it is line ends that end the sentences, as in verse, lyrics or a list."""
        stops, pauses = self._endings
        seldom_stops = stops <= _FEW_STOPS or (pauses > _MANY_PAUSES and not self.uses_stops)
        return seldom_stops or self._model.vocabulary.verse

    @property
    def uses_stops(self) -> bool:
        """Whether a sentence without one is a heading or a scrap, and would look cut off."""
        return self._endings[0] > _MOSTLY_STOPS

    def has_stop(self, ids: Ints) -> bool:
        last = self._tokenizer.write(self._prompt.forms(ids)).rpartition(" ")[2]
        return bool(last and self._tokenizer.edges(last)[1])

    def separator_after(self, ids: Ints) -> str:
        """A sentence without a stop needs a line of its own, or it would run into the next."""
        return " " if not self.in_lines and self.has_stop(ids) else "\n"

    def misplaces_a_quote(self, text: str) -> bool:
        """One token opens and closes, so `said she` may follow an opener. The spacing tells."""
        for mark in self._tight_quotes:
            if mark in text:
                rest = _QUOTATIONS[mark].sub("", _APOSTROPHE.sub("", text))
                if mark in rest.replace(_POSSESSIVE, ""):
                    return True
        return False

    @cached_property
    def _tight_quotes(self) -> list[str]:
        """The marks that the corpus sets close around what they quote."""
        ids = {mark: self._model.vocabulary.id_of(mark) for mark in _QUOTATIONS}
        return [
            mark
            for mark, word in ids.items()
            if self._tokenizer.prose
            and word > END_ID
            and " " not in self._prompt.write_drawn(Drawn.of([[word, UNKNOWN_ID, word]]))[0]
        ]
