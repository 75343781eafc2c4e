"""Matrix products with 8-bit weights, which take most of a step's time."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Linear = Callable[[Matrix], Matrix]

_BLOCK = 64  # weights that share a scale
# NumPy's names for AVX2 and for ARMv8.2. Without one, the 8-bit product is ten times slower.
_WITH_KERNELS = {"AVX2", "X86_V3", "ASIMDHP", "ASIMDDP"}
_FLOAT, _UINT8 = 1, 2  # TensorProto.DataType
_INT = 2  # AttributeProto.AttributeType
_INTEGER_ARITHMETIC = 4  # the accuracy level that rounds the inputs too, block by block
_DOMAIN = b"com.microsoft"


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
    # A session that is given a model's bytes keeps them, as a second copy of the weights.
    with TemporaryDirectory() as folder:
        path = Path(folder, "product.onnx")
        path.write_bytes(_product_model(levels, scales.astype(np.float32)))
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda rows: session.run(["y"], {"x": rows})[0]


def fastest(weights: Matrix) -> Linear:
    """`quantised` where ONNX Runtime is installed and suits the processor, or else `exact`."""
    simd = np.show_config("dicts")["SIMD Extensions"]
    has_kernels = _WITH_KERNELS.intersection([*simd.get("baseline", ()), *simd.get("found", ())])
    suits = has_kernels and find_spec("onnxruntime") and weights.shape[1] % _BLOCK == 0
    return quantised(weights) if suits else exact(weights)


def _product_model(levels: NDArray[np.uint8], scales: NDArray[np.float32]) -> bytes:
    """The ONNX model of y = x Wᵀ, with W[row, block] = (levels[row, block] − 128) × its scale.

    The onnx library would import ml_dtypes; see `Weights`. The field numbers are onnx.proto's.
    """
    rows, blocks, size = levels.shape
    settings = {
        b"K": blocks * size,
        b"N": rows,
        b"bits": 8,
        b"block_size": size,
        b"accuracy_level": _INTEGER_ARITHMETIC,
    }
    node = _message(
        *((1, name) for name in (b"x", b"levels", b"scales")),  # input
        (2, b"y"),  # output
        (4, b"MatMulNBits"),  # op_type
        *((5, _message((1, name), (3, value), (20, _INT))) for name, value in settings.items()),
        (7, _DOMAIN),
    )
    of_floats = _message((1, _message((1, _FLOAT))))  # a TypeProto
    graph = _message(
        (1, node),
        (2, b"product"),  # name
        (5, _tensor(b"levels", _UINT8, levels)),  # initializer
        (5, _tensor(b"scales", _FLOAT, scales)),
        (11, _message((1, b"x"), (2, of_floats))),  # input
        (12, _message((1, b"y"), (2, of_floats))),  # output
    )
    operator_sets = _message((1, b""), (2, 17)), _message((1, _DOMAIN), (2, 1))
    return _message((1, 9), (7, graph), *((8, each) for each in operator_sets))  # 9: ir_version


def _tensor(name: bytes, data_type: int, array: NDArray[np.generic]) -> bytes:
    dimensions = ((1, size) for size in array.shape)
    return _message(*dimensions, (2, data_type), (8, name), (9, array.tobytes()))


def _message(*fields: tuple[int, int | bytes]) -> bytes:
    """Protocol Buffers: each field's number and wire type, then its value or its length first."""
    parts: list[bytes] = []
    for number, value in fields:
        if isinstance(value, int):
            parts += _varint(number << 3), _varint(value)
        else:
            parts += _varint(number << 3 | 2), _varint(len(value)), value
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
