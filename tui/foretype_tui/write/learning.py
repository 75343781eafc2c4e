"""Chooses what the memory may learn: sentences that the user typed and finished, once each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from foretype_tui.write.marks import LEARNED, TYPED

if TYPE_CHECKING:
    from foretype import Predictor

_PARAGRAPH = re.compile(r"(?m)(?:^.*\S.*(?:\n|\Z))+")
_FULL_STOP = re.compile(r"[.!?…。！？।؟]\W*$")


class Learner:
    def __init__(self) -> None:
        self._learned: Counter[str] = Counter()

    def pending(
        self, predictor: Predictor, prose: str, marks: str, cursor: int | None
    ) -> list[tuple[int, int]]:
        """Where the new sentences are. One that stops at `cursor` may still be growing."""
        sentences = list(_sentences(predictor, prose, marks))
        # Undo and redo can bring a learned sentence back with its old marks.
        returned = self._learned - Counter(
            prose[start:end] for start, end, used in sentences if LEARNED in used
        )
        spans = []
        for start, end, used in sentences:
            text = prose[start:end]
            line_ended = re.match(r"[^\S\n]*\n", prose[end : end + 100])
            growing = cursor is not None and cursor >= end and not prose[end:cursor].strip(" ")
            if used != {TYPED} or not (
                _FULL_STOP.search(text[-20:]) or (line_ended and not growing)
            ):
                continue
            if returned[text]:
                returned[text] -= 1
            else:
                spans.append((start, end))
        return spans

    def learn(
        self, predictor: Predictor, prose: str, marks: str, spans: list[tuple[int, int]]
    ) -> str:
        """Learn the sentences, and return the marks that say so."""
        sentences = [prose[start:end] for start, end in spans]
        predictor.learn("\n\n".join(sentences))
        self._learned.update(sentences)
        new_marks = list(marks)
        for start, end in spans:
            new_marks[start:end] = marks[start:end].replace(TYPED, LEARNED)
        return "".join(new_marks)


def _sentences(predictor: Predictor, prose: str, marks: str) -> Iterator[tuple[int, int, set[str]]]:
    """Each sentence of the paragraphs written in this run, with the marks that its tokens bear."""
    for paragraph in _PARAGRAPH.finditer(prose):
        offset = paragraph.start()
        own = marks[offset : paragraph.end()]
        if TYPED in own or LEARNED in own:
            for tokens in predictor.model.tokenizer.sentences(paragraph[0]):
                used = {mark for token in tokens for mark in own[token.start : token.end]}
                yield offset + tokens[0].start, offset + tokens[-1].end, used
