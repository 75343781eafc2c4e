import os
import random
import stat
import subprocess
import sys

import pytest

import foretype
from engine.oracle import SAM
from foretype.support.files import write_atomically
from foretype.text.tokenizers import TOKENIZERS


@pytest.fixture
def notes(tmp_path, story_text):
    (tmp_path / "notes.txt").write_text(story_text, "utf-8")
    return tmp_path / "notes.txt"


def cached(home):
    return list((home / "models").glob("*"))


def trains(name, **options):
    stages = []
    foretype.load(name, report=stages.append, **options)
    return bool(stages)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("kind", ["kneser-ney", "mixture", "blend"])
def test_a_saved_model_is_the_same_model(kind, tokenizer, story_text, tmp_path):
    model = foretype.train([story_text], 3, kind.replace("blend", "katz"), tokenizer)
    if kind == "blend":
        model = foretype.blend([(model, 1), (foretype.train(SAM, 2, tokenizer=tokenizer), 2)])
    model.save(tmp_path / "m")
    again = foretype.load(tmp_path / "m")
    assert again.score(story_text) == model.score(story_text)
    before, after = ({s.text: s.prob for s in each.suggest("near Lo")} for each in (model, again))
    assert after == pytest.approx(before, rel=1e-12)
    assert again.generate(count=5, seed=1) == model.generate(count=5, seed=1)
    assert again.evaluate([story_text], adapt=True) == model.evaluate([story_text], adapt=True)


def test_saving_over_the_file_that_is_open(story, tmp_path):
    story.save(path := tmp_path / "m.foretype")
    opened = foretype.load(path)
    foretype.train(SAM).save(path)
    assert opened.score("The old ship") == story.score("The old ship")
    assert [each.name for each in tmp_path.iterdir()] == ["m.foretype"]


def test_any_damage_is_refused(story, tmp_path):
    story.save(path := tmp_path / "m.foretype")
    sound, dice = path.read_bytes(), random.Random(1)
    damaged = [b"", sound + b"\0", *(sound[:length] for length in range(1, len(sound), 97))]
    for at in [*range(64), *dice.sample(range(len(sound)), 600)]:
        damaged.append(sound[:at] + bytes([sound[at] ^ 1 << dice.randrange(8)]) + sound[at + 1 :])
    for data in damaged:
        path.unlink()
        path.write_bytes(data)
        with pytest.raises(foretype.ModelFileError, match=r"m\.foretype"):
            foretype.load(path)


def test_missing_files_and_folders(story, tmp_path):
    with pytest.raises(foretype.ModelFileError, match="gone"):
        foretype.load(tmp_path / "gone.foretype")
    for write in (story.save, story.export):
        with pytest.raises(foretype.ModelFileError, match="gone"):
            write(tmp_path / "gone" / "m")


def test_text_is_cached_until_it_or_the_options_change(notes, home):
    assert [trains(notes), trains(notes), trains(notes, order=2)] == [True, False, True]
    assert len(cached(home)) == 2
    notes.write_text("Something else entirely.")
    assert "entirely" in foretype.load(notes).vocabulary


def test_an_edit_that_keeps_the_size_and_a_new_file_in_a_folder_are_noticed(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text("one cat")
    foretype.load(folder)
    (folder / "a.txt").write_text("one dog")
    os.utime(folder / "a.txt", (1e9, 1e9))
    assert "dog" in foretype.load(folder).vocabulary
    (folder / "b.txt").write_text("two birds")
    assert "birds" in foretype.load(folder).vocabulary


def test_another_encoding_is_another_model(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("мир".encode("cp1251"))
    foretype.load(path, encoding="cp1252")
    assert "мир" in foretype.load(path, encoding="cp1251").vocabulary


def test_a_damaged_cache_is_rebuilt(notes, home):
    wanted = foretype.load(notes).score("The old ship")
    [file] = cached(home)
    file.write_bytes(file.read_bytes()[:-100])
    assert foretype.load(notes).score("The old ship") == wanted
    assert not trains(notes)


def test_the_cache_is_for_the_user_alone(notes, home):
    foretype.load(notes)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in [home / "models", *cached(home)]]
    assert modes == [0o700, 0o600]


def test_without_cache_nothing_is_written(notes, home):
    foretype.load(notes, cache=False)
    assert not home.exists()


def test_a_home_that_cannot_be_written_still_gives_a_model(notes, home):
    home.write_text("a file, which stops even root")
    stages = []
    assert "whale" in foretype.load(notes, report=stages.append).vocabulary
    assert "not cached" in stages[-1].message


def test_first_runs_at_the_same_time_leave_one_sound_cache(notes, home):
    script = "import foretype, sys; load = foretype.load; input(); load(sys.argv[1])"
    command = [sys.executable, "-c", script, notes]
    runs = [subprocess.Popen(command, stdin=subprocess.PIPE) for _ in range(3)]
    for run in runs:
        run.stdin.write(b"\n")
        run.stdin.close()
    assert [run.wait(60) for run in runs] == [0, 0, 0]
    assert len(cached(home)) == 1
    assert not trains(notes)


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    def chunks():
        yield b"half"
        raise KeyboardInterrupt

    (path := tmp_path / "kept").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, chunks())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_write_keeps_the_link_and_the_permissions(tmp_path):
    (real := tmp_path / "real").touch()
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_atomically(link, [b"new"])
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )
