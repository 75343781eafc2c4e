"""Start-up and key-to-repaint times of the app, beside a bare Textual TextArea.

Both run through a pseudo-terminal on the same file, and take each key in turn, so that other
load on the machine falls on both. A key counts as painted when its letter is on the screen and
the output has stopped.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect
import pyte

import foretype

ROWS, COLUMNS = 40, 140
FRAME_MS = 1000 / 60
QUIET = 0.04  # seconds without output that end a repaint
THINKING = 0.3  # seconds after each word, in which background work can start
PATIENCE = 300
PAGE_DOWN = "\x1b[6~"
TYPED = "Thanks for the notes. I would like to know what you think about the second draft. "

FORETYPE = "from foretype_tui.cli import main; main()"
BARE = """
import sys
from textual.app import App
from textual.widgets import TextArea

class Bare(App):
    def compose(self):
        area = TextArea(open(sys.argv[1], encoding="utf-8").read())
        area.cursor_blink = False
        area.border_title = "ready"
        yield area

Bare().run()
"""
# What each shows once it takes keys, and once it is whole: for Foretype, the foot of its list.
PROGRAMS = {"bare": (BARE, b"ready", b"ready"), "foretype": (FORETYPE, b".txt", b"</s>")}


class Terminal:
    def __init__(self, name: str, file: Path, home: Path) -> None:
        code, *signs = PROGRAMS[name]
        env = os.environ | {"FORETYPE_HOME": str(home), "TERM": "xterm-256color"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        started = time.perf_counter()
        self.child = pexpect.spawn(
            sys.executable, ["-c", code, str(file)], env=env, dimensions=(ROWS, COLUMNS)
        )
        self.child.delaybeforesend = None
        self.output = b""
        self.editor_ms, self.start_ms = (self._ms_until(sign, started) for sign in signs)
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.ByteStream(self.screen)

    def _ms_until(self, sign: bytes, started: float) -> float:
        while sign not in self.output:
            self.output += self.child.read_nonblocking(1 << 20, PATIENCE)
        return (time.perf_counter() - started) * 1000

    def drain(self, quiet: float) -> float | None:
        """Read until the output pauses, and give the time of its last part."""
        last = None
        try:
            while True:
                self.output += self.child.read_nonblocking(1 << 20, quiet)
                last = time.perf_counter()
        except pexpect.TIMEOUT:
            self.stream.feed(self.output)
            self.output = b""
        return last

    def press(self, key: str, expected: str) -> float:
        self.drain(0.001)
        started = time.perf_counter()
        self.child.send(key)
        while time.perf_counter() - started < PATIENCE:
            if (last := self.drain(QUIET)) and expected in self.text():
                return (last - started) * 1000
        raise TimeoutError(f"{expected!r} never reached the screen")

    def text(self) -> str:
        """The editor's letters, without spaces, so that wrapping doesn't matter."""
        rows = [row[2:].split("│")[0] for row in self.screen.display[1:]]
        return "".join(filter(str.isalnum, "".join(rows)))

    def close(self) -> None:
        self.child.kill(9)
        self.child.close()


def documents() -> dict[str, str]:
    model = foretype.load("chitchat")
    sentences = [each.text for each in model.generate(count=20_000, seed=1)]

    def text(words: int, gaps: list[str]) -> str:
        rng, parts = random.Random(1), []
        for sentence in sentences:
            parts.append(sentence + rng.choice(gaps))
            if (words := words - len(sentence.split())) <= 0:
                break
        return "".join(parts)

    return {
        "empty": "",
        "100,000 words": text(100_000, [" "] * 7 + ["\n\n"]),
        "one paragraph of 3,000 words": text(3_000, [" "]),
    }


def key_times(file: Path, home: Path, keys: int) -> dict[str, list[float]]:
    terminals = {name: Terminal(name, file, home) for name in PROGRAMS}
    times: dict[str, list[float]] = {name: [] for name in PROGRAMS}
    typed = ""
    try:
        for terminal in terminals.values():  # well into the text, with earlier words to adapt to
            terminal.child.send(PAGE_DOWN * 12)
            terminal.drain(0.5)
        for key in (TYPED * keys)[:keys]:
            typed += key * key.isalnum()
            time.sleep(THINKING * (key == " "))
            for name, terminal in terminals.items():
                times[name].append(terminal.press(key, typed[-20:]))
    finally:
        for terminal in terminals.values():
            terminal.close()
    return times


def start_times(file: Path, home: Path, runs: int) -> dict[str, list[float]]:
    """Until each program is whole, and until Foretype's editor takes keys."""
    times: dict[str, list[float]] = {name: [] for name in (*PROGRAMS, "editor")}
    for _ in range(runs + 1):
        for name in PROGRAMS:
            terminal = Terminal(name, file, home)
            times[name].append(terminal.start_ms)
            if name == "foretype":
                times["editor"].append(terminal.editor_ms)
            terminal.close()
    return {name: values[1:] for name, values in times.items()}  # the first run builds the model


def summary(times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {"min_ms": min(times), "median_ms": statistics.median(times), "p99_ms": cuts[98]}


def measure(keys: int = 200, starts: int = 9) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        times = start_times(_write(folder / "start.txt", ""), folder / "home", starts)
        start = {name: summary(values) for name, values in times.items()}
        ratio = start["foretype"]["median_ms"] / start["bare"]["median_ms"]
        editor_ratio = start["editor"]["median_ms"] / start["bare"]["median_ms"]
        ratios = {"ratio": ratio, "editor_ratio": editor_ratio, "met": ratio <= 1.4}
        results = {"start": start | ratios, "keys": {}}
        for index, (title, text) in enumerate(documents().items()):
            times = key_times(_write(folder / f"{index}.txt", text), folder / "home", keys)
            row = {name: summary(values) for name, values in times.items()}
            behind = row["foretype"]["p99_ms"] - row["bare"]["p99_ms"]
            results["keys"][title] = {**row, "behind_ms": behind, "met": behind <= FRAME_MS}
    return results


def _write(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
