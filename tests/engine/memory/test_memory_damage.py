import json
import random
from contextlib import closing, suppress

import pytest

import foretype
from foretype.memory import database as memory_module

TRIALS = 60


def use(story, path):
    """Everything that the app and the commands do with a memory. Returns what the app would say."""
    with closing(foretype.Predictor(story, path)) as predictor:
        for text in ("The old ", "I like the ", "Lon", "the young s", "We saw Oko"):
            assert all(0 <= each.prob <= 1 for each in predictor.suggest(text))
        assert predictor.score("The cook made a warm soup.").perplexity > 0
        predictor.learn("The old zorblax saw a zorblax near London.")
        assert "zorblax" in predictor.suggest("the zor")[0].text
        with suppress(foretype.PersonalMemoryError):
            predictor.learn_source(["The ship sails. We saw Okonkwo."])
        with suppress(foretype.PersonalMemoryError):
            predictor.forget("captain")
        problem = predictor.problem
    with suppress(foretype.PersonalMemoryError), closing(foretype.Memory(path)) as memory:
        memory.words("a")
        json.dumps(memory.export())
    return problem


@pytest.mark.parametrize("pages_checked", [0, 512], ids=["large", "small"])
def test_changed_bytes_never_stop_the_app(story, story_text, monkeypatch, pages_checked):
    monkeypatch.setattr(memory_module, "_PAGES_CHECKED_AT_START", pages_checked)
    path = foretype.paths.memory_file()
    with closing(foretype.Predictor(story, path)) as predictor:
        predictor.learn_source([story_text + "We saw Okonkwo. " * 2])
        predictor.forget("bird")
    sound, dice = path.read_bytes(), random.Random(1)
    used = [at for at in range(len(sound)) if any(sound[at : at + 4])]
    reported = 0
    for _ in range(TRIALS):
        data = bytearray(sound)
        for at in dice.sample(used, dice.randint(1, 4)):
            data[at] = dice.choice([0, 10, 255, dice.randrange(256), data[at] ^ 1])
        path.write_bytes(data)
        if problem := use(story, path):
            assert str(path) in problem
            reported += 1
        foretype.erase()
        with closing(foretype.Memory(path)) as memory:
            assert memory.words() == []
    assert reported > TRIALS / 4
