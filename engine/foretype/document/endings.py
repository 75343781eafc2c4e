"""Samples the rest of the sentence that is being written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from foretype.errors import GenerationError

if TYPE_CHECKING:
    from foretype.model import Model

_LONGEST_PROMPT = 2_000
_SAMPLES = 8  # drawn at once, to have one that differs from the last


def sample_ending(model: Model, prose: str, cursor: int, other_than: str) -> str:
    prompt = prose[max(cursor - _LONGEST_PROMPT, 0) : cursor]
    endings = [sentence.text[len(prompt) :] for sentence in model.generate(prompt, _SAMPLES)]
    fresh = [text for text in endings if text.strip() and text != other_than]
    if not fresh:
        raise GenerationError("The model has no other way to go on from here.")
    # Much chat has no stops, and an ending without one would look cut off.
    return min(fresh, key=lambda text: text[-1].isalnum())
