import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import foretype
from engine.oracle import SAM, corpus


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    foretype.train(corpus(1, 300, 80)).save("m.foretype")
    return tmp_path / "m.foretype"


def test_a_model_file_pickles_as_its_path(path, monkeypatch):
    model = foretype.load(path.name)
    monkeypatch.chdir(path.parent.parent)
    pickled = pickle.dumps(model)
    assert len(pickled) < 300 + len(str(path))
    assert pickle.loads(pickled).score("w1 w0") == model.score("w1 w0")
    assert pickle.dumps(pickle.loads(pickled)) == pickled


def test_a_fresh_process_opens_it(path):
    model = foretype.load(path)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).prob('w1', ['w0']))"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(model))
    assert float(printed) == model.prob("w1", ["w0"])


@pytest.mark.parametrize("change", [Path.unlink, lambda path: foretype.train(SAM).save(path)])
def test_a_missing_or_changed_file_is_named(path, change):
    model = foretype.load(path)
    pickled = pickle.dumps(model)
    pickle.loads(pickled)
    change(path)
    with pytest.raises(foretype.ModelFileError, match=path.name):
        pickle.loads(pickled)
    # The model that is still open has only itself to send now.
    assert pickle.loads(pickle.dumps(model)).score("w1 w0") == model.score("w1 w0")


def test_a_copy_of_the_same_file_will_do(path):
    pickled = pickle.dumps(foretype.load(path))
    shutil.copy(path, "copy")
    Path("copy").replace(path)
    assert pickle.loads(pickled).order == 3


def test_any_other_model_pickles_whole(path, home):
    Path("sam.txt").write_text("\n".join(SAM))
    foretype.load("sam.txt")
    [cached] = (home / "models").iterdir()
    models = [foretype.load("sam.txt"), foretype.load(cached), foretype.load(path, order=2)]
    pickles = list(map(pickle.dumps, models))
    cached.unlink()
    path.unlink()
    for model, pickled in zip(models, pickles, strict=True):
        assert pickle.loads(pickled).score("I am w1") == model.score("I am w1")


def test_models_can_go_to_other_processes(story):
    for model in (story, foretype.blend([(story, 1), (foretype.train(["I am Sam"]), 2)])):
        assert pickle.loads(pickle.dumps(model)).score("I am") == model.score("I am")
