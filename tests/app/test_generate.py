import math
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import foretype
from app.playing import burst, idle, press, show, toasts
from foretype_tui.generate.batches import BatchSampler
from foretype_tui.generate.options import OPTIONS
from foretype_tui.live import DEMO
from foretype_tui.settings import Settings


def texts(pane):
    return [sentence.text for sentence in pane.shown.sentences]


def printed_by(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-c", command], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


async def test_a_batch_is_the_models_own_and_enter_draws_another(writing, tiny_model):
    async with writing(storage=DEMO) as user:
        screen = await show(user, "generate")
        seed, first = screen.request["seed"], texts(screen.single)
        assert first == [
            each.text for each in tiny_model.generate(**screen.values | {"seed": seed})
        ]
        assert f"seed {seed}" in user.sees(screen.single)
        assert all(text in user.sees(screen.single) for text in first)
        await press(user, "enter")
        assert texts(screen.single) != first


async def test_the_selected_sentence_shows_its_figures(writing, tiny_model):
    async with writing(storage=DEMO) as user:
        screen = await show(user, "generate")
        await press(user, "down down")
        score = tiny_model.score(texts(screen.single)[2])
        seen = user.sees(screen.strip)
        assert f"perplexity {score.perplexity:.1f}" in seen
        assert all(f"{-token.logprob:.1f}" in seen for token in score.tokens[:5])
        rows = user.sees(screen.single).splitlines()[1:9]
        assert ["❝" in row for row in rows] == [s.recited for s in screen.single.shown.sentences]


async def test_tokens_stream_in(writing):
    async with writing(storage=DEMO) as user:
        screen = await show(user, "generate")
        user.app.animation_level = "full"
        whole = user.sees(screen.single)
        screen.single.show(screen.single.shown)
        assert texts(screen.single)[-1] in whole
        assert not any(text in user.sees(screen.single) for text in texts(screen.single))
        await idle(user.app)
        assert user.sees(screen.single) == whole


@pytest.mark.parametrize(
    ("key", "text", "options"),
    [
        ("p", "I would\n", {"prompt": "I would"}),
        ("i", "tea, London\n", {"include": ["tea", "London"]}),
        ("a", "would\n", {"avoid": ["would"]}),
        ("t", "0,2\n", {"temperature": 0.2}),
        ("k", "2\n", {"top_k": 2}),
        ("u", ".5\n", {"top_p": 0.5}),
        ("g", "", {"greedy": True}),
        ("m", "", {"smoothed": True}),
        ("m o o", "", {"smoothed": True}),
        ("l", "9\n", {"min_length": 9}),
        ("x", "6\n", {"max_length": 6}),
        ("h", "25\n", {"max_characters": 25}),
        ("r", "3\n", {"sentences": 3}),
        ("n", "3\n", {"count": 3}),
        ("d", "7\n", {"seed": 7}),
        ("- - - - +", "", {"temperature": 0.5}),
        ("tab - -", "", {"top_k": 50}),
        ("g m 0", "", {}),
    ],
)
async def test_each_option_reaches_the_model(writing, tiny_model, key, text, options):
    async with writing(storage=DEMO) as user:
        screen = await show(user, "generate")
        request = {"count": 8, "seed": screen.request["seed"], **options}
        await press(user, key, text)
        request = {**screen.single.shown.started, **request, "distinct": True}
        assert texts(screen.single) == [each.text for each in tiny_model.generate(**request)]


async def test_the_screen_starts_with_original_sentences_and_shows_why(writing, tiny_corpus):
    async with writing(model=foretype.train(tiny_corpus, 2)) as user:
        screen = await show(user, "generate")
        assert not any(each.recited for each in screen.single.shown.sentences)
        assert len(set(texts(screen.single))) == 8
        assert "o original on  l min-length 5" in user.sees(screen.options)
        assert "--original --min-length 5" in screen.command.command
        await press(user, "o")
        assert "o original off  l min-length 5" in user.sees(screen.options)
        await press(user, "0")
        assert "o original on" in user.sees(screen.options)


def test_starting_settings_that_a_model_cannot_meet_are_dropped(tiny_corpus, tmp_path):
    def batch(model):
        return BatchSampler(model, [], {}, cache=False).batch({"seed": 1})

    tiny = batch(foretype.train(["Hi there.", "Bye now."]))
    assert {each.text for each in tiny.sentences} == {"Hi there.", "Bye now."}
    assert tiny.started == {}
    foretype.train(tiny_corpus, 2).export(tmp_path / "tiny.arpa")
    arpa = batch(foretype.load(tmp_path / "tiny.arpa"))
    assert (len(arpa.sentences), arpa.started) == (8, {"min_length": 5})


def test_an_option_turns_through_its_stops_and_no_further():
    for option in OPTIONS.values():
        if option.stops:
            value, passed = option.stops[0], []
            for _ in range(len(option.stops) + 1):
                passed.append(value)
                value = option.turned(value, 1)
            assert passed == [*option.stops, option.stops[-1]]
            assert option.turned(option.stops[0], -1) == option.stops[0]
            assert option.turned(option.stops[-1], -1) == option.stops[-2]


@pytest.mark.parametrize("prompt", ["", "it's $HOME `and` [/] (I", "-n I"])
async def test_the_shown_command_repeats_the_batch(writing, tiny_corpus, prompt):
    async with writing() as user:
        await user.app.load_model([str(tiny_corpus)], order=2, smoothing="lidstone", parameter=0.1)
        screen = await show(user, "generate")
        await press(user, "p", f"{prompt}\n")
        await press(user, "m - tab - tab - r", "2\ni" + "cup of tea, cat\na" + "London\nl4\nx40\n")
        await press(user, "y")
        assert len(texts(screen.single)) == 8
        assert printed_by(user.app.clipboard) == texts(screen.single)


async def test_the_command_repeats_a_blend(writing, tiny_corpus, tmp_path):
    other = tmp_path / "other text.txt"
    other.write_text("I would sail the sea.\nThe sea sat still.\n")
    async with writing() as user:
        await user.app.load_model([f"{tiny_corpus}:0.6", f"{other}:0.4"])
        screen = await show(user, "generate")
        assert printed_by(screen.command.command) == texts(screen.single)
        await press(user, "2 right")
        assert printed_by(screen.command.command) == texts(screen.orders[1])


async def test_the_command_repeats_a_lambda_for_each_order(writing, tiny_corpus):
    async with writing() as user:
        method = {"smoothing": "jelinek-mercer", "parameter": (0.9, 0.6, 0.2)}
        await user.app.load_model([str(tiny_corpus)], **method)
        screen = await show(user, "generate")
        await press(user, "m")
        assert printed_by(screen.command.command) == texts(screen.single)


async def test_orders_stand_side_by_side(writing, tiny_corpus):
    async with writing() as user:
        await user.app.load_model([str(tiny_corpus)])
        screen = await show(user, "generate")
        await press(user, "2")
        for order, pane in enumerate(screen.orders, 1):
            made = foretype.train(tiny_corpus, order).generate(
                "", 8, screen.request["seed"], distinct=True
            )
            assert texts(pane) == [each.text for each in made]
        await press(user, "left down")
        assert screen.sentence.text == texts(screen.orders[3])[1]
        assert printed_by(screen.command.command) == texts(screen.orders[3])


async def test_a_saved_model_says_which_order_it_lacks(writing, tiny_model, tmp_path):
    tiny_model.save(tmp_path / "tiny.foretype")
    async with writing() as user:
        await user.app.load_model([str(tmp_path / "tiny.foretype")])
        screen = await show(user, "generate")
        await press(user, "2")
        assert [len(texts(pane)) for pane in screen.orders] == [8, 8, 8, 0]
        assert "order 3" in screen.orders[3].shown.problem


async def test_stepping_shows_the_distribution_and_can_back_up(writing):
    async with writing(storage=DEMO) as user:
        screen = await show(user, "generate")
        await press(user, "3 p", "I would\n")
        # The corpus has "I would like" four times and "I would love" once.
        assert [(bar.label, bar.prob) for bar in screen.steps.next.bars] == [
            ("like", 0.8),
            ("love", 0.2),
        ]
        await press(user, "right")
        assert "you took like (80.0%)" in user.sees(screen.steps.last)
        await press(user, "left down right enter")
        assert screen.sentence.text == "I would love to"
        assert "the die chose to (100.0%)" in user.sees(screen.steps.last)
        await press(user, "m")
        assert screen.sentence.text == "I would love to"
        assert len(screen.steps.next.bars) > 10
        await press(user, "/", "zebra\n")
        assert user.app.screen is not screen
        await press(user, "escape /", "see\n")
        await press(user, "g enter enter enter")
        assert screen.sentence.text == "I would love to see you."
        assert "has ended" in user.sees(screen.steps.next)
        await press(user, "enter")
        assert screen.sentence.text == "I would"


async def test_bad_values_and_impossible_requests_say_why(writing):
    async with writing(storage=DEMO) as user:
        screen = await show(user, "generate")
        for text in ("hot", "nan", "-1"):
            await press(user, "t", f"{text}\n")
            assert "from 0 to 100" in str(user.app.screen.query("Static").last().content)
            await press(user, "escape")
        assert math.isclose(screen.values["temperature"], 1)
        await press(user, "i", "[/]zebra\n")
        assert "'[/]zebra' is unknown" in user.sees(screen.single)
        await press(user, "down right c w e s y")
        assert user.app.screen is screen
        await press(user, "i backspace enter")
        assert len(texts(screen.single)) == 8


async def test_copy_save_explain_and_send(writing, tmp_path):
    kept, new = tmp_path / "kept.txt", tmp_path / "new.txt"
    kept.write_text("mine")
    async with writing() as user:
        screen = await show(user, "generate")
        batch = texts(screen.single)
        await press(user, "down c")
        assert user.app.clipboard == batch[1]
        await press(user, "s", f"{kept}\n")
        assert kept.read_text() == "mine"
        await press(user, "escape s", f"{new}\n")
        assert new.read_text().splitlines() == batch
        await press(user, "e")
        chain = user.app.screen.chain.explanation.chain
        assert chain.perplexity == pytest.approx(screen.sentence.score.perplexity)
        await show(user, "generate")
        await press(user, "w")
        assert (user.app.current_mode, user.text) == ("write", batch[1])


async def test_saved_verses_are_set_apart(writing, tmp_path):
    verse, saved = tmp_path / "verse.txt", tmp_path / "saved.txt"
    verse.write_text("the sea is wide\nthe night is long\nmy boat is small\n")
    async with writing() as user:
        await user.app.load_model([str(verse)])
        screen = await show(user, "generate")
        await press(user, "r", "2\n")
        await press(user, "s", f"{saved}\n")
        assert saved.read_text().removesuffix("\n").split("\n\n") == texts(screen.single)
        assert saved.read_text().splitlines() == printed_by(screen.command.command)


async def test_a_slow_batch_blocks_no_key_and_is_dropped_when_stale(writing, tiny_corpus):
    model, release = foretype.train(tiny_corpus), threading.Event()
    generate = model.generate

    def slow(**request):
        assert request["prompt"] != "We" or release.wait(60)
        return generate(**request)

    model.generate = slow
    async with writing(model=model) as user:
        screen = await show(user, "generate")
        shown, show_batch = [], screen.single.show
        screen.single.show = lambda batch: (shown.append(batch.prompt), show_batch(batch))
        await burst(user, "p", "We\n")
        await burst(user, "p", "The\n")
        release.set()
        await press(user)
        assert shown == ["The"]


async def test_keys_can_be_remapped_and_are_in_the_palette(writing, monkeypatch):
    keys = {"generate.greedy": "z", "generate.gready": "v"}
    async with writing(settings=Settings(keys=keys)) as user:
        said = toasts(user.app, monkeypatch)
        screen = await show(user, "generate")
        assert ["gready" in message for message in said] == [True]
        await press(user, "z")
        assert "z greedy on" in user.sees(screen.options)
        titles = " ".join(command.title for command in screen.commands())
        assert all(f"Set {option.label}" in titles for option in OPTIONS.values())
