import random
import threading

import pytest

import foretype
from app.playing import burst, press, show
from foretype.pipeline.methods import SMOOTHING
from foretype_tui.compare.screen import source_of


@pytest.fixture(scope="module")
def corpus(tiny_corpus, tmp_path_factory):
    dice, lines = random.Random(1), tiny_corpus.read_text().splitlines()
    words = " ".join(lines).split()
    path = tmp_path_factory.mktemp("compare") / "letters.txt"
    path.write_text("".join(f"{dice.choice(words)} {dice.choice(lines)}\n" for _ in range(200)))
    return path


async def test_the_table_the_winner_and_the_plot(writing, corpus):
    expected = foretype.compare(corpus)
    async with writing(size=(140, 40)) as user:
        await user.app.load_model([str(corpus)])
        screen = await show(user, "compare")
        await user.paste("stray text")
        assert screen.result is None
        await press(user, "enter")
        table = user.sees(screen.grid)
        for row in expected.rows:
            [line] = [each for each in table.splitlines() if row.smoothing in each]
            shown = line.replace("★", "").split()[1 + row.order]
            assert shown == f"{row.dev_perplexity:,.1f}".replace("inf", "∞")
        assert f"★{expected.best.dev_perplexity:.1f}" in table
        assert f"then test {expected.test.perplexity_known:.1f}" in user.sees(screen.summary)
        assert all(method in user.sees(screen.plot) for method in screen.experiment.methods)
        await press(user, "p")
        assert f"{expected.best.smoothing} by order" in user.sees(screen.plot)
        await press(user, "down")
        assert f"{expected.best.smoothing} by order" not in user.sees(screen.plot)


async def test_one_key_makes_a_cell_the_live_model(writing, corpus):
    async with writing() as user:
        await user.type("I would")
        screen = await show(user, "compare")
        await press(user, "c", f"{corpus}\n\n")
        while (row := screen.result.rows[screen.chosen]).smoothing != "lidstone":
            await press(user, "down")
        await press(user, "right u")
        row = screen.result.rows[screen.chosen]
        same = foretype.train(corpus, row.order, "lidstone", parameter=row.parameter)
        assert user.app.live.model.score("We sat").perplexity == same.score("We sat").perplexity
        assert user.text == "I would"
        assert screen.result is not None


async def test_the_corpus_is_read_in_the_live_models_language(writing, corpus):
    async with writing() as user:
        await user.app.load_model([str(corpus)], language="tr")
        screen = await show(user, "compare")
        await press(user, "n", "1\n\n")
        assert screen.result.model(screen.result.best).tokenizer.normalise("I") == "ı"
        await press(user, "u")
        assert user.app.live.model.order == 1
        assert user.app.live.model.tokenizer.normalise("I") == "ı"


def test_another_languages_everyday_is_not_compared_on_english(tiny_model):
    assert source_of(tiny_model, ["everyday"], {"language": "de"})["source"] == ""
    assert source_of(tiny_model, ["everyday"], {"language": "en"})["source"] == "everyday"


async def test_the_split_the_orders_and_the_mixture_can_be_set(writing, corpus):
    async with writing() as user:
        screen = await show(user, "compare")
        await press(user, "c", f"{corpus}\n" + "r50/25/25\n" + "n2\n" + "sm\n")
        expected = foretype.compare(
            corpus, orders=(1, 2), methods=SMOOTHING, ratio=(2, 1, 1), striped=True
        )
        assert screen.result.rows == expected.rows
        assert "mixture" in user.sees(screen.grid)
        for key, text in (("r", "80/20"), ("r", "a/b/c"), ("n", "9")):
            await press(user, key, f"{text}\n")
            assert user.app.screen is not screen
            await press(user, "escape")
        assert screen.result.rows == expected.rows


async def test_progress_shows_and_escape_stops_the_work(writing, corpus, monkeypatch):
    compare, reported = foretype.compare, []
    reached, release, ended = threading.Event(), threading.Event(), threading.Event()

    def held(source, report, **options):
        def relay(progress):
            report(progress)
            reported.append(progress.message)
            if progress.message == "laplace, order 2":
                reached.set()
                release.wait(60)

        try:
            return compare(source, report=relay, **options)
        finally:
            ended.set()

    monkeypatch.setattr(foretype, "compare", held)
    async with writing() as user:
        screen = await show(user, "compare")
        await burst(user, "c", f"{corpus}\n\n")
        assert reached.wait(60)
        screen.update()
        assert "laplace, order 2" in user.sees(screen.summary)
        await press(user, "escape")
        release.set()
        assert ended.wait(60)
        await press(user)
        assert reported[-1] == "laplace, order 2"
        assert screen.result is None


async def test_a_saved_model_or_a_missing_file_says_what_to_do(writing, tiny_model, tmp_path):
    tiny_model.export(tmp_path / "tiny.arpa")
    async with writing(size=(140, 40)) as user:
        await user.app.load_model([str(tmp_path / "tiny.arpa")])
        screen = await show(user, "compare")
        assert "no text to count" in user.sees(screen.summary)
        await press(user, "enter", "absent[/].txt\n\n")
        assert "absent[/].txt" in user.sees(screen.summary)
        assert screen.result is None
