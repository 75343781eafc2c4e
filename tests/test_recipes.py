import re
import shlex
from pathlib import Path

from foretype_tui.cli import run

PAGE = Path(__file__).resolve().parents[1] / "docs" / "recipes.md"


def test_the_commands_print_what_the_page_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names, ran = {}, 0
    for kind, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", PAGE.read_text("utf-8")):
        if kind == "python":
            exec(code, names)
            continue
        for line, shown in re.findall(r"(?m)^\$ foretype (.*)\n((?:[^$].*\n)*)", code):
            command, redirected, _ = line.partition(" > ")
            assert run(shlex.split(command)) == 0
            printed = capsys.readouterr().out
            assert printed if redirected else printed == shown
            ran += 1
    assert ran == PAGE.read_text("utf-8").count("$ foretype")
