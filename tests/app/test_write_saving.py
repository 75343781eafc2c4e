import codecs
import errno
import os
import random
import stat

import pytest

import foretype
from foretype.document.marks import TYPED, Marked
from foretype.paths import drafts_folder
from foretype_tui.file import LARGEST_FILE, TextFile, holds_secrets
from foretype_tui.write.drafts import Draft

AWKWARD = "one\r\ntwo\x0c\nthree\u2028four\x85\rfive\t\x1b\r\n"


def drafts():
    return sorted(drafts_folder().glob("*.json"))


@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        (AWKWARD, "utf-8", b""),
        (AWKWARD, "utf-8", codecs.BOM_UTF8),
        (AWKWARD, "utf-16-be", codecs.BOM_UTF16_BE),
        ("The café was “très bien”, naïve señor.\r\n", "cp1252", b""),
        ("저는 김치를 먹습니다. 오늘 날씨가 좋습니다.\n", "cp949", b""),
    ],
)
async def test_only_the_edit_changes_the_bytes(writing, tmp_path, text, encoding, bom):
    (path := tmp_path / "a.txt").write_bytes(bom + text.encode(encoding))
    async with writing(path) as user:
        await user.type("<f7>", "<backspace>", "<ctrl+z>", "<ctrl+home>", "X", "<ctrl+s>")
    assert path.read_bytes() == bom + ("X" + text).encode(encoding)


@pytest.mark.parametrize("seed", range(3))
async def test_undoing_any_keys_gives_the_same_bytes_back(writing, tmp_path, seed):
    named = """tab f3 ctrl+n ctrl+g left right up down home end pageup pagedown shift+up shift+right
        ctrl+left ctrl+right backspace delete ctrl+w ctrl+k ctrl+u ctrl+x ctrl+v ctrl+z ctrl+y"""
    keys = [f"<{name}>" for name in named.split()] + [*"I wo .,\n김\u0301", "a long word " * 4]
    (path := tmp_path / "a.txt").write_bytes(data := AWKWARD.encode() * 3)
    async with writing(path, size=(40, 20)) as user:
        rng = random.Random(seed)
        for _ in range(10):
            await user.type(*rng.choices(keys, k=20))
        assert user.write.controller.modified
        await user.type(*["<ctrl+z>"] * len(user.write.editor.history.undo_stack), "<ctrl+s>")
    assert path.read_bytes() == data


async def test_undoing_a_paste_that_filled_the_screen(writing):
    async with writing() as user:
        await user.paste("line\n" * 50)
        await user.type("<ctrl+z>", "a")
        assert user.text == "a"


async def test_new_lines_end_like_their_neighbours(writing, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"a\r\nb\n")
    async with writing(path) as user:
        await user.type("1\n")
        await user.paste("2\r3\n")
        await user.type("<down>", "4\n", "<ctrl+s>")
    assert path.read_bytes() == b"1\r\n2\r\n3\r\na\r\n4\nb\n"


async def test_a_symlink_and_permissions_stay(writing, tmp_path):
    (target := tmp_path / "real.txt").write_text("b")
    target.chmod(0o640)
    (link := tmp_path / "link.txt").symlink_to(target)
    async with writing(link) as user:
        await user.type("a", "<ctrl+s>")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("ab", 0o640)


async def test_unnamed_text_is_named_in_the_same_burst(writing, tmp_path):
    path = tmp_path / "new.txt"
    async with writing() as user:
        await user.type("one", "<ctrl+s>", f"{path}x", "<backspace>", "\n", " two", "<ctrl+s>")
    assert path.read_text() == "one two"


