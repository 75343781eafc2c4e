"""What is compared: a corpus, a split, the orders and the methods."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import foretype
from foretype import Comparison, Model, NeuralSource
from foretype.results import Report

_READING = ("tokenizer", "language", "min_count", "vocab_size", "encoding", "field")


@dataclass(frozen=True)
class Experiment:
    source: str  # empty until there is one
    options: Mapping[str, Any]  # how the source is read
    highest: int = 5
    mixture: bool = False
    neural: NeuralSource = False
    ratio: tuple[float, ...] = (80, 10, 10)
    striped: bool = False
    dev: str | None = None  # a text of its own, in place of a share of the source
    test: str | None = None

    @property
    def orders(self) -> range:
        return range(1, self.highest + 1)

    @property
    def methods(self) -> list[str]:
        return [name for name in foretype.SMOOTHING if self.mixture or name != "mixture"]

    @property
    def shares(self) -> str:
        return "/".join(f"{share:g}" for share in self.ratio)

    def run(self, report: Report) -> Comparison:
        return foretype.compare(
            self.source,
            dev=self.dev,
            test=self.test,
            orders=self.orders,
            methods=self.methods,
            ratio=self.ratio,
            striped=self.striped,
            neural=self.neural,
            report=report,
            **self.options,
        )


def source_of(model: Model, specs: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """The text that a model came from. A blend, a saved model or a word list has none."""
    saved = model.smoothing == "arpa" or foretype.format_by_name(Path(specs[0]))
    word_list = specs[0] == "everyday" and options.get("language") not in (None, "en")
    if saved or word_list or len(specs) > 1 or model.smoothing == "blend":
        return {"source": "", "options": {}}
    reading = {name: options[name] for name in _READING if options.get(name) is not None}
    return {"source": specs[0], "options": reading}
