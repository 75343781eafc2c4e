"""The default models: everyday text for the way people write, and word counts for breadth."""

from importlib.util import find_spec

EVERYDAY = "everyday"


def has_speech() -> bool:
    """Whether PocketSphinx is installed, as it is only where it has a wheel."""
    return find_spec("pocketsphinx") is not None
