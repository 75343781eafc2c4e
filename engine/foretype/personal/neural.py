"""A pretrained network beside the counts: it changes the probabilities, and adds its own words."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np

from foretype.manners.lists import is_offensive
from foretype.neural.classes import WordProbs, weighed
from foretype.neural.lookahead import OTHER_CASE, Guess, Search
from foretype.neural.network import Network, stopped_by
from foretype.neural.part import WEIGHT, with_neural
from foretype.neural.window import BLOCK, recent
from foretype.personal.context import PersonalModel
from foretype.query.context import Context
from foretype.suggest.position import Candidate, Position, falling
from foretype.suggest.sources import continued
from foretype.suggest.tuning import TUNING
from foretype.support.arrays import Floats, best
from foretype.text.vocabulary import UNKNOWN_ID

_SEEDS = 10  # words that the search begins with, beyond the number of suggestions
_NEW_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_LEAST_NEW_WORD = 1e-7  # a word that only the network knows is otherwise too often made up
_FAR_LIKELIER = 20
_SHORTEST_STEM = 4  # letters


class Refiner:
    """The network runs outside the personal model's lock, so the counts never wait for it."""

    def __init__(self, personal: PersonalModel, network: Network) -> None:
        self._personal, self._network = personal, network
        self._base = personal.plain_context.model
        with network.lock:
            self._classes = network.classes(self._base)
        self._latest: tuple[Position, str, WordProbs] | None = None
        self._worker = ThreadPoolExecutor(1, "foretype-neural")
        self._wanted: object = None  # the one request that is still worth an answer
        self.problem: str | None = None  # why refining in the background has stopped

    def add_to(self, context: Context) -> None:
        """Makes the network a part of a context's model, for scoring and explaining."""
        context.model = with_neural(context.model, self._network, self._base, context.form)

    def guesses(
        self,
        position: Position,
        typed: str,
        k: int,
        checkpoint: Callable[[], None],
        after_learned: bool,
    ) -> "Guesses | None":
        """What the network expects at a position, or None where it has nothing to say.

        With `after_learned`, what was learned lately leads up to a text that is short.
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
        network, classes, gap = self._network, self._classes, " " * before.endswith(" ")
        span = position.vocabulary.span(typed)
        ids = slice(span.start, span.stop)
        with network.lock:
            network.read(network.pieces.before_a_word(before), checkpoint)
            if not (latest := self._latest) or latest[:2] != (position, before):
                words = classes.word_probs(network.tree.after(), counted, gap)
                latest = self._latest = position, before, words
            words = latest[2]
            cases = np.where([[typed[:1].isupper()], [typed[:1].islower()]], OTHER_CASE, 1)
            matching = words.by_spelling[:, ids] * cases
            seeds = dict.fromkeys(named) | classes.likeliest(matching, span, k + _SEEDS)
            guesses = Search(network, classes.ends, gap, typed, seeds).run(checkpoint)
        # The case of the letters typed moves probability only among the words that they begin.
        neural, is_word = words.probs.copy(), classes.is_word[ids]
        mixed = weighed(matching.sum(axis=0), counted[ids], classes.unigrams[ids])
        scale = float(neural[ids] @ is_word / mixed.sum()) if mixed.any() else words.scale
        np.copyto(neural[ids], scale * mixed, where=is_word)
        with self._personal.lock:
            return Guesses(position, guesses, neural, scale)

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


class Guesses:
    """The source of the network's phrases and new words. Its `position` refines `counts`."""

    def __init__(
        self, counts: Position, guesses: list[Guess], neural: Floats, scale: float
    ) -> None:
        self.counts, context, prediction = counts, counts.context, counts.prediction
        self._phrases = [guess for guess in guesses if " " in guess.text]
        self._words: dict[str, list[Guess]] = defaultdict(list)  # each token's spellings
        for guess in guesses:
            if " " not in guess.text:
                self._words[counts.tokenizer.normalise(guess.text)].append(guess)
        spellings, new = {}, {}
        for token, found in self._words.items():
            word, prob = context.find(token), sum(guess.prob for guess in found)
            if 0 <= word < prediction.size:
                spellings[word] = found[0].text
                if found[0].scored:  # so its class is needed no more
                    counted = prediction.prob(word)
                    neural[word] = scale * weighed(prob, counted, context.unigram(word))
            elif found[0].scored and self._is_sound(token, context):
                new[found[0].text] = scale * weighed(prob, 0.0, 0.0)
        neural[UNKNOWN_ID] += sum(new.values())
        share = WEIGHT / neural.sum()
        self._new = {text: float(share * prob) for text, prob in new.items()}
        probs = share * neural + (1 - WEIGHT) * prediction.over(range(len(neural)))
        # A model of the user's own choosing is not censored, but what the network adds to it is.
        polite, refined = counts.polite is not False, prediction.with_probs(probs)
        self.position = Position(refined, counts.head, counts.cursor, polite, spellings)

    def __call__(
        self, position: Position, typed: str, found: Sequence[Candidate], k: int
    ) -> list[Candidate]:
        context, normalise = position.context, position.tokenizer.normalise
        mistyped = any(each.kind == "correction" for each in found[:k])
        own = [
            Candidate((), prob, prob, prob, text=text)
            for text, prob in self._new.items()
            if not (mistyped and text.islower())  # it would go on with the typo
        ]
        listed = {each.ids[0]: each for each in found if each.kind == "word" and each.ids}
        for guess in self._phrases:
            ids = tuple(context.find(normalise(word)) for word in guess.text.split(" "))
            if min(ids) >= 0 and (first := listed.get(ids[0])):
                alone = sum(each.prob for each in self._words[context.token(ids[0])])
                chance = min(guess.prob / alone, 1.0) if alone else 0.0
                if chance > TUNING.least_phrase:
                    text = position.first_form(first, typed) + guess.text[guess.text.index(" ") :]
                    own.append(continued(first, len(ids), chance, ids, text))
        return sorted(own, key=falling)

    def _is_sound(self, token: str, context: Context) -> bool:
        """Whether a new word is whole, unlike `isn`, and is not built on a withheld one."""
        prob = self._words[token][0].prob
        for other, (rival, *_) in self._words.items():
            is_withheld = is_offensive(other) or context.holds_forgotten([other])
            if is_withheld and (other.startswith(token) or rival.prob >= prob):
                return False
            if other.startswith(token) and rival.prob > _FAR_LIKELIER * prob:
                return False
        cuts = range(_SHORTEST_STEM, len(token) + 1)
        stems = (stem for cut in cuts for stem in (token[:cut], token[-cut:]))
        is_plausible = prob > _LEAST_NEW_WORD and bool(_NEW_WORD.fullmatch(token))
        return is_plausible and not any(map(is_offensive, stems))
