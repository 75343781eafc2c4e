"""A real Neovim, set up with the very lines in the manual."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "editors.md").read_text("utf-8")


@pytest.fixture
def neovim(tmp_path, home, model_file, monkeypatch):
    """The command that edits a file by the given steps, which typist.lua describes."""
    check = ["nvim", "--clean", "--headless", "+if has('nvim-0.11') | quit | else | cquit | endif"]
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    if not shutil.which("nvim") or subprocess.run(check, stdin=subprocess.DEVNULL).returncode:
        pytest.skip("Neovim 0.11 or later is not installed")
    (init := tmp_path / "init.lua").write_text(re.findall(r"```lua\n(.*?)```", MANUAL, re.S)[0])
    (command := tmp_path / "foretype").write_text(
        f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m foretype_tui "$@"\n'
    )
    command.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    home.mkdir()
    (home / "settings.toml").write_text(f"model = '{model_file}'")

    def neovim(*steps):
        monkeypatch.setenv("STEPS", json.dumps(steps))
        return ["nvim", "--clean", "--headless", "-u", str(init), "-S", str(HERE / "typist.lua")]

    return neovim


def run(*command):
    subprocess.run(command, check=True, timeout=120, stdin=subprocess.DEVNULL)


def test_a_page_is_completed_and_only_its_typing_is_learned(neovim, tmp_path, learned):
    page = tmp_path / "page.md"
    page.write_bytes("The cook smiled.\r\n\r\n😀 한글. \r\n".encode())
    steps = [
        ":set textwidth=40<CR>:let @a = 'Fix the parser. '<CR>GAThank you for your m",
        {"menu": "message"},
        "<Tab>",
        " as soon as possible. ",
        {"paste": "I will send it. "},
        "<C-r>a",
        "<Esc>",
    ]
    run(*neovim(*steps), page)
    written = (
        "😀 한글. Thank you for your message as soon as possible. I will send it. Fix the parser."
    )
    assert page.read_text("utf-8").split()[3:] == written.split()
    assert {"for your message", "as possible ."} <= learned().keys()
    assert not {"cook smiled", "will send", "the parser"} & learned().keys()


def test_a_commit_offers_what_is_staged(neovim, tmp_path, learned, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    Path("tally_sheet.py").write_text("")
    run("git", "init", "-q")
    run("git", "add", "tally_sheet.py")
    steps = ["iFix the p", {"menu": "parser"}, "<Tab>", "<CR><CR>Run tally_s"]
    steps += [{"menu": "tally_sheet.py"}, "<Tab>", " again.<Esc>"]
    monkeypatch.setenv("GIT_EDITOR", shlex.join(neovim(*steps)))
    run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-q")
    message = subprocess.check_output(["git", "log", "--format=%B"], text=True)
    assert message.strip() == "Fix the parser\n\nRun tally_sheet.py again."
    assert "fix the parser" in learned()
    assert not any("tally" in gram or "enter" in gram for gram in learned())
