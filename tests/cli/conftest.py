import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from foretype_tui.cli import run

SAM = "I am Sam\nSam I am\nI do not like green eggs and ham\n"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def rows(self):
        assert self.status == 0, self.err
        return [line.split("\t") for line in self.out.splitlines()]

    @property
    def error(self):
        assert self.status != 0
        assert self.out == ""
        assert self.err.startswith("Error: ")
        assert len(self.err.splitlines()) <= 2
        assert "fault in Foretype" not in self.err
        return self.err


class Stream(io.TextIOWrapper):
    def __init__(self, data, encoding, terminal):
        super().__init__(io.BytesIO(data), encoding=encoding)
        self.terminal = terminal

    def isatty(self):
        return self.terminal

    def text(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with the textbook's three lines and a longer text."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    Path("sam.txt").write_text(SAM)
    pets, deeds, places = ("cat", "dog", "fox"), ("sat", "slept", "hid", "ran"), "abcde"
    lines = (f"the {pets[n % 3]} {deeds[n % 4]} near {places[n % 5]}\n" for n in range(100))
    Path("pets.txt").write_text("".join(lines))
    return work


@pytest.fixture
def cli(monkeypatch):
    """Runs a command in this process. `terminal` names the streams that are one."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")

    def call(*arguments, stdin=b"", terminal="", encoding="utf-8"):
        out, err = (Stream(b"", encoding, name in terminal) for name in ("out", "err"))
        monkeypatch.setattr(sys, "stdin", Stream(stdin, encoding, "in" in terminal))
        with redirect_stdout(out), redirect_stderr(err):
            status = run(list(map(str, arguments)))
        return Result(status, out.text(), err.text())

    return call


@pytest.fixture
def bigram():
    """The options of the design's reference model."""
    return ["-m", "sam.txt", "--order", "2", "--smoothing", "mle", "--tokenizer", "whitespace"]


@pytest.fixture
def process():
    """Starts a real process, for what only shows in one."""

    def start(*arguments, python=(), stdout=subprocess.PIPE, **environment):
        return subprocess.Popen(
            [sys.executable, *python, "-m", "foretype_tui", *arguments],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=subprocess.PIPE,
            env=os.environ | environment,
        )

    return start
