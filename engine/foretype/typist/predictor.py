"""A model, plus the text being written and a personal memory, as one distribution."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from threading import RLock
from typing import TYPE_CHECKING

import numpy as np

from foretype import scoring, suggestions
from foretype.arrays import Ints, best
from foretype.cursor import Cursor, read_cursor
from foretype.errors import PersonalMemoryError, require, require_text
from foretype.lexicon import END_ID, START_ID, UNKNOWN_ID, known
from foretype.manners.offering import manners_at
from foretype.mixture.adapting import adapting
from foretype.mixture.caches import HISTORY
from foretype.mixture.model import Mixture
from foretype.mixture.tuned import tuned_gate
from foretype.model import Model
from foretype.results import Outlook, Report, Score, Suggestion, Token, silent
from foretype.typist.keeper import Keeper
from foretype.typist.learning import Lesson, SecretFilter, safe_sentences
from foretype.typist.ranking import Position, Ranker
from foretype.typist.recall import remembered
from foretype.typist.words import OpenVocabulary, ids_of

if TYPE_CHECKING:
    from foretype.findings import Explanation, Follower
    from foretype.sources import Source

_RECENT_CHARACTERS = 5 * HISTORY
_SENTENCE = 200  # tokens


class Predictor:
    """`memory` is a path, or None to learn in RAM. A `private` predictor never writes to it.

    A memory that can't be used leaves a `problem` to show, and learning goes on in RAM.
    """

    def __init__(
        self, model: Model, memory: str | os.PathLike[str] | None = None, *, private: bool = False
    ) -> None:
        require(isinstance(model, Model), "A Predictor needs a model, such as foretype.load().")
        self.model = model
        self._lock = RLock()
        self._secrets = SecretFilter(model.tokenizer)
        self.words = OpenVocabulary(model)
        self._keeper = Keeper(self.words, memory, private)
        parts = [adapting(model), *remembered(self._keeper.recall)]
        self.mixture = Mixture(model.name, model.lexicon, parts, tuned_gate("memory"))
        self._ranker = Ranker(self.words, self._look, self._keeper.is_blocked)
        self._learned: Ints = np.zeros(0, np.intp)
        self._latest: tuple[str, Cursor, Position] | None = None

    @property
    def problem(self) -> str | None:
        return self._keeper.problem

    def suggest(self, text: str, k: int = 5) -> list[Suggestion]:
        """Words, phrases and corrections for the end of a text, whose own words count as recent."""
        return self.outlook(text, k).suggestions

    def outlook(self, text: str, k: int = 5) -> Outlook:
        suggestions.check_count(k)
        with self._lock:
            cursor, position = self._at(text)
            manners = manners_at(self.model.lexicon, text, cursor, self._remembers)
            offers = self._ranker.rank(position, cursor, k, manners)
            if not offers and "-" in cursor.prefix:
                # A compound that no one has seen: complete its last word.
                start = text.rindex("-") + 1
                cursor = cursor._replace(start=start, prefix=text[start:])
                offers = self._ranker.rank(position, cursor, k, manners) if cursor.prefix else []
            found = [
                Suggestion(
                    suggestions.written(
                        self.model.tokenizer,
                        text,
                        cursor,
                        [self.words.form(word, position.history) for word in ids],
                    ),
                    cursor.start,
                    prob,
                    position.orders.item(ids[0]),
                    kind,
                )
                for ids, prob, _, kind in offers
            ]
            context = suggestions.context_of(cursor, self.model.order)
            complete = self._ranker.is_complete(position, cursor, offers)
            return Outlook(found, context, position.probs.item(END_ID), complete)

    def _remembers(self, tokens: Sequence[str]) -> bool:
        """Whether the memory holds a word or, as far as its triples can tell, a phrase."""
        recall, ids = self._keeper.recall, [self.words.find(token) for token in tokens]
        if not all(0 <= word < len(recall.counts) and recall.counts[word] for word in ids):
            return False
        return all(
            ids[at] in recall.after(tuple(ids[max(at - 2, 0) : at]))[0] for at in range(1, len(ids))
        )

    def _at(self, text: str) -> tuple[Cursor, Position]:
        require_text(text)
        earlier = None
        if self._latest:
            head, cursor, earlier = self._latest
            # Another letter of the same word changes nothing but the prefix.
            prefix = text[len(head) :]
            if cursor.prefix and prefix.isalpha() and text.startswith(head + cursor.prefix[0]):
                return cursor._replace(prefix=prefix), earlier
        self._keeper.notice_others()
        cursor = read_cursor(self.model.tokenizer, text, _SENTENCE)
        opening = cursor.tokens[0].start if cursor.tokens else cursor.start
        sentence = [START_ID] * cursor.whole + self.words.encode(cursor.words())
        history = self.history(text[:opening], sentence)
        # Under mle an unseen context has no distribution, so a shorter one stands in.
        recent = known(ids_of(history[-self.model.order :]), self.model.lexicon.size).tolist()
        if (usable := len(self.model.usable(recent))) < len(recent):
            history = history[len(history) - usable :]
        seen = [earlier, *earlier.further.values()] if earlier else []
        same = (each for each in seen if _same_tokens(each.history, history))
        position = next(same, None) or self._look(history)
        position.history = history
        self._latest = text[: cursor.start], cursor, position
        return cursor, position

    def history(self, before: str, then: Sequence[int]) -> Ints:
        """What was learned lately, then the text `before`, then some ids."""
        cut = max(len(before) - _RECENT_CHARACTERS, 0)
        cut = max(before.find("\n", cut, cut + 2000), before.find(" ", cut)) if cut else 0
        earlier = np.concatenate([self._learned, *self.words.read(before[max(cut, 0) :])])
        return np.concatenate([earlier[-HISTORY:], np.array(then, np.intp)])

    def _look(self, history: Ints) -> Position:
        spread = self.mixture.forecast(ids_of(history)).spread(range(len(self.words)))
        return Position(history, spread.probs(), spread)

    def score(self, text: str, *, finished: bool = True, before: str = "") -> Score:
        """As `Model.score`. The text `before` is not scored, but its words count as recent."""
        with self._lock:
            sentences = scoring.marked_tokens(self.model.tokenizer, text, finished)
            return self._score(sentences, before)[0]

    def _score(self, sentences: Sequence[Sequence[Token]], before: str) -> tuple[Score, Ints]:
        written = scoring.framed(sentences, self.words.encode)
        stream = ids_of(self.history(before, written))
        start = len(stream) - len(written)
        probs, orders, _, novel = self.mixture.chances_from(stream, start)
        # A new word is unknown the first time, when nothing but <unk> can account for it.
        first_use = (probs == 0) & (stream[start:] >= self.model.lexicon.size)
        unknown = first_use | (stream[start:] == UNKNOWN_ID)
        probs = np.where(probs > 0, probs, novel)
        figures = probs.tolist(), orders.tolist(), unknown.tolist()
        return scoring.collect(sentences, *figures, self.model.order), stream

    def explain(self, text: str, index: int | None = None, *, before: str = "") -> Explanation:
        from foretype import explaining

        with self._lock:
            sentences = scoring.marked_tokens(self.model.tokenizer, text)
            which, place = explaining.locate(sentences, index)
            sentence = sentences[which]
            earlier = "\n\n".join([before, text[: sentence[0].start]])
            chain, stream = self._score([sentence], earlier)
            ids = stream[: len(stream) - len(sentence) + place + 1]
            if chain.tokens[place].unknown:
                ids[-1] = UNKNOWN_ID
            breakdown = self.mixture.breakdown(ids)
            return explaining.explanation(
                self.mixture, chain, place, breakdown, self._followers(ids[:-1], 10)
            )

    def followers(self, context: Iterable[object], k: int = 10) -> list[Follower]:
        with self._lock:
            tokens = self.model.tokenizer.normalise_all([str(token) for token in context])
            return self._followers(self.history("", [*map(self.words.id_of, tokens)]), k)

    def _followers(self, history: Ints, k: int) -> list[Follower]:
        from foretype.findings import Follower

        suggestions.check_count(k)
        probs = self._look(history).probs
        probs[:END_ID] = 0
        shown = [
            word
            for word in best(probs, 2 * k)
            if not self._keeper.is_blocked(self.words.token(word))
        ]
        return [Follower(self.words.form(word), probs.item(word)) for word in shown[:k]]

    def learn(self, text: str) -> int:
        """Remembers the sentences of a text, less its secrets. Returns how many there were."""
        require_text(text)
        with self._lock:
            sentences = list(self._secrets.sentences(text))
            lesson = Lesson(self.model.tokenizer, self._keeper.is_blocked)
            ids = []
            for sentence in sentences:
                lesson.add(sentence)
                ids += [START_ID, *self.words.encode(sentence), END_ID]
            self._learned = self.history("", ids)[-HISTORY:]
            self._latest = None
            self._keeper.keep(lesson)
            return len(sentences)

    def learn_source(
        self,
        source: Source,
        *,
        encoding: str | None = None,
        field: str | None = None,
        report: Report = silent,
    ) -> int:
        """Remembers the sentences of a source that are not remembered yet. Returns how many."""
        from foretype.sources import Reading

        if self.problem:
            raise PersonalMemoryError(self.problem)
        reading = Reading(source, encoding, field, report, own=True)
        sentences = Counter(
            tuple(sentence)
            for text in reading.texts()
            for sentence in safe_sentences(self.model.tokenizer, text)
        )
        with self._lock:
            self._latest = None
            return self._keeper.keep_new(sentences, report)

    def forget(self, word: str) -> None:
        """Erases a word or a phrase from the memory, and neither offers nor learns it again."""
        with self._lock:
            self._latest = None
            self._keeper.forget(word)

    def allow(self, word: str) -> bool:
        """Lifts the block that `forget` set, though not the erasure. Says whether there was one."""
        with self._lock:
            return self._keeper.allow(word)

    def close(self) -> None:
        with self._lock:
            self._keeper.close()


def _same_tokens(first: Ints, second: Ints) -> bool:
    return len(first) == len(second) and not ids_of(first ^ second).any()
