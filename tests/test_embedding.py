"""The recipes of docs/embedding.md, each run in the real thing."""

import asyncio
import re
import sys
import threading
from contextlib import closing

import pytest
from textual.app import App

import foretype
from terminal import FORETYPE, Terminal, blocks, put_on_path, until

SENTENCES = ["Thank you for your message.", "We receive the information."]
NEW = "The walrus sends its regards."


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("embedding") / "small.foretype"
    foretype.train(["\n".join([*SENTENCES * 20, "Its walrus regards the sends."])]).save(path)
    return path


@pytest.fixture
def predictor(model_file, tmp_path):
    with foretype.Predictor(foretype.load(model_file), tmp_path / "memory") as predictor:
        yield predictor


@pytest.fixture
def has_learned(tmp_path):
    def has_learned():
        with closing(foretype.Memory(tmp_path / "memory")) as memory:
            return ["walrus", "sends"] in [each["tokens"] for each in memory.export()["ngrams"]]

    return has_learned


def source(name):
    defines = re.compile(rf"^(class|def) {name}\b", re.MULTILINE).search
    [found] = filter(defines, blocks("embedding.md", "python"))
    return found


def recipe(name):
    exec(source(name), names := {"foretype": foretype, "__name__": __name__})
    return names[name]


def run_in_textual(widget, steps):
    class Host(App):
        def compose(self):
            yield widget

    async def run():
        async with Host().run_test() as pilot:
            await steps(pilot)

    asyncio.run(run())


def test_an_input_draws_grey_text_and_learns(predictor, has_learned):
    line, ghost = recipe("Line")(predictor), predictor.ghost_text("We receive the inf")

    async def steps(pilot):
        await pilot.press(*"We receive the inf")
        await pilot.app.workers.wait_for_complete()
        await pilot.pause()
        assert f"We receive the inf{ghost}" in line.render_line(0).text
        await pilot.press("right")
        assert line.value.startswith("We receive the information")
        line.value = NEW
        await pilot.press("enter")

    run_in_textual(line, steps)
    assert has_learned()


def test_a_text_area_draws_grey_text_only_at_a_lines_end_and_learns(predictor, has_learned):
    page = recipe("Page")(predictor)

    async def steps(pilot):
        await pilot.press(*"Hi.", "enter", *"We receive the inf")
        assert "We receive the information" in page.render_line(1).text
        await pilot.press("left")
        await pilot.pause()
        await pilot.press("right")
        assert page.text == "Hi.\nWe receive the inf"
        await pilot.pause()
        await pilot.press("right")
        assert page.text.startswith("Hi.\nWe receive the information")
        page.text = NEW
        assert (page.send(), page.text) == (NEW, "")

    run_in_textual(page, steps)
    assert has_learned()


def test_a_prompt_draws_grey_text_and_learns(model_file, tmp_path, has_learned):
    model, memory = str(model_file), str(tmp_path / "memory")
    program = f"""import foretype
{source("ask")}
with foretype.Predictor(foretype.load({model!r}), {memory!r}) as predictor:
    while True:
        print("got", ask(predictor))
"""
    (tmp_path / "host.py").write_text(program)
    with Terminal(sys.executable, tmp_path / "host.py") as terminal:
        terminal.see("^>$")
        terminal.type("We receive the inf")
        terminal.see("^> We receive the information")
        terminal.press("Right", "Enter")
        terminal.see(r"^got We receive the information.*\n>$")
        terminal.type(f"{NEW}\r")
        terminal.see(f"^got {NEW}")
    assert has_learned()


def test_a_host_goes_on_while_the_model_is_built_and_loses_nothing(
    model_file, tmp_path, monkeypatch, has_learned
):
    model, built = foretype.load(model_file), threading.Event()
    monkeypatch.setattr(foretype, "load", lambda: built.wait() and model)
    background = recipe("Background")(tmp_path / "memory")
    try:
        assert background.ghost_text("We receive the inf") == ""
        background.learn(NEW)
    finally:
        built.set()
    assert until(lambda: background.ghost_text("We receive the inf")).startswith("ormation")
    background.close()
    assert has_learned()


# It keeps every byte that it is sent, and asks for bracketed paste if it is told to.
RECORDER = """import os, sys, tty
tty.setraw(0)
print("\\x1b[?2004h" * int(sys.argv[2]) + "recording", flush=True)
with open(sys.argv[1], "wb", buffering=0) as kept:
    while True:
        kept.write(os.read(0, 1000))
"""


@pytest.fixture
def over_a_program(tmp_path):
    """A terminal in which tmux runs with the manual's key, and the bytes that its program got."""
    (config := tmp_path / "tmux.conf").write_text(blocks("embedding.md", "tmux")[0])
    (recorder := tmp_path / "recorder.py").write_text(RECORDER)
    terminals = []

    def start(bracketed):
        inner = Terminal(sys.executable, recorder, tmp_path / "got", int(bracketed), config=config)
        terminals.append(inner)
        inner.tmux("split-window", "-d", "cat", ";", "new-session", "-d", "-s", "other", "cat")
        terminals.append(outer := Terminal("TMUX=", *inner.command, "attach", "-t", "0"))
        outer.see("recording")
        return outer, lambda: (tmp_path / "got").read_bytes().decode()

    yield start
    for terminal in terminals:
        terminal.close()


def test_the_popup_pastes_what_was_written(over_a_program, model_file, tmp_path, monkeypatch):
    put_on_path(tmp_path, "foretype", f"exec {FORETYPE} -m '{model_file}' \"$@\"", monkeypatch)
    terminal, got = over_a_program(bracketed=True)
    terminal.press("C-b", "F")
    terminal.see("│.*[^\\s│].*│")
    terminal.type("We receive the inf")
    terminal.see("We receive the information")
    terminal.press("C-j")
    terminal.type("-n $(id) Enter é")
    terminal.see("Enter é")
    terminal.press("Enter")
    until(lambda: got().endswith("\x1b[201~"), terminal.screen)
    assert got() == "\x1b[200~We receive the inf -n $(id) Enter é\x1b[201~"


def test_the_popup_sends_no_key_and_nothing_when_cancelled(over_a_program, tmp_path, monkeypatch):
    ran = tmp_path / "ran"
    cancelled = f"[ -e '{ran}' ] || {{ touch '{ran}'; echo no; echo no >&2; read _; exit 1; }}"
    printed = r"printf 'a\nb\r\tc\033[201~\003 Ё…\n'"
    put_on_path(tmp_path, "foretype", f"{cancelled}\n{printed}", monkeypatch)
    terminal, got = over_a_program(bracketed=False)
    terminal.press("C-b", "F")
    terminal.see("│no")
    terminal.press("Enter")
    until(lambda: "│no" not in terminal.screen())
    terminal.press("C-b", "F")
    until(lambda: got().endswith("…"), terminal.screen)
    assert got() == "a b  c [201~  Ё…"
