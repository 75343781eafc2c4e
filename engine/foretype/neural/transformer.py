"""The forward pass of a Llama-style transformer, such as SmolLM2."""

import json
from collections.abc import Callable, Sequence
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foretype.errors import ModelFileError
from foretype.neural.linear import Linear, Matrix, fastest
from foretype.support.arrays import Flags, Ints, blocks

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 10**7  # bytes
# What this forward pass computes. A configuration that says otherwise is refused.
_ASSUMED = {
    "model_type": "llama",
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "rope_scaling": None,
}


class Weights:
    """A safetensors file: a JSON header after its length, and then the tensors' bytes.

    The safetensors library needs ml_dtypes for bfloat16, whose import stalls every thread for most
    of a second, the one that takes keys among them.
    """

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


class _Layer(NamedTuple):
    query_key_value: Linear
    attention_out: Linear
    gate_and_up: Linear
    down: Linear


class Transformer:
    def __init__(self, folder: Path, linear: Callable[[Matrix], Linear] = fastest) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        rope = config.get("rope_parameters") or config
        for key, assumed in (_ASSUMED | {"rope_type": "default"}).items():
            if (found := (config | rope).get(key, assumed)) != assumed:
                raise ModelFileError(
                    f"Foretype can't run a network whose {key} is {found!r}. "
                    "Choose one that is built like SmolLM2."
                )
        self.start: int = config["bos_token_id"]
        self.width: int = config["hidden_size"]
        self._heads = config["num_attention_heads"]
        self._groups = config.get("num_key_value_heads", self._heads)
        self._head_size = config.get("head_dim") or self.width // self._heads
        self._epsilon = config["rms_norm_eps"]
        self._frequencies = rope["rope_theta"] ** -np.arange(0, 1, 2 / self._head_size)

        stored = Weights(folder / "model.safetensors").stored

        def product(weights: Matrix, norm: str | None) -> Linear:
            """With the gains of the norm before it folded in."""
            return linear(widened(weights) * widened(stored(norm)) if norm else widened(weights))

        def joined(norm: str | None, *names: str) -> Linear:
            return product(np.concatenate([stored(name) for name in names]), norm)

        self._embeddings = stored("model.embed_tokens")
        self.vocab_size = len(self._embeddings)
        head = self._embeddings if config.get("tie_word_embeddings") else stored("lm_head")
        # In slices, since converting it whole would briefly double the memory in use.
        self._logits = [product(head[rows], "model.norm") for rows in blocks(len(head), 4096)]
        self._layers = [
            _Layer(
                joined(f"{at}.input_layernorm", *(f"{at}.self_attn.{x}_proj" for x in "qkv")),
                joined(None, f"{at}.self_attn.o_proj"),
                joined(
                    f"{at}.post_attention_layernorm", f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj"
                ),
                joined(None, f"{at}.mlp.down_proj"),
            )
            for at in map("model.layers.{}".format, range(config["num_hidden_layers"]))
        ]

    def new_cache(self, slots: int) -> Matrix:
        """Room for the keys and values of that many pieces, in each layer."""
        return np.zeros((len(self._layers), 2, self._groups, slots, self._head_size), np.float32)

    def run(
        self, pieces: Sequence[int], positions: Ints, cache: Matrix, slot: int, sees: Flags
    ) -> Matrix:
        """The final state of each piece. Their keys and values go into `cache` from `slot` on.

        `sees` has a row for each piece: which of the last slots it attends to, its own among
        them. Every piece attends to the slots before those.
        """
        count, end = len(pieces), slot + len(pieces)
        heads, groups, size = self._heads, self._groups, self._head_size
        angles = positions[:, None, None] * self._frequencies
        cos = np.tile(np.cos(angles), 2).astype(np.float32)
        sin = np.concatenate([-np.sin(angles), np.sin(angles)], axis=-1, dtype=np.float32)
        mask = np.where(sees, np.float32(0), np.float32(-np.inf))
        states = widened(self._embeddings[list(pieces)])
        for layer, (keys, values) in zip(self._layers, cache[..., :end, :], strict=True):
            projected = layer.query_key_value(self._normalised(states)).reshape(count, -1, size)
            plain = projected[:, :-groups]
            swapped = np.concatenate([plain[..., size // 2 :], plain[..., : size // 2]], axis=-1)
            rotated = (plain * cos + swapped * sin).swapaxes(0, 1)
            keys[:, slot:] = rotated[heads:]
            values[:, slot:] = projected[:, -groups:].swapaxes(0, 1)

            queries = rotated[:heads].reshape(groups, -1, size) * size**-0.5
            scores = queries @ keys.swapaxes(1, 2)
            scores.reshape(heads, count, end)[..., -mask.shape[1] :] += mask
            attended = (softmax(scores) @ values).reshape(heads, count, size)
            states += layer.attention_out(attended.swapaxes(0, 1).reshape(count, -1))

            both = layer.gate_and_up(self._normalised(states))
            half = both[:, : both.shape[1] // 2] / 2
            # silu(x) = x/2 × (1 + tanh(x/2)), which can't overflow.
            states += layer.down(half * (1 + np.tanh(half)) * both[:, half.shape[1] :])
        return self._normalised(states)

    def next_probs(self, states: Matrix) -> Matrix:
        """The distribution of the piece after each final state."""
        return softmax(np.hstack([some(states) for some in self._logits]))

    def _normalised(self, states: Matrix) -> Matrix:
        scaled: Matrix = states / np.sqrt(
            np.vecdot(states, states)[:, None] / self.width + self._epsilon
        )
        return scaled


def softmax(logits: Matrix) -> Matrix:
    """Along the last axis, in place."""
    logits -= logits.max(axis=-1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=-1, keepdims=True)
    return logits
