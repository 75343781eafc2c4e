"""Reads a safetensors file: a JSON header after its length, and then the tensors' bytes.

The safetensors library needs ml_dtypes for bfloat16, whose import stalls every thread for most of
a second, the one that takes keys among them.
"""

import json
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foretype.neural.linear import Matrix

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 10**7  # bytes


class Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self._header = json.loads(file.read(min(length, _LONGEST_HEADER)))
        self._start = 8 + length

    def stored(self, module: str) -> NDArray[Any]:
        """As it is in the file, for `widened`."""
        entry = self._header[f"{module}.weight"]
        offset, shape = self._start + entry["data_offsets"][0], entry["shape"]
        flat = np.fromfile(self._path, _TYPES[entry["dtype"]], prod(shape), offset=offset)
        return flat.reshape(shape)


def widened(stored: NDArray[Any]) -> Matrix:
    """A bfloat16 is the upper half of a float32."""
    if stored.dtype.kind == "u":
        shifted: NDArray[np.uint32] = np.left_shift(stored, 16, dtype=np.uint32)
        return shifted.view(np.float32)
    return stored.astype(np.float32)
