"""What a batch of sentences is asked to be, and the ways in which one can fall short."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from foretype.errors import require

LONGEST = 1000  # tokens; a text without sentence ends would never stop
MOST_SENTENCES = 1_000_000
_RANGES = {
    "count": (1, MOST_SENTENCES),
    "sentences": (1, 1000),
    "min_length": (0, LONGEST),
    "max_length": (1, MOST_SENTENCES),
    "max_characters": (1, MOST_SENTENCES),
}
_LIMITS = ("min_length", "max_length", "max_characters")


@dataclass(frozen=True)
class Request:
    count: int
    sentences: int
    min_length: int | None
    max_length: int | None
    max_characters: int | None
    include: Iterable[str]
    original: bool
    distinct: bool | None

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            require(
                (value is None and name in _LIMITS)
                or (isinstance(value, int) and least <= value <= most),
                f"{name.replace('_', '-')} must be from {least} to {most:,}, not {value!r}.",
            )
        require(
            self.count * self.sentences <= MOST_SENTENCES,
            f"One call makes at most {MOST_SENTENCES:,} sentences. Ask for fewer.",
        )
        require(
            (self.min_length or 0) <= (self.max_length or LONGEST),
            f"The least length, {self.min_length}, is above the greatest, {self.max_length}.",
        )

    @property
    def plain(self) -> bool:
        """Whether it takes any sentence that the model gives."""
        limited = any(getattr(self, name) for name in _LIMITS)
        return not (limited or self.include or self.original or self.sentences > 1)


class Fault(Enum):
    """Why a sentence is turned down. The value is the message, should every sentence be."""

    SHORT = "No sentence reached {min_length} tokens. Lower the least length."
    EMPTY = "{name} has nothing to say here. Give another prompt."
    LONG = "No sentence ended within {max_length} tokens. Raise the greatest length."
    WIDE = "No text ended within {max_characters} characters. Raise max-characters."
    RECITED = (
        "Every sentence drawn recites {name}. Use a lower order, more text or smoothed sampling."
    )
    AVOIDED = "The words to include lead only to a phrase to avoid. Avoid fewer."
    IMPOLITE = (
        "Every sentence drawn says something that {name} does not volunteer. "
        "Change the prompt or the words to include."
    )
    # These two are accepted when there is nothing better, so they need no message.
    STYLE = "style"
    DUPLICATE = "duplicate"
