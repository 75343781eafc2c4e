"""No key, file or terminal damages the text."""

import json
from contextlib import closing

import pytest

import foretype
from app.playing import show
from foretype.document.marks import TYPED, Marked
from foretype.paths import drafts_folder, memory_file
from foretype_tui.write.drafts import Draft

RUSSIAN = "Привет, как дела? Сегодня хорошая погода, и мы идём гулять в парк.\n"


def said(app):
    return " ".join(each.message for each in app._notifications)


async def test_a_word_is_replaced_whole_and_the_screen_says_so(writing):
    async with writing() as user:
        await user.type("to receve", "<left>", "<left>")
        assert "in place of “receve”" in user.sees(user.write.suggestions)
        await user.type("<tab>", "<home>", "<ctrl+right>", "<right>", "than", "<tab>")
        assert user.text == "to thank you receive "


async def test_mending_a_word_does_not_split_it(writing):
    async with writing() as user:
        await user.type("to recexxve", "<left>", "<left>", "<backspace>", "<backspace>", "<tab>")
        assert user.text == "to receive "


async def test_typed_letters_change_only_by_a_marked_correction(writing):
    async with writing() as user:
        await user.type("in lond")
        assert "✎ London" in user.sees(user.write.suggestions)
        await user.type("<ctrl+n>", "<shift+tab>")
        assert "lond → London" in user.sees(user.write.editor)
        await user.type("<right>")
        assert user.text == "in lond"


async def test_the_arrow_of_a_correction_shows_at_the_edge_too(writing):
    async with writing() as user:
        await user.type("x" * 62 + " in lond")
        for _ in range(6):
            await user.type("<ctrl+n>", "<shift+tab>")
            assert "→" in user.sees(user.write.editor)
            await user.type("<home>", "x", "<ctrl+end>")


async def test_a_curly_apostrophe_stays(writing):
    async with writing(model=foretype.train(["I don't know."])) as user:
        await user.type("I don’", "<tab>")
        assert user.text.startswith("I don’t ")


async def test_tab_indents_a_new_line_until_a_word_is_asked_for(writing):
    async with writing(plain=True) as user:
        await user.type("item\n", "<tab>")
        assert (user.text, user.write.editor.ghost) == ("item\n\t", "")
        await user.type("<ctrl+n>")
        shown = user.write.editor.ghost
        await user.type("<tab>")
        assert user.text == f"item\n\t{shown} "


async def test_forgetting_names_the_word_and_waits(writing):
    async with writing() as user:
        await user.type("I wo")
        await user.type("<f8>", "yes forget")
        assert "“would" in user.app.screen.message
        await user.type("<escape>")
        assert "would" in user.sees(user.write.suggestions)
        assert "f9 help" in user.sees(user.write.query_one("Footer"))


async def test_a_guessed_encoding_is_shown_and_never_converted_unseen(writing, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(data := RUSSIAN.encode("cp1251"))
    async with writing(path) as user:
        guess = user.app.file.guessed
        assert guess in said(user.app)
        await user.type("김", "<escape>")
        assert guess[:40] in user.sees(user.write.editor)
        await user.type("<ctrl+s>")
        assert guess in user.app.screen.message
        assert "Привет, как дела?" in user.app.screen.message
        await user.type("<enter>", "<escape>")
    assert path.read_bytes() == data


async def test_a_damaged_byte_survives_cutting_a_draft_and_saving(writing, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(data := "café ".encode() + b"na\xffve")
    async with writing(path, encoding="utf-8") as user:
        assert "line 1" in said(user.app).lower()
        assert "na\ufffdve" in user.sees(user.write.editor)
        await user.type("<f7>", "<ctrl+c>", "<ctrl+x>", "<ctrl+v>", "<ctrl+v>")
    async with writing(path, encoding="utf-8") as user:
        await user.type("<enter>", "<ctrl+s>")
    assert path.read_bytes() == data * 2


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        *((json.dumps({"text": "a\nc", "marks": m}), "a\nc") for m in (None, 3, "ttt", "?n?", "t")),
        *((broken, "") for broken in ('{"text": "ab', "[]", '{"text": 1}', "[" * 5000)),
    ],
    ids=range(9),
)
async def test_a_damaged_draft_is_reported_and_the_app_runs(writing, stored, text):
    draft = Draft(None)
    draft.write(Marked.of("x", TYPED))
    draft.release()
    next(drafts_folder().glob("*.json")).write_text(stored)
    async with writing() as user:
        assert "damaged" in (user.app.screen.message if text else said(user.app))
        await user.type("<enter>" if text else "", "!\n")
        assert user.text == text + "!\n"
    assert text or next(drafts_folder().glob("*.damaged")).read_text() == stored


@pytest.mark.parametrize("size", [(1, 1), (3, 10), (4, 10), (3, 24), (4, 24)])
async def test_the_text_survives_a_narrow_terminal(writing, size):
    async with writing() as user:
        await user.paste("I would\tlike 김치 ")
        await user.pilot.resize_terminal(*size)
        await user.type("to zzqx", "<up>", "<ctrl+end>")
        await user.type("<ctrl+q>", "<escape>", "<f9>", "<escape>")
        await show(user, "explain")
        await user.pilot.resize_terminal(80, 24)
        assert user.text == "I would\tlike 김치 to zzqx"


@pytest.mark.parametrize("model_arrives", [True, False])
async def test_a_sentence_saved_before_there_is_a_model_is_learned(
    writing, tmp_path, tiny_model, model_arrives
):
    async with writing(tmp_path / "a.txt", model=None) as user:
        await user.type("We thank the cat. ", "<ctrl+s>", "We thank the mat. ")
        if model_arrives:
            user.app.use_model(tiny_model)
        await user.type("<ctrl+q>", "n")
    expected = foretype.Predictor(tiny_model, tmp_path / "expected")
    expected.learn("We thank the cat.")
    expected.close()

    def logprob(memory):
        with closing(foretype.Predictor(tiny_model, memory)) as predictor:
            return predictor.score("We thank the cat.").logprob

    assert logprob(memory_file()) == pytest.approx(logprob(tmp_path / "expected"))
    assert logprob(memory_file()) > logprob(None)


async def test_a_model_asked_for_by_its_method_starts_plain(writing, tmp_path):
    (sam := tmp_path / "sam.txt").write_text("I am Sam\nSam I am\nI do not like green eggs\n")
    async with writing() as user:
        await user.app.load_model([str(sam)], order=2, smoothing="mle")
        await user.type("I am S")
        assert user.write.offers.suggestion().prob == pytest.approx(1 / 2)
        await user.app.load_model([str(sam)])
        assert not user.app.live.plain
