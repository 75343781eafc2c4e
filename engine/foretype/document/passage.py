"""The text being explained, and the token chosen in it."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from foretype.document.running_score import MEMORY_SPAN
from foretype.results import Token

if TYPE_CHECKING:
    from foretype.model import Model, Queries
    from foretype.query.context import Context
    from foretype.results.explanations import Explanation

_REACH = 10_000  # characters on each side of the cursor


@dataclass(frozen=True)
class Passage:
    before: str  # earlier text, for a model that adapts
    offset: int  # of `text` in the whole
    text: str
    sentences: list[list[Token]]
    sentence: int
    token: int  # one past the last is </s>

    @classmethod
    def around(cls, text: str, cursor: int, model: Model | Context) -> Self | None:
        """Chooses the token at or before the cursor. None if there are no tokens."""
        start, end = max(cursor - _REACH, 0), cursor + _REACH
        part = text[start:end]
        sentences = model.tokenizer.sentences(part)
        if len(sentences) > 2:  # one at an edge of the reach may have been cut
            sentences = sentences[start > 0 : len(sentences) - (end < len(text))]
        if not sentences:
            return None
        which = max(bisect_left(sentences, cursor - start, key=lambda each: each[0].start) - 1, 0)
        token = max(
            bisect_left(sentences[which], cursor - start, key=lambda each: each.start) - 1, 0
        )
        before = text[max(start - MEMORY_SPAN, 0) : start]
        return cls(before, start, part, sentences, which, token)

    @property
    def tokens(self) -> list[Token]:
        return self.sentences[self.sentence]

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    def moved(self, step: int) -> Self:
        token = self.token + step
        if token < 0 and self.sentence > 0:
            previous = self.sentence - 1
            return replace(self, sentence=previous, token=len(self.sentences[previous]))
        if token > len(self.tokens) and self.sentence + 1 < len(self.sentences):
            return self.skipped(1)
        return self.at(token)

    def skipped(self, step: int) -> Self:
        sentence = min(max(self.sentence + step, 0), len(self.sentences) - 1)
        return replace(self, sentence=sentence, token=0)

    def at(self, token: int) -> Self:
        return replace(self, token=min(max(token, 0), len(self.tokens)))

    def explain(self, scorer: Queries, *, neural: bool = False) -> Explanation:
        """With `neural` it includes any neural part, which may take seconds."""
        from foretype.query.explaining import explain  # with NumPy

        start, end = self.span
        # A wrapped sentence that stood alone might be read as one sentence a line.
        sentence = self.text[start:end].replace("\n", " ").replace("\r", " ")
        before = (self.before + self.text[:start])[-MEMORY_SPAN:]
        context = scorer.with_network(scorer.text_context()) if neural else scorer.text_context()
        return explain(context, sentence, self.token, before)
