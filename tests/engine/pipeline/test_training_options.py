import pytest

import foretype
from foretype.support import capacity


def test_tuning_a_pruned_model_gives_the_model_of_the_tuned_parameter(story_text):
    held_out = ["The captain saw the old ship. I like the warm soup."]
    tuned = foretype.train([story_text], smoothing="absolute", prune=1, tune=held_out)
    direct = foretype.train(
        [story_text], smoothing="absolute", prune=1, parameter=tuned.lm.smoothing.parameter
    )
    assert tuned.evaluate(held_out) == direct.evaluate(held_out)


def test_a_job_too_large_for_memory_is_refused_with_the_fix(story_text, monkeypatch):
    monkeypatch.setattr(capacity, "memory_limit", lambda: capacity.memory_needed(13_000, 100, 3))
    assert foretype.train([story_text] * 100, order=2).order == 2
    with pytest.raises(foretype.SourceError, match="lower --order"):
        foretype.train([story_text] * 100, order=8)
