"""The mixture itself: a weighted sum of parts, which is again a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from foretype.arrays import Flags, Floats, Ints
from foretype.component import Chances, Component, History
from foretype.errors import require
from foretype.forecast import Weighted
from foretype.lexicon import END_ID, UNKNOWN_ID, Lexicon, known
from foretype.mixture.caches import EMPTY
from foretype.mixture.gate import Gate
from foretype.mixture.opinions import Opinions
from foretype.mixture.widening import Widened
from foretype.model import Model
from foretype.ngram import NGramModel
from foretype.smoothing import MIXTURE

if TYPE_CHECKING:
    from foretype.findings import Part, Step

_CLASSMATES = 12


@dataclass(eq=False, repr=False)
class Mixture(Model):
    """The first part is the main model. `caches` join in, under their own gate, when it adapts.

    `<unk>` stands for `unknown_words` equally likely words, so each of them scores that share.
    """

    name: str
    lexicon: Lexicon
    parts: list[Component]
    gate: Gate
    caches: list[Component] = field(default_factory=list)
    adapting_gate: Gate | None = None
    unknown_words: int = 1

    smoothing = MIXTURE
    takes_new_words = True

    def __post_init__(self) -> None:
        self._voices = [_widened(part) for part in self._sampled_parts()]
        self.order = max(voice.model.order for voice in self._voices)
        self.tokens = sum(voice.model.tokens for voice in self._voices)
        self._reach = max(part.reach for part in self.parts)
        self._closed_reach = 1 + max(
            (p.reach for p in self.parts if not p.takes_new_words), default=0
        )

    def _sampled_parts(self) -> list[Component]:
        """The models whose counts default sampling draws from."""
        return self.parts[:1]

    @property
    def reach(self) -> int:
        return self._reach

    def chances(self, ids: Ints) -> Chances:
        return self.chances_from(ids, 0)

    def chances_from(self, ids: Ints, start: int) -> Chances:
        opinions = Opinions.of(self.parts, ids, self.lexicon.size, start)
        weights = self.gate.weights(opinions.evidence, opinions.silent)
        probs, novel = (
            np.einsum("pt,pt->t", weights, each) for each in (opinions.probs, opinions.novel)
        )
        probs[ids[start:] == UNKNOWN_ID] /= self.unknown_words
        novel /= self.unknown_words
        return Chances(probs, opinions.orders.max(axis=0), list(opinions.evidence), novel)

    def forecast(self, history: History) -> Weighted:
        ids = np.asarray(history, np.intp)
        narrow = known(ids[-self._closed_reach :], self.lexicon.size).tolist()
        forecasts = [part.forecast(ids if part.takes_new_words else narrow) for part in self.parts]
        evidence = [value for forecast in forecasts for value in forecast.evidence]
        silent = [
            part.can_be_silent and forecast.evidence[0] < EMPTY
            for part, forecast in zip(self.parts, forecasts, strict=True)
        ]
        weights = self.gate.weights(np.array(evidence)[:, None], np.array(silent)[:, None])
        pairs = zip(weights[:, 0].tolist(), forecasts, strict=True)
        return Weighted([pair for pair in pairs if pair[0]], evidence)

    def breakdown(self, ids: Ints) -> tuple[list[Step], list[Part]]:
        """A part that is itself a mixture lists its own parts."""
        from foretype.findings import Part

        opinions = Opinions.of(self.parts, ids, self.lexicon.size, len(ids) - 1)
        weights, probs = (
            self.gate.weights(opinions.evidence, opinions.silent)[:, 0],
            opinions.probs[:, 0] / (self.unknown_words if ids[-1] == UNKNOWN_ID else 1),
        )
        total = float(weights @ probs) or 1.0
        described = []
        for part, weight, prob in zip(self.parts, weights.tolist(), probs.tolist(), strict=True):
            steps: list[Step] = []
            inner: list[Part] = []
            if part.takes_new_words or ids[-1] < self.lexicon.size:
                steps, inner = part.breakdown(
                    ids if part.takes_new_words else known(ids, self.lexicon.size)
                )
            whole = Part(part.name, weight, prob, weight * prob / total, steps, [])
            described += [
                replace(each, weight=weight * each.weight, share=whole.share * each.share)
                for each in inner
            ] or [replace(whole, classmates=self._classmates(part, int(ids[-1])))]
        return [], described

    def _classmates(self, part: Component, word: int) -> list[str]:
        from foretype.mixture.factored import Factored

        if not isinstance(part, Factored) or word >= self.lexicon.size:
            return []
        return [self.lexicon.form(mate) for mate in part.classmates(word, _CLASSMATES)]

    def options(self, ids: Sequence[int], backward: bool = False) -> Iterator[tuple[Ints, Floats]]:
        """Summing the parts' shares is the same as drawing a part by its weight first."""
        streams = [voice.options(ids, backward) for voice in self._voices]
        if len(streams) == 1:
            yield from streams[0]
            return
        weights = np.exp(self.gate.bias)
        for row in zip_longest(*streams):
            merged = np.zeros(self.lexicon.size)
            for weight, option in zip(weights, row, strict=True):
                if option is not None:
                    merged[option[0]] += weight * option[1] / option[1].sum()
            words = np.flatnonzero(merged > 0)
            yield words, merged[words]

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        # A roll first picks a model; what is left of it picks the token.
        weights = np.exp(self.gate.bias[: len(self._voices)])
        edges = np.append(0, weights.cumsum() / weights.sum())
        chosen = edges[1:-1].searchsorted(rolls, "right")
        rolls = ((rolls - edges[chosen]) / np.diff(edges)[chosen]).clip(0, 1 - 1e-12)
        drawn = np.full(len(rolls), END_ID)
        for number, voice in enumerate(self._voices):
            rows = np.flatnonzero(chosen == number)
            words = voice.model.draw_many(
                voice.narrow(windows[rows]), rolls[rows], np.full(len(rows), -1)
            )
            drawn[rows] = voice.places.take(words)
        return drawn

    def matched(self, ids: Ints) -> Ints:
        found: Ints = np.max(
            [voice.model.matched(voice.narrow(ids)) for voice in self._voices], axis=0
        )
        return found

    def counts_after(self, history: Sequence[int]) -> dict[int, int] | None:
        voice, *others = self._voices
        counts = None if others else voice.model.counts_after(voice.narrow(history).tolist())
        return counts and {voice.places.item(word): count for word, count in counts.items()}

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        verdicts = [voice.model.recognise(voice.narrow(ids), partly) for voice in self._voices]
        given = [verdict for verdict in verdicts if verdict is not None]
        return np.logical_or.reduce(given) if given else None

    @property
    def plain(self) -> Model:
        return self._voices[0].model.plain

    @property
    def sizes(self) -> list[int]:
        columns = zip_longest(*(voice.model.sizes for voice in self._voices), fillvalue=0)
        return [sum(column) for column in columns]

    @property
    def knows_unknown(self) -> bool:
        return any(voice.model.knows_unknown for voice in self._voices)

    def reestimate(
        self, order: int | None = None, smoothing: str | None = None, parameter: float | None = None
    ) -> Model:
        if smoothing not in (None, MIXTURE):
            return self.plain.reestimate(order, smoothing, parameter)
        require(
            order in (None, self.order) and parameter is None,
            f"{self.name} is a mixture, which has no parameter and can't change its order. "
            "Train it again, or take its main n-gram with --smoothing kneser-ney.",
        )
        return self

    def state(self) -> dict[str, Any]:
        return {
            "kind": self.smoothing,
            "name": self.name,
            "lexicon": self.lexicon.state(),
            "parts": [_part_state(part) for part in self.parts],
            "gate": vars(self.gate),
            "caches": [part.state() for part in self.caches],
            "adapting_gate": self.adapting_gate and vars(self.adapting_gate),
            "unknown_words": self.unknown_words,
        }


def _widened(part: Component) -> Widened:
    if isinstance(part, Widened):
        return part
    assert isinstance(part, Model)
    return Widened(part, np.arange(part.lexicon.size), part.lexicon.size)


def _part_state(part: Component) -> dict[str, Any]:
    # Stored unigrams are ready at once, and stay the very array that other parts rest on.
    return part.state() | ({"unigrams": part.unigrams} if isinstance(part, NGramModel) else {})
