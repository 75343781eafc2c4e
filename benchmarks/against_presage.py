"""Suggestions beside Presage: their speed, and the keys that they save."""

import tempfile
from pathlib import Path

import numpy as np

import foretype
from presage_peer import Presage
from suggesting import offers_of, sample_lines, typed
from timing import Row

# Presage writes to its database as it learns, which a disk would slow.
_SCRATCH = "/dev/shm" if Path("/dev/shm").is_dir() else None


def rows(files: list[Path | None]):
    everyday, plain = foretype.load(), foretype.load("chitchat")
    times: dict[str, list[np.ndarray]] = {"Presage": [], "plain trigram": [], "`Predictor`": []}
    for path in files:
        lines = sample_lines(path, 5000)
        with tempfile.TemporaryDirectory(dir=_SCRATCH) as folder:
            peer = Presage(Path(folder))
            theirs, their_times = typed(lines, peer.offer, peer.learn)
        predictor = foretype.Predictor(everyday)
        ours, our_times = typed(lines, offers_of(predictor), predictor.learn)
        for each, new in zip(
            times.values(), (their_times, typed(lines, offers_of(plain))[1], our_times), strict=True
        ):
            each.append(new)
        note = f"saves {theirs:.1f}% and {ours:.1f}%"
        job = f"keys for 100 characters: {path.stem if path else 'python-docs'}"
        yield Row(job, "Presage", [100 - theirs], [100 - ours], "keys", note)
    for name in list(times)[1:]:
        for measure in (np.median, np.mean):
            figures = ([float(measure(run)) for run in times[who]] for who in ("Presage", name))
            note = f"99th percentile {np.percentile(np.concatenate(times[name]), 99) * 1e3:.2f} ms"
            yield Row(f"top five, {measure.__name__}: {name}", "Presage", *figures, note=note)
