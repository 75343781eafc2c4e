from threading import Event

import pytest

from app.playing import idle, press, show, toasts, until
from foretype.neural.transformer import Transformer
from foretype_tui.live import PRIVATE
from tiny_network import write_network


@pytest.fixture
def network(tmp_path):
    return write_network(tmp_path / "network", {" like": " London", " London": "!"})


async def turn_on(user, source):
    user.app.live.neural = source
    user.app.use_model(user.app.live.model)
    await idle(user.app)


async def test_the_refined_list_replaces_the_counts_and_names_its_part(writing, network):
    async with writing() as user:
        await turn_on(user, network)
        await user.type("I would like ")
        await until(lambda: "London" in user.sees(user.write.suggestions))
        assert "neural" in user.sees(user.write.suggestions).splitlines()[1]
        await user.pilot.pause(0.1)
        await user.type("<tab>")
        assert user.text == "I would like London "


async def test_keys_do_not_wait_for_the_network(writing, network, monkeypatch):
    released, run = Event(), Transformer.run
    async with writing() as user:
        await turn_on(user, network)
        monkeypatch.setattr(Transformer, "run", lambda *given: released.wait(60) and run(*given))
        await user.type("I would like ")
        await user.type("<tab>")
        released.set()
        assert user.text.startswith("I would like to")


async def test_keys_do_not_wait_for_an_explanation_with_the_network(writing, network, monkeypatch):
    running, released, run = Event(), Event(), Transformer.run

    def held(*given):
        running.set()
        released.wait(20)
        return run(*given)

    async with writing() as user:
        await turn_on(user, network)
        monkeypatch.setattr(Transformer, "run", held)
        await user.app.switch_mode("explain")
        explain = user.app.screen
        explain.read("The old ship sailed.", 12)
        await until(running.is_set)
        await user.app.switch_mode("write")
        await user.type("I wo", "<tab>")
        assert (user.text, explain.derivation.explanation) == ("I would ", None)
        released.set()
        await until(lambda: explain.derivation.explanation)


async def test_typing_goes_on_when_the_network_dies_or_cannot_load(writing, network, monkeypatch):
    async with writing() as user:
        said = toasts(user.app, monkeypatch)
        await turn_on(user, network.parent)
        assert "no config.json" in said.pop()
        await turn_on(user, network)
        monkeypatch.setattr(Transformer, "run", lambda *given: 1 / 0)
        await user.type("I would ")
        await until(lambda: user.app.live.predictor.neural.problem)
        await user.type("like ", "<tab>")
        assert user.text.startswith("I would like to")
        assert len([each for each in said if "has stopped" in each]) == 1
        explain = await show(user, "explain")
        assert explain.derivation.explanation.token == "to"
        assert "neural" not in user.sees(explain.derivation)


async def test_the_app_outlives_a_network_that_dies_in_explain(writing, network, monkeypatch):
    async with writing() as user:
        await turn_on(user, network)
        explain = await show(user, "explain")
        said = toasts(user.app, monkeypatch)
        monkeypatch.setattr(Transformer, "run", lambda *given: 1 / 0)
        explain.read("The old ship sailed.", 12)
        await until(lambda: "has stopped" in " ".join([*said, user.sees(explain.derivation)]))
        await show(user, "write")
        await user.type("We go.")
        assert user.text == "We go."


async def test_explain_and_compare_include_it(writing, network, tiny_corpus):
    async with writing(size=(120, 40)) as user:
        await turn_on(user, network)
        await user.type("I would like London")
        explain = await show(user, "explain")
        assert "neural" in user.sees(explain.derivation).splitlines()[2]
        compare = await show(user, "compare")
        await press(user, "c ctrl+e ctrl+u", f"{tiny_corpus}\n")
        await press(user, "a enter")
        assert "with neural" in user.sees(compare.summary)


async def test_explain_leaves_out_a_word_that_a_private_run_forgot(writing, network):
    async with writing(storage=PRIVATE, size=(120, 40)) as user:
        await turn_on(user, network)
        await user.type("I would like tea")
        explain = await show(user, "explain")
        listed = []
        for _ in range(2):
            explain.read("I would like tea", 14)
            await idle(user.app)
            listed.append([each.follower.token for each in explain.followers.branches])
            user.app.live.forget("to")
        assert ["to" in each for each in listed] == [True, False]
