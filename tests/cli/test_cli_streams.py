"""What is written, and how a real process starts and ends."""

import json
import os
import re
import signal
from pathlib import Path

import pytest

HOSTILE = ["[/]", "[bold]x", ":smile:", "\x1b]0;title\x07", "\x9b2J", "\x1b[2J"]
TEXT = " ".join(HOSTILE)


@pytest.mark.parametrize("terminal", ["", "out err"])
@pytest.mark.parametrize(
    "arguments",
    [["score", TEXT], ["explain", TEXT], ["generate"], ["suggest", "-k", 9, "[/] "], ["ngrams"]],
)
def test_text_is_never_markup_or_an_escape(cli, arguments, terminal):
    Path("[red]\x1b.txt").write_text(TEXT, encoding="utf-8")
    source = ["[red]\x1b.txt"] if arguments == ["ngrams"] else ["-m", "[red]\x1b.txt"]
    result = cli(*arguments, *source, "--tokenizer", "whitespace", terminal=terminal)
    assert all(piece in result.out for piece in ("[bold]x", ":smile:", "␛]0;title␇"))
    assert not re.search("[\x1b\x07\x9b]", result.out + result.err)


def test_json_escapes_controls_and_loses_nothing(cli, bigram):
    result = cli("score", TEXT, "--json", *bigram)
    assert result.out.rstrip("\n").isprintable()
    assert [token["token"] for token in result.json["tokens"][:-1]] == HOSTILE


def test_errors_show_no_escape(cli):
    assert "␛[2J" in cli("suggest", "a", "-m", "\x1b[2J.foretype").error


def test_a_narrow_locale_gets_stand_ins(cli, bigram):
    shown = cli("score", "I am 김", *bigram, terminal="out", encoding="ascii").out
    assert all(piece in shown for piece in ("log2 p", "-0.58", "\\uae40"))
    tokens = cli("score", "é😀", "--json", *bigram, encoding="latin-1").json["tokens"]
    assert tokens[0]["token"] == "é😀"


def test_a_bar_shows_only_on_a_terminal(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert cli("train", "sam.txt", "-o", "m.foretype").err == ""
    result = cli("train", "sam.txt", "-o", "m.foretype", "--json", terminal="err")
    assert "Reading sam.txt" in result.err
    assert result.json["tokens"] == 17


def test_every_bar_gives_the_cursor_back(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    drawn = cli("eval", "sam.txt", "-m", "pets.txt", "--keystrokes", terminal="err").err
    assert drawn.count("\x1b[?25l") == drawn.count("\x1b[?25h") > 0


def imported(process, *arguments):
    started = process(*arguments, python=["-v"])
    _, log = started.communicate()
    assert started.returncode == 0
    return set(re.findall(r"(?m)^import '([\w.]+)'", log.decode()))


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_imports_nothing_heavy(process, flag):
    modules = imported(process, flag)
    assert "click" in modules
    assert not modules & {"numpy", "rich", "textual", "nltk", "regex", "sqlite3"}


def test_suggest_into_a_pipe_imports_only_what_it_uses(cli, process):
    cli("train", "sam.txt", "-o", "m.foretype")
    modules = imported(process, "suggest", "I a", "-m", "m.foretype")
    assert not modules & {"rich", "textual", "nltk", "sqlite3"}
    assert {name for name in modules if ".commands." in name} == {
        "foretype_tui.cli.commands.suggest"
    }


def test_a_closed_pipe_is_quiet(process):
    reader, writer = os.pipe()
    os.close(reader)
    started = process("generate", "-m", "sam.txt", stdout=writer)
    os.close(writer)
    assert (started.communicate()[1], started.returncode) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(process):
    with Path("/dev/full").open("w") as full:
        started = process("generate", "-m", "sam.txt", stdout=full)
    assert re.fullmatch(b"Error: .*space.*\n", started.communicate()[1])
    assert started.returncode == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_is_quiet(process):
    # A shell starts a background job with SIGINT ignored, and a child would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    started = process("score")
    signal.signal(signal.SIGINT, inherited)
    started.stdin.write(b"word " * 100_000)  # more than a pipe holds, so the command is reading
    started.stdin.flush()
    started.send_signal(signal.SIGINT)
    assert (started.communicate(), started.returncode) == ((b"", b""), 130)


def test_arguments_survive_an_ascii_locale(process):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    started = process("score", "café 김치".encode(), "-m", "sam.txt", "--json", **locale)
    tokens = json.loads(started.communicate()[0])["tokens"]
    assert [token["token"] for token in tokens] == ["café", "김치", "</s>"]
