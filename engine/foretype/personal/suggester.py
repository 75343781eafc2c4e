"""A typist's suggester: the counts answer at once, and a network may follow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from foretype.errors import require_whole
from foretype.results import Outlook, Suggestion
from foretype.suggest.pipeline import Suggester, checked, outlook_at
from foretype.suggest.sources import words

if TYPE_CHECKING:
    from foretype.personal.context import PersonalContext
    from foretype.personal.neural import Guesses, Refiner
    from foretype.suggest.position import Proposer


class PersonalSuggester(Suggester):
    """Suggests for a typist. The network's answer for a word also serves its later letters.

    `refiner` gives the network, which may be loaded at any time.
    """

    def __init__(
        self,
        context: PersonalContext,
        sources: Sequence[Proposer],
        confidence: float | None,
        manners: bool,
        refiner: Callable[[], Refiner | None],
    ) -> None:
        super().__init__(context, sources, confidence, manners)
        self._corrections, self._refiner = context.corrections, refiner
        self._guesses: Guesses | None = None  # the network's latest answer
        self._counted: tuple[object, Outlook] | None = None  # the counts' latest list

    def outlook(self, text: str, k: int, confidence: float | None = None) -> Outlook:
        require_whole("k", k, 1)
        threshold = checked(confidence, self.threshold)
        with self.context.current():
            position, typed = self.position(text)
            key = position, typed, k, threshold, tuple(self.sources)
            if not self._counted or self._counted[0] != key:
                self._counted = key, outlook_at(position, typed, self.sources, k, threshold)
            counted = self._counted[1]
            if not (guesses := self._guesses) or guesses.counts is not position:
                return counted
            found = outlook_at(guesses.position, typed, [*self.sources, guesses], k, threshold)
        listed = {each.text.lower() for each in counted.suggestions}
        marked = [replace(s, neural=s.text.lower() not in listed) for s in found.suggestions]
        return replace(found, suggestions=marked)

    def corrections(self, text: str, k: int) -> list[Suggestion]:
        require_whole("k", k, 1)
        with self.context.current():
            position, typed = self.position(text)
            if not typed:
                return []
            proposed = self._corrections.of(position, typed)
            return outlook_at(position, typed, [words, lambda *_: proposed], k, 1.0).suggestions

    def consult(
        self,
        refiner: Refiner,
        text: str,
        k: int,
        checkpoint: Callable[[], None] = lambda: None,
        after_learned: bool = False,
    ) -> None:
        """Waits for the network, whose answer `outlook` then uses."""
        require_whole("k", k, 1)
        with self.context.current():
            position, typed = self.position(text)
        self._guesses = refiner.guesses(position, typed, k, checkpoint, after_learned)

    def refine(self, text: str, k: int, on_outlook: Callable[[Outlook], None]) -> None:
        if not (refiner := self._refiner()):
            return

        def work(checkpoint: Callable[[], None]) -> None:
            self.consult(refiner, text, k, checkpoint)
            checkpoint()
            on_outlook(self.outlook(text, k))

        refiner.submit(work)
