import os
import random
from importlib.util import find_spec

import numpy as np
import pytest

from foretype.neural.linear import exact, fastest, quantised
from foretype.neural.network import PieceTree
from foretype.neural.pieces import Pieces
from foretype.neural.transformer import Transformer


def go_on():
    pass


def from_scratch(transformer, pieces):
    count = len(pieces) + 1
    cache, sees = transformer.new_cache(count), np.tri(count, dtype=bool)
    return transformer.next_probs(transformer.run([0, *pieces], np.arange(count), cache, 0, sees))


@pytest.mark.parametrize(("linear", "tolerance"), [(exact, 1e-3), (fastest, 0.4)])
def test_the_probabilities_are_those_of_transformers(tiny, reference, linear, tolerance):
    pieces, expected = reference["tiny"].values()
    probs = from_scratch(Transformer(tiny, linear), pieces)
    assert np.log(probs[np.arange(len(pieces)), pieces]) == pytest.approx(expected, abs=tolerance)


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="ONNX Runtime has no wheel here")
def test_eight_bit_products_are_close_and_report_to_no_one(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    weights, rows = np.random.default_rng(0).normal(size=(2, 40, 128)).astype(np.float32)
    error = quantised(weights)(rows) - rows @ weights.T
    assert 1e-3 < error.std() < 0.15
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.parametrize(("found", "rounds"), [(["SSE42", "AVX"], False), (["X86_V3"], True)])
def test_eight_bits_are_used_only_where_the_processor_is_fast_at_them(monkeypatch, found, rounds):
    pytest.importorskip("onnxruntime")
    config = {"SIMD Extensions": {"baseline": ["SSE2"], "found": found}}
    monkeypatch.setattr(np, "show_config", lambda mode: config)
    weights, rows = np.random.default_rng(0).normal(size=(2, 40, 128)).astype(np.float32)
    assert ((fastest(weights)(rows) - rows @ weights.T).std() > 1e-3) == rounds


def test_the_cache_never_changes_an_answer(tiny):
    transformer, dice = Transformer(tiny, exact), random.Random(0)
    tree, text = PieceTree(transformer), []
    for _ in range(150):
        if dice.random() < 0.2:
            text = text[: dice.randint(0, len(text))]
        text += dice.choices([5, 6], k=dice.choice([0, 1, 1, 2, 20]))
        tree.move_to(text, go_on)
        paths = [tuple(dice.choices([5, 6], k=3)) for _ in range(2)]
        branches = list(dict.fromkeys(path[:end] for path in paths for end in (1, 2, 3)))
        tree.grow(branches)
        for branch in [(), *dice.sample(branches, 2)]:
            expected = from_scratch(transformer, [*text, *branch])[-1]
            np.testing.assert_allclose(tree.after(branch), expected, atol=1e-4)


class Counting(Transformer):
    pieces_run = 0

    def run(self, pieces, *rest):
        self.pieces_run += len(pieces)
        return super().run(pieces, *rest)


def test_a_piece_is_run_once_whether_typed_or_guessed(tiny):
    tree = PieceTree(network := Counting(tiny))
    tree.move_to([1, 2, 3, 4], go_on)
    tree.grow([(5,), (9,), (5, 6), (5, 6, 7)])
    before = network.pieces_run
    tree.move_to([1, 2, 3, 4, 5, 6], go_on)
    tree.grow([(7,)])
    tree.move_to([1, 2, 3], go_on)
    assert network.pieces_run == before
    tree.move_to([1, 2, 8, 4], go_on)
    assert network.pieces_run == before + 2


def test_reading_that_is_given_up_is_not_lost(tiny):
    tree, calls = PieceTree(network := Counting(tiny)), iter([None, None])
    with pytest.raises(StopIteration):
        tree.move_to([7] * 99, lambda: next(calls))
    assert 0 < network.pieces_run < 100
    tree.move_to([7] * 99, go_on)
    assert network.pieces_run == 100


def test_the_name_of_a_special_piece_is_text(tiny):
    pieces = Pieces(tiny, 300)
    assert pieces.decode(pieces.encode("a <|endoftext|>")) == "a <|endoftext|>"
