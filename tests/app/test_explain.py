import pytest

import foretype
from app.playing import press, show, toasts
from foretype.document.passage import Passage
from foretype.pipeline.methods import SMOOTHING

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]
METHODS = [name for name in SMOOTHING if name != "mixture"]


@pytest.fixture(scope="module")
def sam():
    return foretype.train([line.split() for line in SAM], 2, "mle", "whitespace")


async def test_the_textbook_example(writing, sam):
    async with writing(model=sam, plain=True, size=(140, 40)) as user:
        await user.type("I am Sam")
        screen = await show(user, "explain")
        assert "P(Sam | am) = 0.5 = 50.0%" in user.sees(screen.derivation)
        assert "1 / 2 = 0.5" in user.sees(screen.derivation)
        assert "I [am  Sam] </s>" in user.sees(screen.window)
        chain = user.sees(screen.chain)
        assert all(figure in chain for figure in ("0.1111", "−3.17", "/ 4 = 0.79 bits", "1.7"))
        await press(user, "left left left")
        assert "[<s>  I] am" in user.sees(screen.window)
        assert "2 / 3 = 0.6667" in user.sees(screen.derivation)


async def test_a_zero_is_named_and_smoothing_mends_it(writing, sam):
    async with writing(model=sam, plain=True) as user:
        screen = await show(user, "explain")
        await press(user, "t", "I ham\n")
        assert "first zero: I ham" in user.sees(screen.chain)
        assert "∞" in user.sees(screen.chain)
        await press(user, "m")
        # Add-one: "I" occurs three times, and there are ten words, </s> and <unk>.
        assert screen.derivation.explanation.prob == pytest.approx(1 / (3 + 12))
        assert "∞" not in user.sees(screen.chain)
        assert user.app.live.model.smoothing == "mle"
        assert user.text == ""


async def test_every_method_and_order_ends_in_the_models_number(writing, tiny_corpus):
    async with writing() as user:
        await user.type("I would love a")
        screen = await show(user, "explain")
        for method in METHODS:
            await press(user, "m")
            prob = foretype.train(tiny_corpus, 3, method).prob("a", ["would", "love"])
            assert f"P(a | would love) = {prob:.4g} " in user.sees(screen.derivation)
            assert f"= {prob:.4g} " in "".join(user.sees(screen.derivation).splitlines()[1:])
        await press(user, "n")
        prob = foretype.train(tiny_corpus, 2).prob("a", ["love"])
        assert f"P(a | love) = {prob:.4g} " in user.sees(screen.derivation)


async def test_a_weight_is_derived_from_counts(writing, tiny_corpus):
    derived = foretype.train(tiny_corpus, 3).explain("I would love a").steps[-1].derivation[-1]
    async with writing() as user:
        await user.type("I would love a")
        screen = await show(user, "explain")
        await press(user, "m " * len(METHODS))
        assert derived in "\n".join(line.plain for line in screen.derivation.page(200).lines)


async def test_the_arrows_reach_every_token_with_writes_numbers(writing):
    text = "Thank you, [/] zebra.\n\nThe zebra sat. We like it."
    async with writing() as user:
        await user.type(text, "<ctrl+home>")
        screen = await show(user, "explain")
        for token in user.app.live.scorer.score(text).tokens:
            found = screen.derivation.explanation
            assert (found.token, found.prob) == (token.token, pytest.approx(2**token.logprob))
            await press(user, "right")
        await press(user, "shift+tab left")
        assert "sentence 1 of 3" in user.sees(screen.window)


async def test_a_mixture_shows_each_parts_share_and_classmates(writing, tiny_corpus):
    mixture = foretype.train([tiny_corpus.read_text()] * 30, smoothing="mixture")
    async with writing(model=mixture, size=(140, 120)) as user:
        await user.type("I would like")
        screen = await show(user, "explain")
        seen, parts = user.sees(screen.derivation), screen.derivation.explanation.parts
        assert len(parts) > 2
        assert all(f"{part.share:.1%}" in seen for part in parts if part.share > 0.001)
        assert all(part.classmates[0] in seen for part in parts if part.classmates)


async def test_an_arpa_model_shows_its_stored_weights(writing, tiny_model, tmp_path, monkeypatch):
    tiny_model.export(tmp_path / "tiny.arpa")
    async with writing(model=foretype.load(tmp_path / "tiny.arpa"), plain=True) as user:
        await user.type("would love a")
        screen = await show(user, "explain")
        seen, said = user.sees(screen.derivation), toasts(user.app, monkeypatch)
        assert "stored" in seen
        assert "back-off" in seen
        await press(user, "m")
        assert "no counts" in said[0]
        assert user.sees(screen.derivation) == seen


async def test_the_followers_open_as_a_tree(writing, sam):
    async with writing(model=sam, plain=True) as user:
        await user.type("I am")
        screen = await show(user, "explain")
        tree = screen.followers
        roots = list(tree.branches)
        assert [(b.follower.token, b.follower.count) for b in roots[:2]] == [("am", 2), ("do", 1)]
        await press(user, "down enter enter")
        assert tree.branches[tree.highlighted].path == ("do", "not", "like")
        assert "▸ │ │ like" in user.sees(tree)
        await press(user, "backspace backspace")
        assert (tree.branches, tree.highlighted) == (roots, 1)


async def test_it_follows_write_and_the_model(writing, sam):
    async with writing() as user:
        screen = await show(user, "explain")
        assert "an example" in user.sees(screen.window)
        await show(user, "write")
        await user.type("I am")
        await show(user, "explain")
        assert screen.derivation.explanation.token == "am"
        user.app.use_model(sam)
        await press(user)
        assert screen.derivation.explanation.context == ("I",)


def test_a_long_text_is_read_only_near_the_cursor(tiny_model):
    text = "The cat sat on the mat. " * 50_000
    passage = Passage.around(text, len(text) // 2 + len("The cat"), tiny_model)
    assert len(passage.text) <= 20_000
    assert {len(sentence) for sentence in passage.sentences} == {7}
    assert passage.explain(tiny_model).token == "cat"
