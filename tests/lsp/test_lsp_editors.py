"""Keys are typed into real editors, and the saved file is read."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from lsp.editors import Emacs, Helix, Neovim, version
from terminal import put_on_path
from tiny_network import write_network

only_neovim = pytest.mark.parametrize("editor", [Neovim], indirect=True)


@pytest.fixture(params=[Neovim, Helix, Emacs])
def editor(request, tmp_path, home, model_file, monkeypatch):
    home.mkdir()
    settings = f"model = '{model_file}'\n" + 'abbreviations.addr = "1 High Street\\nLeeds"\n'
    (home / "settings.toml").write_text(settings)
    (tmp_path / "writing").mkdir()
    monkeypatch.chdir(tmp_path / "writing")
    editor = request.param(tmp_path, monkeypatch)
    yield editor
    if editor.terminal:
        editor.terminal.close()


def write(name, text):
    Path(name).write_bytes(text.encode())
    return Path(name).absolute()


@pytest.mark.parametrize("name", ["letter.txt", "letter.md"])
def test_enter_stays_a_line_end_and_only_typing_is_learned(editor, learned, name):
    editor.open(letter := write(name, "\n"))
    editor.terminal.paste("😀 한글. I will send it. ")
    editor.type_for("Thank you for your m", "message")
    editor.press("Tab")
    editor.type_for(". Fix the p", "parser")
    editor.press("Enter")
    editor.type_for("Kind rega", "regards")
    editor.see(r"regards .*\d%")
    editor.press("Tab", "Enter")
    editor.type("Martin")
    editor.save_and_quit()
    written = (
        "😀 한글. I will send it. Thank you for your message. Fix the p\nKind regards\nMartin\n"
    )
    assert letter.read_text("utf-8") == written
    editor.until(lambda: "for your message" in learned())
    assert "will send" not in learned()


def test_inside_a_word_no_letter_is_doubled_or_lost(editor):
    editor.open(page := write("page.txt", "\nWe receive the informtion\n"))
    editor.type_for("Kind r", "regards")
    editor.press("Enter")
    editor.press("Down", *["Right"] * len("We receive the inform"))
    editor.key("a")
    if not isinstance(editor, Emacs):  # which may not ask there
        assert editor.answer() == []
    editor.press("Tab")
    editor.save_and_quit()
    assert "".join(page.read_text().split()) == "KindrWereceivetheinformation"


def test_an_abbreviation_of_two_lines_is_put_in_whole(editor):
    editor.open(page := write("page.txt", "\n"))
    editor.type_for("Write to addr", "1 High Street")
    editor.press("Tab")
    editor.type(".")
    editor.save_and_quit()
    assert page.read_text() == "Write to 1 High Street\nLeeds.\n"


def test_a_code_action_corrects_the_word_at_the_cursor(editor):
    editor.open(page := write("page.txt", "\n"))
    editor.type_for("😀 We recieve the m", "message")
    editor.press("Enter", "Up", *["Right"] * len("😀 We reci"))
    editor.act("Change to “receive”")
    editor.see("We receive the m")
    editor.save_and_quit()
    assert page.read_text("utf-8") == "😀 We receive the m\n\n"


@only_neovim
@pytest.mark.parametrize("key", ["Tab", "C-l"])
def test_the_grey_text_is_what_a_key_takes_with_the_network_too(editor, home, tmp_path, key):
    if version("nvim") < (0, 12):
        pytest.skip("Neovim 0.12 or later is not installed")
    network = write_network(tmp_path / "network", {"Kind": " puffin", " puffin": "!"})
    with (home / "settings.toml").open("a") as settings:
        settings.write(f"neural = true\nnetwork = '{network}'\nconfidence = 0\n")
    editor.open(page := write("page.txt", "\n"))
    editor.type_for("Kind ", "puffin")
    editor.see("^Kind puffin")
    editor.press(key)
    editor.see(" 1,12 ")  # the cursor, after the word
    editor.save_and_quit()
    assert page.read_text() == "Kind puffin\n"


def test_other_languages_keep_their_own_servers(editor, tmp_path, monkeypatch):
    servers = {"paper.tex": ["texlab"], "page.html": ["vscode-html-language-server"]}
    for [name] in servers.values():
        put_on_path(tmp_path, name, f"touch '{tmp_path}/{name}.ran'", monkeypatch)
    editor.open(write("notes.txt", "\n"))
    for name, [server] in servers.items():
        editor.visit(write(name, f"The text of {name}\n"))
        editor.see(f"The text of {name}")
        if isinstance(editor, Emacs):
            editor.press("M-:")
            editor.type("(eglot-ensure)\r")
        if not isinstance(editor, Neovim):  # which comes with none
            editor.until((tmp_path / f"{server}.ran").exists)
    editor.visit(write("more.txt", "\n"))

    def opened():
        return [Path(each["params"]["textDocument"]["uri"]).name for each in editor.sent("didOpen")]

    editor.until(lambda: "more.txt" in opened())
    assert opened() == ["notes.txt", "more.txt"]


@pytest.mark.parametrize("editor", [Helix], indirect=True)
def test_tab_still_indents_in_helix(editor):
    editor.open(page := write("page.txt", "\n"))
    editor.press("Tab")
    editor.type("1")
    editor.save_and_quit()
    assert page.read_text() == "\t1\n"


@only_neovim
def test_wrapped_lines_are_learned_and_a_register_is_not(editor, learned):
    page = write("page.md", "\r\n\r\nThe cook smiled.\r\n")
    editor.start(*editor.command, "+set textwidth=40", "+let @a = 'Fix the parser. '", page)
    editor.type_for("Thank y", "you")
    editor.type("ou for your message as soon as possible. ")
    editor.press("C-r", "a")
    editor.save_and_quit()
    written = "Thank you for your message as soon as possible. Fix the parser. The cook smiled."
    assert page.read_text().split() == written.split()
    assert "as\npossible" in page.read_text()
    assert {"for your message", "as possible ."} <= editor.until(learned).keys()
    assert not {"cook smiled", "the parser"} & learned().keys()


def test_a_commit_offers_what_is_staged(editor, learned, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_EDITOR", shlex.join(["env", *editor.command]))
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", write("tally_sheet.py", "")], check=True)
    editor.start("git", "-c", "user.name=A", "-c", "user.email=a@example.org", "commit")
    editor.type_for("Fix the p", "parser")
    editor.press("Tab", "Enter", "Enter")
    editor.type_for("Run tally_s", "tally_sheet.py")
    editor.press("Tab")
    editor.type(" again.")
    editor.save_and_quit()
    message = subprocess.check_output(["git", "log", "--format=%B"], text=True)
    assert message.strip() == "Fix the parser\n\nRun tally_sheet.py again."
    assert "fix the parser" in editor.until(learned)
    assert not any("tally" in gram or "enter" in gram for gram in learned())
