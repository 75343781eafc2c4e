"""Real programs in a real terminal: a tmux of the test's own, whose screen is read."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[1] / "docs"
FORETYPE = shlex.join([sys.executable, "-m", "foretype_tui"])
_PATIENCE = 120  # seconds; only a failing test waits so long


def blocks(page, language):
    """The code of a page of the manual, block by block."""
    text = (DOCS / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def until(condition, describe=str):
    """The condition's value, once it is true."""
    deadline = time.monotonic() + _PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting.\n{describe()}"
        time.sleep(0.05)
    return value


def put_on_path(folder, name, script, monkeypatch):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o700)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


class Terminal:
    def __init__(self, *command, config=os.devnull):
        if not shutil.which("tmux"):
            pytest.skip("tmux is not installed")
        self._folder = tempfile.TemporaryDirectory()  # a socket's path must be short
        self.command = ["tmux", "-u", "-S", f"{self._folder.name}/socket", "-f", str(config)]
        self.tmux("new-session", "-d", "-x", "100", "-y", "30", "env", *map(str, command))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self.tmux("kill-server")
        self._folder.cleanup()

    def tmux(self, *arguments, text=""):
        environment = {name: value for name, value in os.environ.items() if "TMUX" not in name}
        environment["LC_ALL"] = "C.UTF-8"
        options = {"capture_output": True, "encoding": "utf-8", "env": environment}
        return subprocess.run([*self.command, *arguments], input=text, **options).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def paste(self, text):
        self.tmux("load-buffer", "-", ";", "paste-buffer", "-p", text=text)

    def see(self, pattern):
        until(lambda: re.search(pattern, self.screen(), re.MULTILINE), self.screen)

    def wait_for_exit(self):
        until(lambda: not self.tmux("list-panes"), self.screen)
