"""A pretrained network beside the counts: it changes the probabilities, and proposes its own words.

Its list goes through the same pipeline as any other.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial

from foretype.manners.lists import is_offensive
from foretype.neural.guessing import Expectation, Guesser
from foretype.neural.lookahead import Guess, is_phrase
from foretype.neural.network import Network, stopped_by
from foretype.neural.part import with_neural
from foretype.neural.window import BLOCK, recent
from foretype.personal.context import PersonalModel
from foretype.query.context import Context
from foretype.suggest.position import Candidate, Position, Proposer
from foretype.suggest.sources import continued
from foretype.suggest.tuning import TUNING
from foretype.support.arrays import best

_NEW_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_LEAST_NEW_WORD = 1e-7  # a word that only the network knows is otherwise too often made up
_FAR_LIKELIER = 20
_SHORTEST_STEM = 4  # letters


class Refiner:
    """The network runs outside the personal model's lock, so the counts never wait for it."""

    def __init__(self, personal: PersonalModel, network: Network) -> None:
        self._personal, self._network = personal, network
        self._guesser = Guesser(network, personal.mixture)
        self._worker = ThreadPoolExecutor(1, "foretype-neural")
        self._wanted: object = None  # the one request that is still worth an answer
        self.problem: str | None = None  # why refining in the background has stopped

    def add_to(self, context: Context) -> None:
        """Makes the network a part of a context's model, for scoring and explaining."""
        context.model = with_neural(context.model, self._network, context.form)

    def refined(
        self,
        position: Position,
        typed: str,
        k: int,
        checkpoint: Callable[[], None],
        after_learned: bool,
    ) -> tuple[Position, Proposer] | None:
        """The position as the network sees it, and the source of its own words and phrases.

        None where it has nothing to say. With `after_learned`, what was learned lately leads up to
        a text that is too short to stand alone.
        """
        with self._personal.lock:
            before = position.head if typed else position.head + position.space
            if after_learned and len(before) < BLOCK:
                before = self._personal.store.lately_written + before
            before = recent(before)
            # The network knows words in capitals only as fragments.
            in_capitals = position.casing.is_acronym(typed) or position.casing.has_caps_lock(typed)
            if in_capitals or not (before + typed).strip():
                return None
            counted = position.prediction.over(range(position.prediction.size))
            # Its classes hold only the model's words, so the user's own are named to it.
            own = [word for word in position.context.own_words(typed) if word < len(counted)]
            named = [position.casing.form(own[at], typed) for at in best(counted[own], k)]
        expected = self._guesser.expect(before, typed, counted, named, k, checkpoint)
        with self._personal.lock:
            return _with_guesses(position, expected)

    def submit(self, work: Callable[[Callable[[], None]], None]) -> None:
        """Runs some work on the network's thread. Its checkpoints end it once there is newer."""
        self._wanted = request = object()

        def checkpoint() -> None:
            if self._wanted is not request:
                raise CancelledError

        def run() -> None:
            try:
                checkpoint()
                work(checkpoint)
            except CancelledError:
                return
            except Exception as error:  # noqa: BLE001  (whatever it was, typing must go on)
                self.problem = stopped_by(error)

        if not self.problem:
            self._worker.submit(run)

    def wait(self) -> None:
        """Returns when the latest request has been answered."""
        self._worker.submit(lambda: None).result()

    def close(self) -> None:
        self._wanted = None
        self.wait()  # no work may outlast the memory


def _with_guesses(position: Position, expected: Expectation) -> tuple[Position, Proposer]:
    """The refined position and source. The search's probability for a word replaces its class's."""
    prediction, normalise = position.prediction, position.tokenizer.normalise
    guesses = sorted(expected.guesses, key=lambda guess: -guess.prob)
    by_token: dict[str, list[Guess]] = defaultdict(list)
    for guess in guesses:
        if not is_phrase(guess.text):
            by_token[normalise(guess.text)].append(guess)
    neural, spellings = expected.probs, {}
    for token, found in by_token.items():
        if 0 <= (word := position.context.find(token)) < prediction.size:
            neural[word] = min(sum(guess.prob for guess in found), 1.0)
            spellings[word] = found[0].text
    probs = expected.weight * neural + (1 - expected.weight) * prediction.over(range(len(neural)))
    # A model of the user's own choosing is not censored, but what the network adds to it is.
    polite = position.polite is not False
    prediction = prediction.with_probs(probs)
    refined = Position(prediction, position.head, position.cursor, polite, spellings)
    return refined, partial(_guessed, guesses, by_token, expected.weight)


def _guessed(
    guesses: list[Guess],
    by_token: dict[str, list[Guess]],
    weight: float,
    position: Position,
    typed: str,
    found: Sequence[Candidate],
    k: int,
) -> Iterator[Candidate]:
    """The network's phrases, and the words that only it knows."""
    context, normalise = position.context, position.tokenizer.normalise
    listed = {each.ids[0]: each for each in found if each.kind == "word" and each.ids}
    withheld = {
        token: spelled[0].prob
        for token, spelled in by_token.items()
        if is_offensive(token) or context.holds_forgotten([token])
    }
    mistyped = any(each.kind == "correction" for each in found[:k])
    for guess in guesses:
        ids = tuple(context.find(normalise(word)) for word in guess.text.split(" "))
        if not is_phrase(guess.text):
            # It would go on with a typo.
            is_new = ids[0] < 0 and not (mistyped and guess.text.islower())
            if is_new and _is_sound(guess, normalise(guess.text), guesses, withheld):
                prob = weight * min(guess.prob, 1.0)
                yield Candidate((), prob, prob, prob, text=guess.text)
        elif min(ids) >= 0 and (first := listed.get(ids[0])):
            alone = sum(each.prob for each in by_token[context.token(ids[0])])
            chance = min(guess.prob / alone, 1.0) if alone else 0.0
            if chance > TUNING.least_phrase:
                text = position.first_form(first, typed) + guess.text[guess.text.index(" ") :]
                yield continued(first, len(ids), chance, ids, text)


def _is_sound(guess: Guess, token: str, guesses: list[Guess], withheld: dict[str, float]) -> bool:
    """Whether a new word is whole, unlike `isn`, and neither begins nor varies a withheld one."""
    cuts = range(_SHORTEST_STEM, len(token) + 1)
    stems = (stem for cut in cuts for stem in (token[:cut], token[-cut:]))
    likelier = (each.text for each in guesses if each.prob > _FAR_LIKELIER * guess.prob)
    return (
        guess.scored
        and guess.prob > max([_LEAST_NEW_WORD, *withheld.values()])
        and bool(_NEW_WORD.fullmatch(token))
        and not any(map(is_offensive, stems))
        and not any(each.startswith(token) for each in withheld)
        and not any(text.startswith(guess.text) and not is_phrase(text) for text in likelier)
    )
