import pytest

import foretype
from foretype.paths import memory_file
from foretype_tui import git_files
from foretype_tui.live import DEMO, PRIVATE

SCISSORS = " ------------------------ >8 ------------------------"


@pytest.fixture
def learned(monkeypatch):
    """The sentences that reach the memory."""
    sentences = []
    learn = foretype.Predictor.learn

    def spy(predictor, text):
        sentences.extend(text.split("\n\n"))
        return learn(predictor, text)

    monkeypatch.setattr(foretype.Predictor, "learn", spy)
    return sentences


async def test_only_typed_and_finished_sentences_are_learned(writing, tmp_path, learned):
    (path := tmp_path / "a.txt").write_text("It was opened.\n\n")
    async with writing(path, plain=True) as user:
        await user.type("<ctrl+end>", "I saw teh", "<ctrl+w>", "the cat. I wo", "<tab>", ". ")
        await user.paste("It was pasted. Half pasted")
        await user.type(" and typed. It is deleted. ", *["<backspace>"] * 15, "The cat", "<ctrl+g>")
        await user.type("\n\n", "<ctrl+l>", "It was paused. ")
        assert "paused" in user.sees(user.write.query_one("Header"))
        await user.type("<ctrl+l>", "Last one. Not finish", "<ctrl+q>", "s")
    assert learned == ["I saw the cat.", "I would.", "Last one."]


async def test_a_sentence_is_learned_once(writing, tmp_path, learned):
    async with writing(tmp_path / "a.txt") as user:
        await user.type("We like tea. ", "<ctrl+s>", "<ctrl+s>", "<ctrl+z>", "<ctrl+y>", "<ctrl+s>")
        assert learned == ["We like tea."]
        await user.type("<home>", "Yes, ", "<end>", "<ctrl+s>", "<ctrl+q>")
    assert learned == ["We like tea."]


async def test_a_sentence_typed_again_counts_again(writing, tmp_path, learned):
    async with writing(tmp_path / "a.txt") as user:
        await user.type("We like tea. ", "<ctrl+s>", "We like tea. ", "<ctrl+s>")
    assert learned == ["We like tea."] * 2


@pytest.mark.parametrize(("key", "expected"), [("d", ["We like tea."]), ("n", [])])
async def test_discarding_learns_unless_told_not_to(writing, learned, key, expected):
    async with writing() as user:
        await user.type("We like tea.", "<ctrl+q>", key)
    assert learned == expected


async def test_a_learned_word_returns_and_a_forgotten_one_stays_away(writing, tmp_path):
    async with writing(tmp_path / "a.txt") as user:
        await user.type("Ask Okonkwo now. Thank Okonkwo too. ", "<ctrl+q>", "s")
    async with writing() as user:
        await user.type("Oko")
        offered = [each.text for each in user.write.offers.current.rows]
        await user.type(
            *["<ctrl+n>"] * offered.index("Okonkwo"), "<f8>", "<enter>", "<ctrl+q>", "d"
        )
    async with writing() as user:
        await user.type("Oko")
        assert "Okonkwo" not in user.sees(user.write.suggestions)


async def test_private_and_sandbox_runs_write_nothing_of_their_own(writing, tmp_path, home):
    for storage in (PRIVATE, DEMO):
        async with writing(tmp_path / f"{storage.label}.txt", storage=storage) as user:
            user.app.theme = "nord"
            await user.type("We like tea. ", "<ctrl+s>", "I wo", "<f8>", "<enter>")
    assert [path.name for path in tmp_path.iterdir()] == ["private.txt"]


async def test_a_damaged_memory_is_reported_and_the_app_runs(writing, home):
    home.mkdir()
    memory_file().write_bytes(b"not a database" * 100)
    async with writing() as user:
        await user.type("I wo", "<tab>")
        assert user.text.startswith("I would ")
        assert "memory off" in user.sees(user.write.query_one("Header"))


async def test_gits_comments_and_diff_are_neither_scored_nor_learned(
    writing, tmp_path, learned, tiny_model, monkeypatch
):
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.commentChar=;'")
    (path := tmp_path / "COMMIT_EDITMSG").write_text(f"\n; On branch\n;{SCISSORS}\n+ the diff\n")
    async with writing(path, plain=True) as user:
        await user.type("<f6>", "; My comment.\n#1 is the cat ")
        expected = tiny_model.score("#1 is the cat ", finished=False).perplexity
        assert user.write.figures.meter.perplexity == pytest.approx(expected)
        await user.type("<ctrl+end>", "In the diff.\n", "<ctrl+q>", "s")
    assert learned == ["#1 is the cat"]
    assert user.app.return_code == 0


def test_an_automatic_comment_character_is_read_from_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.commentChar=auto'")
    text = f"#1 fixed\n\n; On branch\n;{SCISSORS}\n# a diff\n"
    assert git_files.comment(text) == ";"


async def test_undo_straight_after_forgetting_lifts_the_block(writing):
    async with writing() as user:
        await user.type("I wo", "<f8>", "<enter>")
        assert "would" not in user.sees(user.write.suggestions)
        await user.type("<ctrl+z>", "<tab>")
        assert user.text.startswith("I would ")


async def test_an_apostrophe_or_closing_quote_takes_the_automatic_space(writing):
    async with writing() as user:
        await user.type('"Lond', "<tab>", "'s te", "<tab>", '" is')
        assert user.text == '"London\'s tea" is'
