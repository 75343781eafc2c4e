"""Refuses, before the work starts, a job that can't fit in memory."""

import os
import sys
from pathlib import Path

from foretype.errors import SourceError
from foretype.support.arrays import THREADS

MOST_TOKENS = 2_000_000_000  # positions are 32-bit
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def memory_limit() -> float:
    """The least of the machine's memory, the container's and the process's limit, in bytes."""
    if sys.platform == "win32":
        return float("inf")
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    if _CONTAINER_LIMIT.exists() and (setting := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        limits.append(int(setting))
    return min(limit for limit in limits if limit > 0)


def memory_needed(tokens: int, types: int, order: int, mixture: bool = False) -> int:
    """A bound on training's peak in bytes, measured on text in which few n-grams repeat."""
    python, thread = 48 << 20, min(64 * tokens, 40 << 20)
    return python + THREADS * thread + 400 * types + tokens * (400 if mixture else 12 * order + 4)


def check_capacity(tokens: int, types: int, order: int, mixture: bool = False) -> None:
    """Refuses a text of so many tokens, and different ones, if training on it may not fit."""
    if tokens > MOST_TOKENS:
        raise SourceError(f"The text has over {MOST_TOKENS:,} tokens, the limit. Use less of it.")
    if (needed := memory_needed(tokens, types, order, mixture)) > (limit := memory_limit()):
        fix = "--smoothing kneser-ney" if mixture else "a lower --order"
        raise SourceError(
            f"About {tokens:,} tokens at order {order} need {needed / 2**30:.1f} GiB of memory, "
            f"and there is {limit / 2**30:.1f} GiB. Use {fix}, or less text."
        )
