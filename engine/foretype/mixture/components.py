"""The parts of `--smoothing mixture`. docs/mixture.md has what each group adds."""

from collections.abc import Mapping
from typing import NamedTuple

from foretype.lm.base import Component
from foretype.mixture.caches import Cache, word_caches
from foretype.mixture.class_cache import ClassCache
from foretype.mixture.factored import Factor, Factored
from foretype.support.arrays import Floats, Ints

CLASS_COUNTS = (40, 150, 400, 900)
WORD = 0


class View(NamedTuple):
    """A context as (distance, number of classes or WORD), most telling first, and the target."""

    name: str
    factors: tuple[tuple[int, int], ...]
    target: int = WORD

    def train(self, ids: Ints, classes: Mapping[int, Ints], base: Floats) -> Factored:
        factors = [Factor(distance, classes.get(count)) for distance, count in self.factors]
        return Factored.train(self.name, ids, factors, base, classes.get(self.target))


def _run(length: int, classes: int) -> tuple[tuple[int, int], ...]:
    return tuple((distance, classes) for distance in range(1, length + 1))


COARSE = View("class n-gram (40)", _run(4, 40), 40)
MEDIUM = View("class n-gram (150)", _run(4, 150), 150)
VIEWS = (
    MEDIUM,
    View("longer n-gram", _run(5, WORD)),
    View("class n-gram (400)", _run(3, 400), 400),
    View("class n-gram (900)", _run(3, 900), 900),
    View("classes → word", _run(3, 150)),
    View("word and classes → word", ((1, 150), (1, WORD), (2, 40), (3, 40))),
    View("words → class (150)", ((1, 400), (1, WORD), (2, 40), (2, WORD)), 150),
    View("words → class (400)", ((1, 40), (1, WORD), (2, 150)), 400),
    View("skip n-gram, last word as a class", ((1, 40), (2, 400), (2, WORD), (3, 40))),
    View("skip n-gram, second word left out", ((1, WORD), (3, WORD), (4, WORD))),
)


def train_parts(
    ids: Ints, classes: Mapping[int, Ints], base: Floats
) -> tuple[list[Component], list[Component]]:
    """The fixed parts, and the caches."""
    trained = {view: view.train(ids, classes, base) for view in (*VIEWS, COARSE)}
    coarse, medium = trained.pop(COARSE), trained[MEDIUM]
    sentence = ClassCache(Cache("this sentence, by class", 100, in_sentence=True), coarse, 1.0)
    latest, _, pairs, triples = word_caches()  # the class caches do the work of "recent words"
    return [*trained.values(), sentence], [
        latest,
        pairs,
        triples,
        Cache("recent words after a class", 300, context=1, classes=coarse.classes),
        ClassCache(Cache("latest words, by class", 50), coarse, 0.1),
        ClassCache(Cache("recent words, by class", 400), medium, 0.3),
    ]
