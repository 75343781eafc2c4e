"""A mixture of a large text drops its rare contexts."""

import pytest

import foretype
from engine import oracle
from foretype.mixture import factored


def test_dropping_rare_contexts_shrinks_the_file_and_still_sums_to_one(tmp_path, monkeypatch):
    sentences = oracle.corpus(1, sentences=600, types=60)
    foretype.train(sentences, smoothing="mixture").save(tmp_path / "whole.foretype")
    monkeypatch.setattr(factored, "_LARGE_TEXT", 0)
    foretype.train(sentences, smoothing="mixture").save(tmp_path / "small.foretype")
    whole, small = ((tmp_path / f"{name}.foretype").stat().st_size for name in ("whole", "small"))
    assert small < 0.6 * whole
    model = foretype.load(tmp_path / "small.foretype")
    for context, _ in list(oracle.histories(sentences[:2])):
        assert oracle.total(model, context) == pytest.approx(1)
        best = model.followers(context, 1)[0]
        assert best.prob == pytest.approx(model.prob(best.token, context))
