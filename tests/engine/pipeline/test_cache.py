import os
import time
from contextlib import closing

import pytest

import foretype
from foretype.formats import native
from foretype.pipeline import cache


def holding(home, word):
    return [file for file in (home / "models").iterdir() if word.encode() in file.read_bytes()]


def builds(source):
    stages = []
    foretype.load(source, report=stages.append)
    return bool(stages)


@pytest.fixture
def text(tmp_path):
    def write(name, word):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"We saw the {word} today.")
        return path

    return write


def age(home, seconds):
    """File times are coarse, so a change made at once could seem no later than the model."""
    for file in (home / "models").iterdir():
        os.utime(file, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ["a.txt", "Zoé's diary.txt"])
def test_the_model_of_a_deleted_text_goes(text, home, monkeypatch, name, version):
    monkeypatch.setattr(native, "VERSION", version)
    gone, kept = text(name, "zorblax"), text("b.txt", "narwhal")
    foretype.load(kept)
    foretype.load(gone)
    assert holding(home, "zorblax")
    gone.unlink()
    assert not builds(kept)
    assert not holding(home, "zorblax")


@pytest.mark.parametrize("source", ["notes", "notes/deep/a.txt"])
def test_the_model_of_text_that_was_cut_goes(text, home, tmp_path, source):
    path = text("notes/deep/a.txt", "zorblax")
    foretype.load(tmp_path / source)
    age(home, 5)
    path.unlink() if source == "notes" else path.write_text("Nothing.")
    cache.tidy()
    assert not holding(home, "zorblax")


def test_a_hidden_file_costs_a_folder_no_rebuild(text, home):
    folder = text("notes/a.txt", "zorblax").parent
    foretype.load(folder)
    age(home, 5)
    text("notes/.a.txt.swp", "swap")
    assert not builds(folder)


def test_an_unused_model_expires(text, home):
    foretype.load(text("notes/a.txt", "zorblax").parent)
    age(home, 31 * 24 * 3600)
    cache.tidy()
    assert not holding(home, "zorblax")


@pytest.mark.parametrize("bound", ["MOST_MODELS", "MOST_BYTES"])
def test_the_model_used_longest_ago_makes_room(text, home, monkeypatch, bound):
    first, second, third = (
        text(f"{word}.txt", word) for word in ("aardvark", "bandicot", "capybara")
    )
    foretype.load(first)
    size = holding(home, "aardvark")[0].stat().st_size
    monkeypatch.setattr(cache, bound, 2 if bound == "MOST_MODELS" else 2.5 * size)
    for source in (second, first, third):
        foretype.load(source)
    assert [len(holding(home, path.stem)) for path in (first, second, third)] == [1, 0, 1]


@pytest.mark.parametrize("version", [1, 2])
def test_forgetting_reaches_the_cached_models(text, home, monkeypatch, version):
    monkeypatch.setattr(native, "VERSION", version)
    foretype.load(text("a.txt", "Zorblax's"))
    with closing(foretype.Memory(foretype.paths.memory_file())) as memory:
        memory.forget("ZORBLAX")
    assert not holding(home, "zorblax")


def test_any_half_written_model_goes(text, home):
    foretype.load(text("a.txt", "narwhal"))
    (home / "models" / ".own-1234.foretype.abc.tmp").write_text("zorblax")
    cache.tidy()
    assert not holding(home, "zorblax")
    assert holding(home, "narwhal")
