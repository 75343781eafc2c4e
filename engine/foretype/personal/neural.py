"""Refines the counts' suggestions with a pretrained network, at once or in the background."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace

from foretype.neural.guessing import Guesser
from foretype.neural.network import Network, stopped_by
from foretype.neural.part import with_neural
from foretype.neural.window import BLOCK, recent
from foretype.personal.context import PersonalContext
from foretype.personal.model import PersonalModel
from foretype.personal.neural_ranking import NeuralRanker
from foretype.query import suggestions
from foretype.query.completing import is_acronym
from foretype.results import Outlook
from foretype.text.habits import Habits


class Refiner:
    """The network runs outside the personal model's lock, so the counts never wait for it."""

    def __init__(self, personal: PersonalModel, network: Network) -> None:
        self._personal, self._network = personal, network
        self._guesser = Guesser(network, personal.mixture)
        self._worker = ThreadPoolExecutor(1, "foretype-neural")
        self._wanted: object = None  # the one request that is still worth an answer
        self.problem: str | None = None  # why refining in the background has stopped

    def scoring_context(self) -> PersonalContext:
        """A context whose model has the network as a part."""
        context = PersonalContext(self._personal)
        context.model = with_neural(context.model, self._network, context.form)
        return context

    def outlook(self, context: PersonalContext, text: str, k: int) -> Outlook:
        """What was learned lately leads up to a text that is too short to stand alone."""
        with context.current():
            earlier = self._personal.store.lately_written
        return self._refined(context, earlier, text, k, lambda: None)

    def refine(
        self, context: PersonalContext, text: str, k: int, on_outlook: Callable[[Outlook], None]
    ) -> None:
        """Returns at once. `on_outlook` is called from another thread, unless it is superseded."""
        self._wanted = request = object()

        def checkpoint() -> None:
            if self._wanted is not request:
                raise CancelledError

        def work() -> None:
            try:
                checkpoint()
                outlook = self._refined(context, "", text, k, checkpoint)
                checkpoint()
            except CancelledError:
                return
            except Exception as error:  # noqa: BLE001  (whatever it was, typing must go on)
                self.problem = stopped_by(error)
            else:
                on_outlook(outlook)

        if not self.problem:
            self._worker.submit(work)

    def _refined(
        self,
        context: PersonalContext,
        earlier: str,
        text: str,
        k: int,
        checkpoint: Callable[[], None],
    ) -> Outlook:
        suggestions.check_count(k)
        with context.current():
            ranking, counted = context.rank(text, k), context.prediction(text).probs
        cursor = ranking.cursor
        before = text[: cursor.start]
        if not cursor.prefix:  # a suggestion begins with a space where one is missing
            before += suggestions.write_choices(context.vocabulary, text, cursor, [["x"]])[0][:-1]
        before = recent(earlier + before if len(before) < BLOCK else before)
        # The network knows words in capitals only as fragments.
        in_capitals = is_acronym(context.vocabulary, cursor) or Habits.at(text, cursor).caps_lock
        if in_capitals or not (before + cursor.prefix).strip():
            return suggestions.outlook(context, text, k)
        offered = [forms[0] for forms, *_, kind in ranking.choices if kind != "correction"]
        expected = self._guesser.expect(before, cursor.prefix, counted, offered, k, checkpoint)
        with context.current():  # the memory may have changed meanwhile, so the counts rank again
            ranker = NeuralRanker(self._personal, context, text, k)
            outlook = suggestions.outlook(context, text, k)
            found = suggestions.with_whole_phrases(ranker.rank(expected), ranker.counts)
        listed = {each.text.lower() for each in found}
        found += [each for each in outlook.suggestions if each.text.lower() not in listed]
        return replace(outlook, suggestions=found[:k])

    def wait(self) -> None:
        """Until the latest request has been answered."""
        self._worker.submit(lambda: None).result()

    def close(self) -> None:
        self._wanted = None
        self.wait()  # no work may outlast the memory
