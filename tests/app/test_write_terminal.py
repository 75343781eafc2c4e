"""The real program, through a pseudo-terminal."""

import io
import os
import random
import re
import shlex
import signal
import subprocess
import sys
import time
from itertools import pairwise

import pexpect
import pyte
import pytest
from textual.events import Paste

from foretype.paths import drafts_folder, memory_file
from foretype_tui.terminal import Parser

SAVE, QUIT, LEFT, BACKSPACE, INTERRUPT = "\x13", "\x11", "\x1b[D", "\x7f", "\x03"
SELECT_ALL = "\x1b[18~"
PATIENCE = 60
QUIET = "f1 "  # the quiet view has its first suggestion


class Terminal:
    def __init__(self, command, folder):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        env = os.environ | {"TERM": "xterm-256color"}
        self.child = pexpect.spawn("sh", ["-c", command], cwd=folder, env=env, dimensions=(24, 80))
        self.output = self.child.logfile_read = io.BytesIO()
        self.send = self.child.send

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            try:
                self._stream.feed(self.child.read_nonblocking(65536, timeout=0.05))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                assert condition(), "\n".join(self.screen.display)

    def sees(self, text):
        self.until(lambda: text in "\n".join(self.screen.display))

    def status(self):
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        return self.child.wait()


def drafted():
    return "".join(path.read_text() for path in drafts_folder().glob("*.json"))


@pytest.fixture
def command(tiny_corpus):
    start = "from foretype_tui.cli import main; raise SystemExit(main())"
    return shlex.join([sys.executable, "-c", start, "-m", str(tiny_corpus)])


@pytest.fixture
def run(tmp_path):
    terminals = []

    def start(command, ready="</s>"):
        terminals.append(terminal := Terminal(command, tmp_path))
        terminal.sees(ready)
        return terminal

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


@pytest.fixture
def git(tmp_path, monkeypatch, command):
    def call(*arguments):
        return subprocess.run(["git", *arguments], cwd=tmp_path, capture_output=True, text=True)

    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_EDITOR", command)
    (tmp_path / "a.txt").write_text("a\n")
    call("init")
    call("config", "user.name", "A")
    call("config", "user.email", "a@example.org")
    call("add", "a.txt")
    return call


def test_a_burst_a_paste_a_save_and_a_quit(run, command, tmp_path):
    terminal = run(f"{command} new.txt")
    pasted = "pasted [/] " * 455
    burst = f"teh{BACKSPACE * 2}he ct{LEFT}a\x05 in lond\t,\r"
    terminal.send(burst * 10 + f"\x1b[200~{pasted}\x1b[201~!{SAVE}{QUIT}")
    assert terminal.status() == 0
    assert (tmp_path / "new.txt").read_text() == "the cat in London,\n" * 10 + pasted + "!"


def test_a_tab_that_is_typed_ahead_of_the_model_never_hangs_the_app(run, command, tmp_path):
    terminal = run(f"{command} a.txt", ready="")
    terminal.send("I wo\t")
    terminal.sees("</s>")
    terminal.send(f"!{SAVE}{QUIT}")
    assert terminal.status() == 0
    # A machine that is busy enough may not have the model in time, and Tab then does nothing.
    assert (tmp_path / "a.txt").read_text() in ("I would!", "I wo!")


def test_a_real_commit(run, git):
    terminal = run("git commit --verbose", ready=QUIET)
    terminal.send(f"Thank lond\t{SAVE}{QUIT}")
    assert terminal.status() == 0
    assert git("log", "--format=%B").stdout.strip() == "Thank London"


@pytest.mark.parametrize("keys", [f"x{QUIT}d", f"{QUIT}d", INTERRUPT])
def test_an_abort_makes_no_commit(run, git, keys):
    terminal = run("git commit --edit --message ready", ready=QUIET)
    terminal.send(keys)
    assert terminal.status() != 0
    assert git("log").returncode != 0


def test_inline_prints_only_the_text(run, command, tmp_path):
    terminal = run(f'echo above; msg=$({command} --inline) && printf %s "$msg" > out', ready=QUIET)
    assert terminal.screen.display[0].startswith("above")
    terminal.send("in lond\t\r")
    assert terminal.status() == 0
    assert (tmp_path / "out").read_text() == "in London"


@pytest.mark.parametrize("columns", [50, 70])
def test_inline_fits_the_terminal_though_its_output_is_a_pipe(run, command, columns):
    line = f"unset COLUMNS LINES; stty cols {columns}; msg=$({command} --inline)"
    terminal = run(line, ready=QUIET)

    def corners():
        return {row.index("╯") for row in terminal.screen.display if "╯" in row}

    terminal.until(lambda: corners() == {columns - 1})  # an early frame may have another width


def test_private_writes_only_the_saved_file(run, command, tmp_path):
    terminal = run(f"{command} --private a.txt")
    terminal.send(f"We like tea. {SAVE}{QUIT}")
    assert terminal.status() == 0
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_the_draft_is_offered_after_a_sudden_end(run, command, tmp_path, ending):
    terminal = run(f"exec {command} a.txt")
    terminal.send("precious words")
    terminal.sees("precious words")
    if ending == signal.SIGKILL:
        terminal.until(lambda: "precious words" in drafted())
    terminal.child.kill(ending)
    assert terminal.status() != 0
    terminal = run(f"{command} a.txt", ready="A draft was found")
    terminal.send(f"\r{SAVE}{QUIT}")
    assert terminal.status() == 0
    assert (tmp_path / "a.txt").read_text() == "precious words"


