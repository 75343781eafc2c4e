"""Real editors, set up with the very lines in the manual, and driven through a terminal."""

import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from terminal import FORETYPE, Terminal, blocks, put_on_path, until


def version(program):
    if not shutil.which(program):
        return ()
    printed = subprocess.check_output([program, "--version"], text=True)
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", printed).groups()))


class Editor:
    """What passes between it and the server is logged, so that a test can wait for an answer."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.terminal = folder, None
        for kind in ("CONFIG", "STATE", "CACHE", "DATA"):
            monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder))
        monkeypatch.setenv("HOME", str(folder))
        logged = f"tee -a '{folder}/sent' | {FORETYPE} \"$@\" | tee -a '{folder}/answered'"
        put_on_path(folder, "foretype", logged, monkeypatch)
        self.command = self.set_up()

    def start(self, *command):
        self.terminal = Terminal(*command)
        self.type, self.press, self.see = self.terminal.type, self.terminal.press, self.terminal.see
        self.until(lambda: self.sent("didOpen"))
        self.insert()

    def open(self, path):
        self.start(*self.command, path)

    def until(self, condition):
        return until(condition, self.terminal.screen)

    def messages(self, log):
        path = self.folder / log
        data = path.read_bytes() if path.exists() else b""
        found = re.finditer(rb"Content-Length: (\d+)\r\n(?:.+\r\n)*\r\n", data)
        spans = [(each.end(), each.end() + int(each[1])) for each in found]
        return [json.loads(data[start:end]) for start, end in spans if end <= len(data)]

    def sent(self, *methods):
        names = [f"textDocument/{method}" for method in methods]
        return [each for each in self.messages("sent") if each.get("method") in names]

    def key(self, key):
        """Types a letter, and waits until the server has been told."""
        before = len(self.sent("didChange"))
        self.type(key)
        self.until(lambda: len(self.sent("didChange")) > before)

    def answer(self, method="completion"):
        """The server's items for the text as it now is."""

        def answered():
            last = self.sent("didChange", method)[-1]
            replies = self.messages("answered")
            return [each for each in replies if "id" in last and each.get("id") == last["id"]]

        return self.until(answered)[0]["result"]["items"]

    def type_for(self, text, first):
        """Types, until the list under the cursor begins with `first`."""
        for key in text:
            self.key(key)
        pattern = rf"{re.escape(text.split()[-1])}.*\n.*{re.escape(first)}"
        looks = itertools.count(1)

        def listed():
            asked = {each["id"] for each in self.sent("completion")}
            if not asked <= {each.get("id") for each in self.messages("answered")}:
                return False
            if re.search(pattern, self.terminal.screen()):
                return True
            if next(looks) % 40 == 0:  # no editor asks again when the model has opened
                self.key("\x7f")
                self.key(text[-1])
            return False

        self.until(listed)

    def save_and_quit(self):
        self.save()
        self.until(lambda: self.sent("didSave"))
        self.quit()
        self.terminal.wait_for_exit()


class Neovim(Editor):
    def set_up(self):
        if version("nvim") < (0, 11):
            pytest.skip("Neovim 0.11 or later is not installed")
        (self.folder / "init.lua").write_text(blocks("editors.md", "lua")[0])
        return ["nvim", "--clean", "-n", "-u", str(self.folder / "init.lua")]

    def insert(self):
        self.type("i")
        self.see("-- INSERT --")

    def leave_insert(self):
        self.press("C-\\", "C-n")

    def visit(self, path):
        self.leave_insert()
        self.type(f":edit {path}\r")

    def act(self, title):
        self.leave_insert()
        self.type("gra")
        self.see(rf"\d: {title}")
        self.type(re.search(rf"(\d): {title}", self.terminal.screen())[1] + "\r")

    def save(self):
        self.leave_insert()
        self.type(":write\r")

    def quit(self):
        self.type(":quitall\r")


class Helix(Editor):
    def set_up(self):
        if version("hx") < (25, 1):
            pytest.skip("Helix 25.01 or later is not installed")
        (self.folder / "helix").mkdir(exist_ok=True)
        for name, text in zip(("languages", "config"), blocks("editors.md", "toml"), strict=True):
            (self.folder / "helix" / f"{name}.toml").write_text(text)
        return ["hx"]

    def insert(self):
        self.type("i")
        self.see("^ INS ")

    def leave_insert(self):
        self.press("Escape")
        self.see("^ NOR ")

    def visit(self, path):
        self.leave_insert()
        self.type(f":open {path}\r")

    def act(self, title):
        self.leave_insert()
        self.type(" a")
        self.see(title)
        self.press("Enter")

    def save(self):
        self.leave_insert()
        self.type(":write\r")

    def quit(self):
        self.type(":quit-all\r")


class Emacs(Editor):
    PACKAGES = Path("/usr/share/emacs/site-lisp/elpa-src")  # where Debian puts them

    def set_up(self):
        if version("emacs") < (29,):
            pytest.skip("Emacs 29 or later is not installed")
        packages = [*self.PACKAGES.glob("company-*"), *self.PACKAGES.glob("markdown-mode-*")]
        if len(packages) < 2:
            pytest.skip("Debian's elpa-company and elpa-markdown-mode are not installed")
        early = "(setq native-comp-jit-compilation nil inhibit-startup-screen t)"
        (self.folder / "early-init.el").write_text(early)
        manual = blocks("editors.md", "elisp")[0]
        (self.folder / "init.el").write_text(f"(require 'markdown-mode)\n{manual}")
        paths = os.pathsep.join([*map(str, packages), ""])
        options = ["-nw", "--no-site-file", f"--init-directory={self.folder}"]
        return [f"EMACSLOADPATH={paths}", "emacs", *options]

    def insert(self):
        pass

    def visit(self, path):
        self.press("M-:")
        self.type(f'(find-file "{path}")\r')

    def act(self, title):
        self.press("M-x")
        self.type("eglot-code-actions\r")
        self.see(f"Pick an action.*{title}")
        self.press("Enter")

    def save(self):
        self.press("C-x", "C-s")

    def quit(self):
        self.press("C-x", "C-c")
