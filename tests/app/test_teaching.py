import pytest

import foretype
from app.playing import press, show
from foretype_tui.explain.notes import unknown_share


async def test_the_grid_follows_the_token_and_the_method(writing, tiny_model):
    async with writing() as user:
        screen = await show(user, "explain")
        await press(user, "t", "I would like\n")
        await press(user, "g")
        assert "▸4 " in user.sees(screen.grid)
        await press(user, "m m g")
        assert f"▸{(4 + 1) / (5 + len(tiny_model.vocabulary)):.3g}" in user.sees(screen.grid)
        await press(user, "n n")
        assert "holds no bigrams" in user.sees(screen.grid)
        await press(user, "g g")
        assert screen.derivation.display
        assert not screen.grid.display


async def test_the_die_falls_in_the_stretch_of_the_token_drawn(writing):
    async with writing() as user:
        screen = await show(user, "generate")
        await press(user, "3")
        for _ in range(4):
            await press(user, "enter")
            move = screen.stepping.moves[-1]
            stretches, axis = user.sees(screen.steps.line).splitlines()[1:3]
            at = axis.index("▲")
            if stretches[at] != "│":  # a boundary belongs to both sides
                label = stretches[:at].rpartition("│")[2] + stretches[at:].partition("│")[0]
                assert move.draw.token.startswith(label.rstrip(" …"))
            await press(user, "left")


async def test_the_step_view_sets_the_chance_beside_the_score(writing, tiny_model):
    async with writing() as user:
        screen = await show(user, "generate")
        await press(user, "3 right")
        shown = user.sees(screen.steps.line)
        assert f"“I” has 62.5% of the line but scores {tiny_model.prob('I', ['<s>']):.1%}" in shown
        assert "raw counts" in shown


async def test_compare_takes_files_for_dev_and_test(writing, tiny_corpus, tmp_path):
    (tmp_path / "dev.txt").write_text("I would like tea.\nWe sat.\n")
    async with writing() as user:
        screen = await show(user, "compare")
        await press(user, "c", f"{tiny_corpus}\nd{tmp_path / 'dev.txt'}\nt{tiny_corpus}\n\n")
        assert screen.result.sentences == (8, 2, 8)
        assert "dev.txt" in user.sees(screen.setup)


@pytest.mark.parametrize(("word", "said"), [("zebra", True), ("like", False)])
def test_an_unknown_words_share_is_named(tiny_corpus, word, said):
    model = foretype.train(tiny_corpus, smoothing="mixture")
    model.lm.unknown_words = 10**7
    for scorer in (model, foretype.Predictor(model)):
        note = unknown_share(scorer.explain(f"I would {word}").parts)
        assert ("one ten-millionth of P(<unk>)" in note) == said