def test_a_missing_model_is_a_short_error(run, command):
    terminal = run(f"{command} -m no-such-corpus", ready="no-such-corpus")
    assert terminal.status() != 0
    assert "Traceback" not in "".join(terminal.screen.display)


def test_an_interrupt_signal_fails_and_keeps_the_draft(run, command):
    terminal = run(f"exec {command} COMMIT_EDITMSG", ready=QUIET)
    terminal.send("unsaved words")
    terminal.sees("unsaved words")
    terminal.child.kill(signal.SIGINT)
    assert terminal.status() == 128 + signal.SIGINT
    assert "unsaved words" in drafted()


def test_aborting_the_edit_of_a_hunk_stages_nothing(run, git, tmp_path):
    (tmp_path / "a.txt").write_text("a\nb\n")
    terminal = run("git add --patch", ready="Stage this hunk")
    terminal.send("e\r")
    terminal.sees("addp-hunk-edit.diff")
    terminal.send(INTERRUPT)
    terminal.sees("problem with the editor")
    assert git("show", ":a.txt").stdout == "a\n"


@pytest.mark.parametrize("options", ["", "--inline"])
def test_kittys_keyboard_protocol_is_never_asked_for(run, command, tmp_path, options):
    terminal = run(f"{command} {options} a.txt", ready="a.txt")
    terminal.send(f"今天天气好x{BACKSPACE}{SAVE}{QUIT}")
    assert terminal.status() == 0
    assert (tmp_path / "a.txt").read_text() == "今天天气好"
    assert not re.search(rb"\x1b\[[<>=][\d;]*u", terminal.output.getvalue())


def test_copying_inside_tmux_goes_through_tmux(run, command, tmp_path):
    (tmux := tmp_path / "tmux").write_text('#!/bin/sh\necho "$@" > copied; cat >> copied\n')
    tmux.chmod(0o700)
    terminal = run(f'TMUX=yes PATH="$PWD:$PATH" {command}')
    terminal.send(f"café{SELECT_ALL}{INTERRUPT}")
    terminal.sees("tmux's buffer")
    assert (tmp_path / "copied").read_text() == "load-buffer -w -\ncafé"


def test_a_paste_with_escape_sequences_stays_in_order_and_is_not_learned(run, command, tmp_path):
    terminal = run(f"{command} a.txt")
    pasted = "Build \x1b[31mfailed\x1b[0m today. We thank the cat. "
    terminal.send(f"\x1b[200~{pasted}\x1b[201~{SAVE}{QUIT}")
    assert terminal.status() == 0
    assert (tmp_path / "a.txt").read_text() == pasted
    assert not memory_file().exists() or b"failed" not in memory_file().read_bytes()


def events_of(chunks):
    parser = Parser()
    events = [event for chunk in chunks for event in parser.feed(chunk)]
    return [event.text if isinstance(event, Paste) else f"<{event.key}>" for event in events]


@pytest.mark.parametrize("seed", range(30))
def test_any_paste_arrives_whole_however_it_is_cut(seed):
    rng = random.Random(seed)
    pieces = [
        "\x1b",
        "\x1b[",
        "\x1b[I",
        "\x1b[200~",
        "\x1b[201",
        "\x1b]8;;",
        "\x1b1",
        "a" * 40,
        "é\r",
    ]
    pasted = "".join(rng.choices(pieces, k=rng.randrange(8)))
    sent = f"a\x1b[200~{pasted}\x1b[201~{LEFT}b"
    cuts = [0, *sorted(rng.sample(range(1, len(sent)), 5)), len(sent)]
    chunks = [sent[start:end] for start, end in pairwise(cuts)]
    assert events_of(chunks) == ["<a>", pasted, "<left>", "<b>"]


def test_alt_and_a_key_is_a_chord_and_never_a_macs_character():
    assert events_of(["\x1b1\x1b9\x1bG\x1bgx¡\x1bb"]) == [
        *("<alt+1>", "<alt+9>", "<alt+shift+g>", "<alt+g>", "<x>"),
        *("<inverted_exclamation_mark>", "<ctrl+left>"),
    ]


def test_alt_and_a_digit_picks_and_a_typed_inverted_mark_types(run, command, tmp_path):
    terminal = run(f"{command} a.txt")
    terminal.send(f"\x12I would \x1b2¡Hola{SAVE}{QUIT}")
    assert terminal.status() == 0
    assert (tmp_path / "a.txt").read_text() == "I would love ¡Hola"


def test_a_password_managers_file_leaves_no_draft_and_teaches_nothing(run, command, tmp_path):
    (tmp_path / "pass.Xq3k9Lw2").mkdir()
    terminal = run(f"exec {command} pass.Xq3k9Lw2/Ab12Cd-bank.txt")
    terminal.send(f"\x0cthe cat sat.\r{SAVE}purple monkey")  # Ctrl+L would resume learning
    terminal.sees("purple monkey")
    terminal.child.kill(signal.SIGHUP)
    assert terminal.status() != 0
    assert not drafted()
    assert not memory_file().exists()
