"""Matrix products with 8-bit weights, which take most of a step's time."""

import os
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Linear = Callable[[Matrix], Matrix]

_BLOCK = 64  # weights that share a scale
_INTEGER_ARITHMETIC = 4  # ONNX Runtime's accuracy level that rounds the inputs too, block by block


def exact(weights: Matrix) -> Linear:
    """x ↦ x Wᵀ."""
    return lambda rows: (weights @ rows.T).T


def quantised(weights: Matrix) -> Linear:
    """`exact` in half the time and a quarter of the memory, by ONNX Runtime's MatMulNBits."""
    # ONNX Runtime reports to its maker, unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    onnxruntime.disable_telemetry_events()
    outputs, inputs = weights.shape
    blocks = weights.reshape(outputs, -1, _BLOCK)
    scales = (
        np.maximum.reduceat(np.abs(weights), np.arange(0, inputs, _BLOCK), axis=1) / 127 + 1e-20
    )
    levels = (blocks / scales[..., None] + 128.5).astype(np.uint8)
    product = helper.make_node(
        "MatMulNBits",
        ["x", "levels", "scales"],
        ["y"],
        domain="com.microsoft",
        K=inputs,
        N=outputs,
        bits=8,
        block_size=_BLOCK,
        accuracy_level=_INTEGER_ARITHMETIC,
    )
    graph = helper.make_graph(
        [product],
        "linear",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, inputs])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [None, outputs])],
        [numpy_helper.from_array(levels, "levels"), numpy_helper.from_array(scales, "scales")],
    )
    operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=operators, ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin while the user thinks
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    session._model_bytes = None  # a second copy of the weights, kept only to change providers
    return lambda rows: session.run(["y"], {"x": rows})[0]


def fastest(weights: Matrix) -> Linear:
    """ONNX Runtime has no wheel for the newest Python, so the extra leaves it out there."""
    suits = find_spec("onnxruntime") and weights.shape[1] % _BLOCK == 0
    return quantised(weights) if suits else exact(weights)
