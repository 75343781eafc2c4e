import os

import pytest

from foretype_tui.file import CannotEncode, TextFile
from foretype_tui.live import LiveModel
from foretype_tui.write.saving import document_for


@pytest.fixture(autouse=True)
def no_git_settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def test_only_a_guess_is_announced(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("Hi\nПривет".encode("cp1251"))
    file = TextFile.open(path)
    assert file.text == "Hi\nПривет"
    assert "cp1251, a guess, because line 2 " in file.guessed
    assert TextFile.open(path, "cp1251").guessed is None
    with pytest.raises(CannotEncode, match="김"):
        file.save("김")
    assert file.as_utf8().save(file.text).guessed is None
    assert path.read_bytes() == "Hi\nПривет".encode()
    assert TextFile.open(path).guessed is None


def test_a_damaged_byte_moves_with_its_line(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"caf\xc3\xa9\nbad \xff\n")
    file = TextFile.open(path, "utf-8")
    first, second = file.text.splitlines(keepends=True)
    file.renamed(tmp_path / "b.txt").save(f"{second}é{first}")
    assert (tmp_path / "b.txt").read_bytes() == b"bad \xff\n\xc3\xa9caf\xc3\xa9\n"


@pytest.mark.parametrize("configured", [None, "ISO-8859-1"])
@pytest.mark.parametrize("diff", [b"", b"+caf\xe9\n", b"+caf\xc3\xa9\n"])
def test_a_commit_message_is_in_gits_encoding(tmp_path, monkeypatch, configured, diff):
    if configured:
        monkeypatch.setenv("GIT_CONFIG_PARAMETERS", f"'i18n.commitEncoding={configured}'")
    (path := tmp_path / "COMMIT_EDITMSG").write_bytes(diff)
    file = TextFile.open(path)
    assert file.guessed is None
    file.save("Grüße\n" + file.text)
    assert path.read_bytes() == "Grüße\n".encode(configured or "utf-8") + diff


@pytest.mark.parametrize("name", ["addp-hunk-edit.diff", "ADD_EDIT.patch"])
def test_git_waits_for_a_patch_which_keeps_its_encoding(tmp_path, name):
    hunk = "@@ -0,0 +1 @@\n+Schöne Grüße aus München\n"
    (path := tmp_path / name).write_bytes(hunk.encode("latin-1"))
    file = TextFile.open(path)
    assert document_for(file, LiveModel())[0].prose.isspace()
    file.save(file.text.replace("München", "Köln"))
    assert path.read_bytes() == hunk.replace("München", "Köln").encode("latin-1")
