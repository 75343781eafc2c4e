import html
import json
import re
from pathlib import Path

import pytest

from app.playing import until
from foretype import Error
from foretype_tui.cli.commands.app import demo_command
from foretype_tui.demo.app import DemoApp
from foretype_tui.demo.tour import BUILT_IN, load_models, playable, read_tour
from foretype_tui.write.screen import WriteScreen

DOCS = Path(__file__).resolve().parents[2] / "docs"
THREE_STEPS = """
[[step]]
model = "tiny.txt"
caption = "One [/]"
type = "I would "
wait = 600

[[step]]
caption = "Two"
press = "tab"
wait = 600

[[step]]
caption = "Three"
screen = "generate"
press = "p"
type = "We\\n"
wait = 600
"""


@pytest.fixture
def script(tmp_path, tiny_corpus):
    folder = tmp_path / "talk"
    folder.mkdir()
    (folder / "tiny.txt").write_text(tiny_corpus.read_text())

    def write(text, encoding="utf-8"):
        (folder / "talk.toml").write_text(text, encoding)
        return folder / "talk.toml"

    return write


def words_in(picture):
    pieces = re.findall(r">([^<>]*)</text>", picture.read_text())
    return " ".join(html.unescape(" ".join(pieces)).split())


def text_in(app):
    return WriteScreen.of(app).editor.text


def play(path, pictures=None):
    return demo_command.callback(path, headless=True, screenshots=pictures, size=(80, 24))


def test_the_built_in_tour_plays_and_shows_what_it_says(tmp_path):
    steps = playable(read_tour(BUILT_IN)).steps
    assert play(None, tmp_path / "pictures") == 0
    seen = [words_in(tmp_path / "pictures" / f"{step.picture}.svg") for step in steps]

    def at(phrase):
        [screen] = [s for step, s in zip(steps, seen, strict=True) if phrase in step.caption]
        return screen

    assert all(step.caption[:30] in s for step, s in zip(steps, seen, strict=True))
    assert "I would like to see you tomorrow with your purple" in at("tinted")
    assert at("built through").count("pizza") > 2
    assert "--temperature 0.5" in at("low temperature")
    assert "4-gram" in at("How much context")
    assert "wins on dev" in at("held-out text")
    assert "mle by order" in at("infinite")
    assert "first zero: would like pancakes" in at("probability zero")
    assert "laplace" in at("mends")
    assert "kneser-ney" in at("zero is gone")
    assert "∞" not in at("mends") + at("zero is gone")


def test_the_example_in_the_docs_plays(script, tmp_path):
    [example] = re.findall(r"```toml\n(.*?)```", (DOCS / "demos.md").read_text(), re.DOTALL)
    assert play(script(example), tmp_path / "pictures") == 0
    assert "4-gram" in words_in(tmp_path / "pictures" / "orders.svg")


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "characters"])
async def test_write_enters_its_very_text_under_any_model(script, tokenizer):
    text = "I would like to thank you, London's cat.\nWe live in london  like-minded; I would"
    step = f'model = "tiny.txt"\ntokenizer = "{tokenizer}"\npress = "ctrl+r"\n'
    step += f"write = {json.dumps(text)}"
    tour = read_tour(script(f"[[step]]\n{step}\nwait = 600"))
    app = DemoApp(tour, load_models(tour, print))
    assert app.live.plain  # until Ctrl+R, which brings in phrases
    async with app.run_test() as pilot:
        await pilot.press("right")
        await until(lambda: not app.playing)
        assert text_in(app) == text
        assert WriteScreen.of(app).input.keys < len(text)


def test_pictures_stand_alone(script, tmp_path):
    play(script(THREE_STEPS, "utf-16"), tmp_path / "pictures")
    made = sorted((tmp_path / "pictures").iterdir())
    assert [each.name for each in made] == ["01.svg", "02.svg", "03.svg"]
    assert "One [/]" in words_in(made[0])
    assert "tab" in words_in(made[1]).split("Two")[1]
    for picture in [*made, *(DOCS / "images").glob("*.svg")]:
        assert not re.search(r"url\((?!#)|href=|@import", picture.read_text())


