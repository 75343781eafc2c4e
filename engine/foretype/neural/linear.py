"""Matrix products with 8-bit weights, which take most of a step's time."""

import os
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from foretype.neural.onnx_model import product_model

Matrix = NDArray[np.float32]
Linear = Callable[[Matrix], Matrix]

_BLOCK = 64  # weights that share a scale


def exact(weights: Matrix) -> Linear:
    """x ↦ x Wᵀ."""
    return lambda rows: (weights @ rows.T).T


def quantised(weights: Matrix) -> Linear:
    """`exact` in half the time and a quarter of the memory, by ONNX Runtime's MatMulNBits."""
    # ONNX Runtime reports to its maker, unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    outputs, inputs = weights.shape
    blocks = weights.reshape(outputs, -1, _BLOCK)
    scales = (
        np.maximum.reduceat(np.abs(weights), np.arange(0, inputs, _BLOCK), axis=1) / 127 + 1e-20
    )
    levels = (blocks / scales[..., None] + 128.5).astype(np.uint8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin while the user thinks
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(
        product_model(levels, scales.astype(np.float32)),
        options,
        providers=["CPUExecutionProvider"],
    )
    session._model_bytes = None  # a second copy of the weights, kept only to change providers
    return lambda rows: session.run(["y"], {"x": rows})[0]


def fastest(weights: Matrix) -> Linear:
    """ONNX Runtime has no wheel for the newest Python, so the extra leaves it out there."""
    suits = find_spec("onnxruntime") and weights.shape[1] % _BLOCK == 0
    return quantised(weights) if suits else exact(weights)
