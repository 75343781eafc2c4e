import threading

import foretype
from foretype.pipeline.methods import SMOOTHING
from foretype.results import Progress


async def loaded(user):
    await user.app.workers.wait_for_complete()
    await user.settle()


async def test_a_file_order_and_method_are_chosen_while_the_text_stays(writing, tmp_path):
    (path := tmp_path / "sam.txt").write_text("I am Sam\nSam I am\nI do not like green eggs\n")
    async with writing(plain=True) as user:
        await user.type("I ", "<ctrl+o>", str(path), "<tab>", "<right>", "<right>", "<tab>")
        await user.type(*["<right>"] * (list(SMOOTHING).index("mle") + 1), "\n")
        await loaded(user)
        assert (user.app.live.model.order, user.app.live.model.smoothing) == (2, "mle")
        assert (user.app.screen, user.text) == (user.write, "I ")
        assert "66.7%" in user.sees(user.write.suggestions)


async def test_a_bad_choice_is_explained_and_the_model_stays(writing, tiny_model):
    async with writing() as user:
        await user.type("<ctrl+o>", "no-such[/]file", "\n")
        await loaded(user)
        assert "no-such[/]file" in user.sees(user.app.screen.query("Static").last())
        assert user.app.live.model is tiny_model


async def test_arrows_move_through_the_list_from_the_search_field(writing):
    async with writing() as user:
        await user.type(
            "<ctrl+o>", "<pagedown>", "<pagedown>", "<pageup>", "<down>", "<down>", "<up>"
        )
        assert user.app.screen.query_one("OptionList").highlighted == 9


async def test_the_keyboard_is_never_read_as_a_corpus(writing):
    async with writing() as user:
        await user.type("<ctrl+o>", "-", *["<down>"] * 100, "\n")
        await loaded(user)
        assert "can't read standard input" in user.sees(user.app.screen.query("Static").last())


async def test_typing_goes_on_behind_the_progress_bar(writing, tiny_model, monkeypatch):
    built = threading.Event()

    def slow_load(specs, report, cache):
        report(Progress("Counting", 0.4))
        built.wait(30)
        return tiny_model

    monkeypatch.setattr(foretype, "load_blend", slow_load)
    async with writing(model=None, load=["slow"]) as user:
        await user.type("I wo", "<tab>", "<ctrl+g>", "<ctrl+t>", "<f8>", "<ctrl+r>", "<right>")
        assert "Counting" in user.sees(user.write.suggestions)
        assert "████▊····" in user.sees(user.write.suggestions)
        built.set()
        await loaded(user)
        assert user.text == "I wo"
        assert "would" in user.sees(user.write.suggestions)
