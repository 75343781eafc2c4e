"""What scoring many texts and evaluating return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from foretype.tabular import Tabular, html_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with one entry for each text."""

    logprob: "NDArray[np.floating[Any]]"
    tokens: "NDArray[np.integer[Any]]"  # with each </s>
    unknown: "NDArray[np.integer[Any]]"
    perplexity: "NDArray[np.floating[Any]]"  # NaN where there are no tokens

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def rows(self) -> list[dict[str, float]]:
        """A row for each text, as `pandas.DataFrame` takes them."""
        columns = [column.tolist() for column in vars(self).values()]
        return [dict(zip(vars(self), row, strict=True)) for row in zip(*columns, strict=True)]

    def _repr_html_(self) -> str:
        shown = zip(*(column[:100].tolist() for column in vars(self).values()), strict=True)
        return html_table(f"Scores of {len(self):,} texts", list(vars(self)), shown)


@dataclass(frozen=True, slots=True)
class Evaluation(Tabular):
    tokens: int
    unknown: int
    entropy: float
    perplexity: float
    perplexity_known: float
    unknown_rate: float
    sentences: int
    matched: dict[int, int]  # order → tokens whose longest n-gram had that length
    seen_sentences: int | None  # also in the training text; None without a fingerprint
    zero: tuple[str, ...] | None = None
    top1: float | None = None
    top5: float | None = None
