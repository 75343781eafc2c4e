"""Weights that ship with Foretype, for the mixtures that have no held-out text of their own.

`benchmarks/tune_weights.py` fits them. They must be fitted again when a part changes.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from foretype.mixture.gate import Gate

WEIGHTS = Path(__file__).with_name("tuned.json")


@cache
def tuned_gate(name: str, file: Path = WEIGHTS) -> Gate:
    """Each gate in the file is a table: the columns' names, then a row for each part."""
    table = json.loads(file.read_text("utf-8"))[name]
    _, *features = table.pop("columns")
    rows = np.array(list(table.values()))
    return Gate(list(table), features, rows[:, 0].copy(), rows[:, 1:].copy())
