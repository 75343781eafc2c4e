"""Which `everyday` this installation builds. Every start asks, so it imports nothing heavy."""

import zlib
from importlib.util import find_spec

from foretype.mixture.tuned import WEIGHTS

_BUILD_VERSION = 10  # raise it when a change to the building must reach the cached copies


def has_speech() -> bool:
    """PocketSphinx is installed only where it has a wheel."""
    return find_spec("pocketsphinx") is not None


def weights_name(speech: bool) -> str:
    """Each set of parts has its own weights in `tuned.json`."""
    return "everyday" if speech else "everyday without speech"


def stamp() -> str:
    """A cached `everyday` with another stamp is built again."""
    return f"{weights_name(has_speech())} {_BUILD_VERSION} {zlib.crc32(WEIGHTS.read_bytes()):08x}"