async def test_a_failed_save_keeps_the_text_and_the_app(writing, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a.txt").write_text("old")
    async with writing(path) as user:
        monkeypatch.setattr(os, "fsync", full_disk)
        await user.type("new ", "<ctrl+q>", "s")
        assert "No space left" in user.app.screen.message
        await user.type("<escape>")
        assert (user.text, user.app.return_code) == ("new old", None)
    assert path.read_text() == "old"


async def test_a_character_beyond_the_encoding_is_not_lost(writing, tmp_path):
    text = "Le café était “très bien”, et nous sommes restés à côté."
    (path := tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    async with writing(path) as user:
        await user.type("김", "<ctrl+s>")
        assert "김" in user.app.screen.message
        assert path.read_bytes() == text.encode("cp1252")
        await user.type("u")
    assert path.read_text(encoding="utf-8") == "김" + text


@pytest.mark.parametrize("existed", [True, False])
async def test_a_save_notices_someone_elses_change(writing, tmp_path, existed):
    path = tmp_path / "a.txt"
    if existed:
        path.write_text("")
    async with writing(path) as user:
        path.write_text("theirs")
        await user.type("mine", "<ctrl+s>", "<escape>")
        assert path.read_text() == "theirs"
        await user.type("<ctrl+s>", "o")
    assert path.read_text() == "mine"


async def test_quitting_asks_and_discarding_removes_the_draft(writing, tmp_path):
    async with writing(path := tmp_path / "a.txt") as user:
        await user.type("text", "<ctrl+q>", "<ctrl+q>")
        user.write.controller.keep_draft()
        assert user.app.return_code is None
        await user.type("d")
    assert user.app.return_code == 0
    assert not path.exists()
    assert not list(drafts_folder().iterdir())


async def test_a_draft_is_private_offered_again_and_removed_by_saving(writing, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"old\r\n")
    async with writing(path) as user:
        await user.type("new ")
    assert [stat.S_IMODE(each.stat().st_mode) for each in drafts()] == [0o600]
    async with writing(tmp_path / "other.txt") as user:
        assert user.app.screen is user.write
    async with writing(path) as user:
        await user.type("<escape>", "x", "<ctrl+q>", "d")
    async with writing(path) as user:
        await user.type("\n", "<ctrl+s>")
    assert path.read_bytes() == b"new old\r\n"
    assert not drafts()


@pytest.mark.parametrize(
    ("name", "typed", "kept"),
    [
        (".env", "A=b", 0),
        ("app.toml", "api_key = 1", 0),
        ("app.toml", "a = 1", 1),
        ("a.md", "PIN", 1),
    ],
)
async def test_settings_that_may_hold_secrets_leave_no_draft(writing, tmp_path, name, typed, kept):
    async with writing(tmp_path / name) as user:
        await user.type(typed)
        user.write.controller.keep_draft()
    assert len(drafts()) == kept


def test_two_apps_keep_their_own_drafts():
    first, second = Draft(None), Draft(None)
    first.write(Marked.of("first", TYPED))
    assert second.adopt() is None
    second.write(Marked.of("second", TYPED))
    second.remove()
    first.release()
    assert second.adopt().text == "first"
    second.remove()


def test_what_cannot_be_edited_is_refused(tmp_path):
    (binary := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0")
    with (large := tmp_path / "large.txt").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    for path, cause in [(tmp_path, "not a file"), (binary, "text"), (large, "16 MB")]:
        with pytest.raises(foretype.Error, match=cause):
            TextFile.open(path)


@pytest.mark.parametrize("way", ["opened", "named", "linked"])
async def test_a_missing_folder_is_made_only_when_the_user_agrees(writing, tmp_path, way):
    path = tmp_path / "journal" / "2027" / "today.md"
    (link := tmp_path / "link.md").symlink_to(path)
    save = ["<ctrl+s>", f"{path}\n"] if way == "named" else ["<ctrl+s>"]
    async with writing({"opened": path, "linked": link}.get(way)) as user:
        await user.type("Rain.", *save)
        assert f"no folder {path.parent}" in user.app.screen.message
        await user.type("<escape>")
        assert not (tmp_path / "journal").exists()
        await user.type(*save, "m")
    assert path.read_text() == "Rain."


async def test_a_folder_that_cannot_be_made_loses_nothing(writing, tmp_path):
    (tmp_path / "journal").write_text("a file")
    async with writing(tmp_path / "journal" / "2027" / "today.md") as user:
        await user.type("Rain.", "<ctrl+s>", "m")
        assert "Can't save" in user.app.screen.message
        assert user.text == "Rain."


@pytest.mark.parametrize(
    ("name", "mode", "secret"),
    [
        ("pass.Xq3k9Lw2/Ab12Cd-bank.txt", 0o644, True),
        ("diary.txt.gpg", 0o644, True),
        ("tmp/2841193/secrets.yaml", 0o600, True),  # sops
        (".ansible/tmp/ansible-local-41/tmpk3j2", 0o600, True),
        ("tmp/jrnl8f2k.txt", 0o600, True),
        ("tmp/mutt-host-1000-4242-77", 0o600, False),
        ("tmp/1893.md", 0o600, False),
        ("tmp/notes.txt", 0o644, False),
        ("tmp/main.py", 0o644, False),
    ],
)
def test_which_files_a_tool_has_decrypted(tmp_path, name, mode, secret):
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    path.chmod(mode)
    assert holds_secrets(path) is secret
