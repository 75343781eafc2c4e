"""Times Foretype and a peer in turns, so that both meet the same machine."""

import os
import subprocess
import time
from dataclasses import dataclass
from statistics import median


@dataclass
class Row:
    job: str
    peer: str
    theirs: list[float]
    ours: list[float]
    unit: str = "s"
    note: str = ""

    def __str__(self) -> str:
        """A row of the table. The ratio is the peer's figure over ours, so above 1 we are ahead."""
        ratios = [theirs / ours for theirs, ours in zip(self.theirs, self.ours, strict=True)]
        spread = f" ({min(ratios):.2f}–{max(ratios):.2f})" if len(ratios) > 1 else ""
        figures = [_shown(median(values), self.unit) for values in (self.theirs, self.ours)]
        cells = [self.job, self.peer, *figures, f"{median(ratios):.2f}×{spread}", self.note]
        return "| " + " | ".join(cells) + " |"


def _shown(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e3, "ms") if value >= 1e-3 else (value * 1e6, "µs")
    return f"{value:.3g} {unit}"


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(theirs, ours, rounds: int) -> tuple[list[float], list[float]]:
    pairs = [(seconds(theirs), seconds(ours)) for _ in range(rounds)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def run(*command) -> int:
    """Runs a command to its end, and returns its peak memory in bytes."""
    # A forked child starts with its parent's peak, so a small process does the measuring.
    result = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *map(os.fspath, command)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if result.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{result.stderr[-1000:]}")
    return int(result.stderr.split()[-1]) * 1024


def agree(what: str, theirs: float, ours: float, tolerance: float = 1e-3) -> None:
    if not abs(ours - theirs) <= tolerance * abs(theirs):
        raise AssertionError(f"{what}: the peer has {theirs}, and Foretype has {ours}")