def test_a_demo_leaves_the_presenters_files_and_memory_alone(script, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    own = {"settings.toml": "not even TOML", "memory.sqlite": "private"}
    for name, text in own.items():
        (home / name).write_text(text)
    tour = THREE_STEPS + '[[step]]\npress = "s w enter ctrl+s f8 enter"\ntype = "Okonkwo wrote.\\n"'
    assert play(script(tour + '\n[[step]]\npress = "ctrl+s"')) == 0
    assert {each.name: each.read_text() for each in home.iterdir() if each.is_file()} == own
    assert {each.name for each in home.iterdir() if each.is_dir()} <= {"models"}
    assert set(tmp_path.iterdir()) == {home, tmp_path / "talk"}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ('capton = "x"', "Did you mean 'caption'"),
        ('press = "tab ctrl+gg"', "no key 'ctrl\\+gg'"),
        ("press = [1]", "press must be text"),
        ("type = 3", "type must be text"),
        ('wait = "2s"', "wait must be a number"),
        ("wait = nan", "wait must be from"),
        ("wait = -1", "wait must be from"),
        ('screen = "genrate"', "Did you mean 'generate'"),
        ('model = "absent.txt"', "absent.txt"),
        ('model = "tiny.txt"\nsmoothing = "best"', "best"),
        ('screen = "explain"\nwrite = "Hi"', "Use type"),
        ("order = 2", "belongs to a model"),
        ('picture = "../up"', "letters, digits"),
        ('picture = "01"', "earlier picture"),
        (f'caption = "{"long " * 40}"', "Split the step"),
        ("caption = unquoted", "not valid TOML"),
        ("", "empty"),
    ],
)
def test_a_mistake_is_reported_by_step_before_anything_plays(script, tmp_path, mistake, message):
    with pytest.raises(Error, match=f"talk.toml.* step 4.*{message}"):
        play(script(f"{THREE_STEPS}\n[[step]]\n{mistake}\n"), tmp_path / "pictures")
    assert not (tmp_path / "pictures").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no steps"),
        ("[step]", "no steps"),
        ("[[steps]]", "mean 'step'"),
        ("theme = 1", "theme"),
    ],
)
def test_a_file_that_is_no_tour(script, text, message):
    with pytest.raises(Error, match=message):
        play(script(text))


async def test_space_pauses_arrows_step_and_escape_hands_over(script):
    tour = read_tour(script(THREE_STEPS))
    app = DemoApp(tour, load_models(tour, print))
    async with app.run_test() as pilot:
        await until(lambda: app.place == (0, True))
        await pilot.press("x", "space")
        assert (text_in(app), app.paused) == ("I would ", True)
        await pilot.press("right")
        await until(lambda: app.place == (1, True))
        assert text_in(app) == "I would like "
        await pilot.press("right")
        await until(lambda: app.place == (2, True))
        assert app.screen.values["prompt"] == "We"
        await pilot.press("left", "left")
        await until(lambda: app.place == (0, True) and not app.hurried)
        assert (app.current_mode, text_in(app), app.caption) == (
            "write",
            "I would ",
            "One [/]",
        )
        await pilot.press("escape", "x", "space")
        assert text_in(app) == "I would x "


async def test_no_caption_outlives_the_tour(script):
    tour = read_tour(script(THREE_STEPS))
    app = DemoApp(tour, load_models(tour, print))
    async with app.run_test() as pilot:
        await pilot.press("right", "right", "right")
        await until(lambda: not app.playing)
        for _ in app.MODES:
            await pilot.press("ctrl+t")
            assert "takes over" not in html.unescape(app.export_screenshot()).replace("\xa0", " ")
