"""Everything that bad input can raise. Each message names the cause and the fix."""

from numbers import Integral


class Error(Exception):
    """The base of Foretype's errors."""


class SourceError(Error):
    """Text that can't be found, read or used."""


class ModelFileError(Error):
    """A model or ARPA file that is missing, damaged or can't be written."""


class OptionError(Error, ValueError):
    """An option outside its range, or one that doesn't suit the model."""


class GenerationError(Error):
    """A request for sentences that the model can't meet."""


class PersonalMemoryError(Error):
    """A personal memory that can't be read or changed."""


class MemoryBusyError(PersonalMemoryError):
    """Another program has been writing to the memory for a long time."""


class MemoryDamagedError(PersonalMemoryError):
    """The memory's file is not a sound database."""


def require_text(text: object) -> None:
    require(isinstance(text, str), f"Expected text, not {type(text).__name__}.")


def require_no_table(words: object) -> None:
    """Iterating a DataFrame would give its columns' names for the words."""
    kind = type(words)
    is_table = hasattr(kind, "columns") or hasattr(kind, "column_names")
    require(not is_table, f"Expected words, not a whole {kind.__name__}. Give one of its columns.")


def require_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= (most or int(value)):
        span = f"from {least} to {most:,}" if most else f"of {least} or more"
        raise OptionError(f"{name} must be a whole number {span}, not {value!r}.")


def require(condition: object, message: str) -> None:
    if not condition:
        raise OptionError(message)
