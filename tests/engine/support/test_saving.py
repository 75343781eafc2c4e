import errno
import os
import pickle
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

import foretype
from foretype.support import files as atomic
from foretype.support.files import write_atomically

ACL = "system.posix_acl_access"
# Owner rw, user 1234 rw, group nothing, mask rw, others nothing.
ONE_MORE_USER = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHi", *entry)
    for entry in [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
)
STALLED_WRITER = """
import sys
from foretype.support.files import write_atomically
def chunks():
    yield b"half"
    print(flush=True)
    sys.stdin.read()
write_atomically(sys.argv[1], chunks())
"""


def mode(path):
    return path.stat().st_mode & 0o777


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def tmp_path():
    """One that anyone may enter. Inside pytest's own, every file is private."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name).resolve()


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "notes" / "note.txt"
    path.parent.mkdir()
    path.write_text("The old text.")
    path.chmod(0o600)
    return path


@pytest.mark.parametrize(("name", "value"), [(ACL, ONE_MORE_USER), ("user.tag", b"red")])
def test_an_acl_and_an_attribute_are_kept(note, name, value):
    set_attribute(note, name, value)
    before = mode(note)
    write_atomically(note, [b"new"])
    assert (os.getxattr(note, name), mode(note), note.read_text()) == (value, before, "new")


def test_a_folders_default_acl_does_not_widen_a_file(note):
    note.chmod(0o640)
    set_attribute(note.parent, "system.posix_acl_default", ONE_MORE_USER)
    write_atomically(note, [b"new"])
    assert ACL not in os.listxattr(note)


@pytest.mark.parametrize("text", ["Short.", "A text that is longer than the old one."])
def test_a_hard_link_gets_the_new_text(note, tmp_path, text):
    (link := tmp_path / "link").hardlink_to(note)
    write_atomically(note, [text.encode()])
    assert (link.read_text(), mode(note), list(note.parent.iterdir())) == (text, 0o600, [note])


@pytest.mark.parametrize("failures", [1, 2])
def test_a_save_in_place_that_fails_loses_no_text(note, tmp_path, monkeypatch, failures):
    (tmp_path / "link").hardlink_to(note)
    overwrite, attempts = atomic._overwrite, iter(range(9))

    def fail_midway(target, data):
        if next(attempts) < failures:
            overwrite(target, data[:5])
            raise OSError(errno.ENOSPC, "No space left on device")
        overwrite(target, data)

    monkeypatch.setattr(atomic, "_overwrite", fail_midway)
    with pytest.raises(OSError, match="No space") as raised:
        write_atomically(note, [b"A new text."])
    if failures == 1:
        assert [path.read_text() for path in note.parent.iterdir()] == ["The old text."]
    else:
        [spare] = note.parent.glob("*.saved")
        assert (spare.read_text(), mode(spare)) == ("A new text.", 0o600)
        assert str(spare) in raised.value.strerror


@pytest.mark.parametrize("place", ["output", "cache"])
def test_the_next_run_clears_a_killed_runs_file_but_not_a_live_one(note, story, tmp_path, place):
    folder = foretype.paths.models_folder() if place == "cache" else tmp_path / "out"
    folder.mkdir(parents=True)

    def left_after_a_run():
        foretype.load(note) if place == "cache" else story.save(folder / "other.foretype")
        return len(list(folder.glob(".*.tmp")))

    command = [sys.executable, "-c", STALLED_WRITER, folder / "m.foretype"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert left_after_a_run() == 1
        writer.kill()
    assert left_after_a_run() == 0


@pytest.mark.parametrize(("given", "expected"), [(0o600, 0o600), (0o640, 0o600), (0o644, 0o644)])
def test_a_model_is_no_more_readable_than_its_text(note, story, tmp_path, given, expected):
    note.chmod(given)
    trained = foretype.train(note)
    trained.save(tmp_path / "first.foretype")
    plain = [
        trained,
        trained.reestimate(2, "katz"),
        foretype.load(note),
        foretype.load(note),  # from the cache, which is always private itself
        foretype.load(note.parent),
        foretype.load(tmp_path / "first.foretype"),
        pickle.loads(pickle.dumps(trained)),
    ]
    mixed = [foretype.blend([(story, 1), (trained, 1)]), foretype.train(note, 2, "mixture")]
    writers = [model.save for model in plain + mixed] + [model.export for model in plain]
    for number, write in enumerate(writers):
        path = tmp_path / str(number)
        if number % 2:
            path.touch()
        write(path)
        assert mode(path) == expected, number


@pytest.mark.parametrize(("above", "expected"), [(0o700, 0o600), (0o750, 0o600), (0o711, 0o644)])
def test_a_text_in_a_closed_folder_is_private_however_it_is_reached(
    note, tmp_path, above, expected
):
    (inner := note.parent / "inner").mkdir()
    (text := note.rename(inner / note.name)).chmod(0o644)
    note.parent.chmod(above)
    (links := tmp_path / "links").mkdir()
    (link := links / "link.txt").symlink_to(text)
    for number, source in enumerate([text, inner, link, links]):
        foretype.train(source).save(path := tmp_path / f"{number}.foretype")
        assert mode(path) == expected, source


def test_a_model_file_that_was_made_private_exports_privately(story, tmp_path):
    story.save(path := tmp_path / "m.foretype")
    path.chmod(0o600)
    foretype.load(path).export(tmp_path / "m.arpa")
    assert mode(tmp_path / "m.arpa") == 0o600


def test_the_split_of_a_private_text_is_private(note, story_text, tmp_path):
    note.write_text(story_text * 3)
    program = "from foretype_tui.cli import main; main()"
    subprocess.run([sys.executable, "-c", program, "split", note, "-o", tmp_path / "o"], check=True)
    assert [mode(path) for path in (tmp_path / "o").iterdir()] == [0o600] * 3


def test_a_model_file_with_reordered_words_is_refused(tmp_path):
    tokens = np.random.default_rng(1).integers(0, 3000, (500, 40)).astype(str).tolist()
    foretype.train(tokens).save(path := tmp_path / "m.foretype")
    sound = np.fromfile(path, np.uint64)
    for start in range(1024, len(sound) - 4096, 1500):
        for length in (2, 4096):
            words = sound.copy()
            words[start : start + length] = sound[start : start + length][::-1]
            if (words != sound).any():
                words.tofile(changed := tmp_path / f"{start}-{length}.foretype")
                with pytest.raises(foretype.ModelFileError, match="damaged"):
                    foretype.load(changed)
