"""What a long job tells its caller on the way: its stages, and notes for the user."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    """Sent to a `report` callback, which may raise to cancel the work."""

    message: str
    fraction: float | None = None  # None marks a note to keep on screen, not a stage
    doubts_encoding: bool = False  # a text may have been read with the wrong letters
    unread: bool = False  # a file or a mail that should have been read could not be

    def __str__(self) -> str:
        return self.message


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The default `report`. It keeps quiet, unless a text was lost or may have been misread."""
    if progress.doubts_encoding or progress.unread:
        kind = UserWarning if progress.unread else UnicodeWarning
        warnings.warn(progress.message, kind, stacklevel=2)
