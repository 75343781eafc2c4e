"""Writes a tiny network in the hub's format, so that no test needs a download."""

import json
import string

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, GROUPS, INNER, LAYERS = 64, 4, 2, 128, 2
WORDS = "the a old young ship sea soup cook captain sailor saw like near white whale The I nar wh"


def write_network(folder, follows=None):
    """Its weights are random, unless `follows` says which piece is to come after which."""
    folder.mkdir(parents=True, exist_ok=True)
    chosen = [piece for pair in (follows or {}).items() for piece in pair]
    ids = _write_tokenizer(folder, [*(f" {word}" for word in WORDS.split()), *chosen])
    random = np.random.RandomState(0)  # the one generator whose numbers NumPy never changes
    shapes = {
        "self_attn.q_proj": (WIDTH, WIDTH),
        "self_attn.k_proj": (WIDTH // HEADS * GROUPS, WIDTH),
        "self_attn.v_proj": (WIDTH // HEADS * GROUPS, WIDTH),
        "self_attn.o_proj": (WIDTH, WIDTH),
        "mlp.gate_proj": (INNER, WIDTH),
        "mlp.up_proj": (INNER, WIDTH),
        "mlp.down_proj": (WIDTH, INNER),
    }
    embeddings = random.normal(0, 0.3, (len(ids), WIDTH))
    weights = {"model.embed_tokens": embeddings, "model.norm": random.uniform(0.7, 1.3, WIDTH)}
    for layer in range(LAYERS):
        for name, shape in shapes.items():
            weights[f"model.layers.{layer}.{name}"] = random.normal(
                0, 0 if follows else 0.15, shape
            )
        for name in ("input_layernorm", "post_attention_layernorm"):
            weights[f"model.layers.{layer}.{name}"] = random.uniform(0.7, 1.3, WIDTH)
    if follows:
        weights["lm_head"] = np.zeros_like(embeddings)
        for piece, following in follows.items():
            weights["lm_head"][ids[following]] += 0.7 * embeddings[ids[piece]]
    save_file(
        {f"{name}.weight": each.astype(ml_dtypes.bfloat16) for name, each in weights.items()},
        folder / "model.safetensors",
    )
    config = {
        "model_type": "llama",
        "vocab_size": len(ids),
        "hidden_size": WIDTH,
        "intermediate_size": INNER,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "num_key_value_heads": GROUPS,
        "rms_norm_eps": 1e-5,
        "rope_theta": 1000,
        "bos_token_id": 0,
        "tie_word_embeddings": not follows,
    }
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def _write_tokenizer(folder, pieces):
    """A text that is one of `pieces` is one piece. Any other is spelled a byte at a time."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    alphabet = [*map(chr, printable), *map(chr, range(256, 512 - len(printable)))]
    merges = [("Ġ", letter) for letter in string.ascii_letters]
    spelled = [piece.replace(" ", "Ġ") for piece in pieces]
    every = dict.fromkeys(["<|endoftext|>", *alphabet, *map("".join, merges), *spelled])
    vocabulary = {piece: number for number, piece in enumerate(every)}
    bytewise = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": 0, "content": "<|endoftext|>", "special": True, **flags}],
        "pre_tokenizer": bytewise | {"use_regex": True},
        "decoder": bytewise,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges, "ignore_merges": True},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return {piece.replace("Ġ", " "): number for piece, number in vocabulary.items()}
