"""The mixture itself: a weighted sum of parts, which is again a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from foretype.arrays import Flags, Floats, Ints, best
from foretype.component import Chances, Component, History
from foretype.errors import OptionError
from foretype.forecast import Weighted
from foretype.lexicon import END_ID, UNKNOWN_ID, Lexicon, known
from foretype.mixture.caches import EMPTY, Cache, ClassCache
from foretype.mixture.factored import Factored
from foretype.mixture.gate import Gate
from foretype.mixture.widening import Widened
from foretype.model import Model
from foretype.ngram import NGramModel
from foretype.results import Part, Step
from foretype.smoothing import MIXTURE

BLEND = "blend"
_CLASSMATES = 12


@dataclass(frozen=True)
class Opinions:
    """What each part says about each position of a stream: a row a part, a column a position."""

    probs: Floats
    orders: Ints
    evidence: Floats
    silent: Flags
    novel: Floats

    @classmethod
    def of(cls, parts: Sequence[Component], ids: Ints, size: int, start: int = 0) -> Opinions:
        """From position `start` on, over a vocabulary of `size`."""
        skipped = max(start - max(part.reach for part in parts), 0)
        ids, start = ids[skipped:], start - skipped
        narrow = known(ids, size)
        new = ids[start:] >= size
        shape = len(parts), len(new)
        probs, novel, silent = np.empty(shape), np.zeros(shape), np.zeros(shape, bool)
        orders, evidence = np.empty(shape, np.uint8), []
        for row, part in enumerate(parts):
            chances = part.chances_from(ids if part.takes_new_words else narrow, start)
            probs[row], orders[row], novel[row] = chances.prob, chances.order, chances.novel
            evidence += chances.evidence
            if part.can_be_silent:
                silent[row] = chances.evidence[0] < EMPTY
            if not part.takes_new_words:
                novel[row, new], probs[row, new], orders[row, new] = probs[row, new], 0, 1
        return cls(
            probs, orders, np.array(evidence).reshape(len(evidence), len(new)), silent, novel
        )


@dataclass(eq=False, repr=False)
class Mixture(Model):
    """The first part is the main model. `caches` join in, under their own gate, when it adapts."""

    name: str
    lexicon: Lexicon
    parts: list[Component]
    gate: Gate
    smoothing: str = MIXTURE
    caches: list[Component] = field(default_factory=list)
    adapting_gate: Gate | None = None

    takes_new_words = True

    def __post_init__(self) -> None:
        # A blend samples from all its models, and any other mixture from its main one.
        voices = self.parts if self.smoothing == BLEND else self.parts[:1]
        self._voices = [_widened(part) for part in voices]
        self.order = max(voice.model.order for voice in self._voices)
        self.tokens = sum(voice.model.tokens for voice in self._voices)
        self._reach = max(part.reach for part in self.parts)
        self._closed_reach = 1 + max(
            (p.reach for p in self.parts if not p.takes_new_words), default=0
        )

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
        opinions = Opinions.of(self.parts, ids, self.lexicon.size, len(ids) - 1)
        weights, probs = (
            self.gate.weights(opinions.evidence, opinions.silent)[:, 0],
            opinions.probs[:, 0],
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
            share = weight * prob / total
            described += [
                Part(
                    each.name,
                    weight * each.weight,
                    each.prob,
                    share * each.share,
                    each.steps,
                    each.classmates,
                )
                for each in inner
            ] or [Part(part.name, weight, prob, share, steps, self._classmates(part, int(ids[-1])))]
        return [], described

    def _classmates(self, part: Component, word: int) -> list[str]:
        if not isinstance(part, Factored) or part.classes is None or part.emission is None:
            return []
        if word >= self.lexicon.size:
            return []
        mates = part.emission * (part.classes == part.classes[word])
        mates[[word, UNKNOWN_ID]] = 0
        return [self.lexicon.form(mate) for mate in best(mates, _CLASSMATES)]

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

    def usable(self, history: Sequence[int]) -> Sequence[int]:
        if self.smoothing != BLEND:
            return history
        kept = min(len(v.model.usable(v.narrow(history).tolist())) for v in self._voices)
        return history[len(history) - kept :]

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
        known = [verdict for verdict in verdicts if verdict is not None]
        return np.logical_or.reduce(known) if known else None

    @property
    def plain(self) -> Model:
        return self if self.smoothing == BLEND else self._voices[0].model.plain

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
        if (
            order in (None, self.order)
            and smoothing in (None, self.smoothing)
            and parameter is None
        ):
            return self
        if self.smoothing == BLEND:
            return blend_of(
                [voice.model.reestimate(order, smoothing, parameter) for voice in self._voices],
                np.exp(self.gate.bias).tolist(),
                self.lexicon,
            )
        if smoothing is None and parameter is not None:
            raise OptionError("A mixture has no parameter; lidstone and absolute have one.")
        return self.plain.reestimate(order, smoothing, parameter)

    def state(self) -> dict[str, Any]:
        return {
            "kind": "mixture",
            "name": self.name,
            "smoothing": self.smoothing,
            "lexicon": self.lexicon.state(),
            "parts": [_part_state(part) for part in self.parts],
            "gate": vars(self.gate),
            "caches": [part.state() for part in self.caches],
            "adapting_gate": self.adapting_gate and vars(self.adapting_gate),
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Mixture:
        lexicon = Lexicon.restore(state["lexicon"])
        return cls(
            state["name"],
            lexicon,
            [_restore_part(part, lexicon) for part in state["parts"]],
            Gate(**state["gate"]),
            state["smoothing"],
            [_restore_part(part, lexicon) for part in state["caches"]],
            state["adapting_gate"] and Gate(**state["adapting_gate"]),
        )


def _widened(part: Component) -> Widened:
    if isinstance(part, Widened):
        return part
    assert isinstance(part, Model)
    return Widened(part, np.arange(part.lexicon.size), part.lexicon.size)


def blend_of(models: Sequence[Model], weights: Sequence[float], lexicon: Lexicon) -> Mixture:
    shares = [weight / sum(weights) for weight in weights]
    name = " + ".join(
        f"{model.name}:{share:.2g}" for model, share in zip(models, shares, strict=True)
    )
    parts: list[Component] = [Widened.to(lexicon, model) for model in models]
    return Mixture(name, lexicon, parts, Gate.fixed(shares), BLEND)


def _part_state(part: Component) -> dict[str, Any]:
    # Stored unigrams are ready at once, and stay the very array that other parts rest on.
    return part.state() | ({"unigrams": part.unigrams} if isinstance(part, NGramModel) else {})


def _restore_part(state: dict[str, Any], lexicon: Lexicon) -> Component:
    match state.pop("kind"):
        case "ngram":
            model = NGramModel.restore(state, lexicon)
            model.unigrams = state["unigrams"]
            return model
        case "widened":
            inner = state["model"]
            kind = NGramModel if inner["kind"] == "ngram" else Mixture
            return Widened(kind.restore(inner), state["places"], lexicon.size)
        case "factored":
            return Factored.restore(state)
        case "cache":
            return Cache(**state)
        case "class cache":
            del state["cache"]["kind"]
            return ClassCache(
                Cache(**state["cache"]), Factored.restore(state["model"]), state["prior"]
            )
    raise ValueError("an unknown kind of part")
