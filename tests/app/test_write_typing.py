import random

import pytest
from rich.cells import cell_len
from textual.widgets import OptionList

import foretype
from app.playing import idle, until
from foretype_tui.display import number, percent


async def test_the_panels_show_the_models_own_numbers(writing, tiny_model):
    async with writing(plain=True) as user:
        await user.type("I would like ")
        panel = user.sees(user.write.suggestions)
        best = panel.splitlines()[1].split()
        assert "to" in best
        assert percent(tiny_model.prob("to", ["would", "like"])) in best
        assert "3-gram" in best
        assert "after “would like”" in panel
        assert f"P(</s>) {percent(tiny_model.prob('</s>', ['would', 'like']))}" in panel
        assert user.text == "I would like "
        score = tiny_model.score("I would like ", finished=False)
        assert number(score.perplexity) in user.sees(user.write.figures.meter)
        assert number(score.tokens[-1].logprob) in user.sees(user.write.figures.strip)


async def test_context_and_unknown_words_are_marked(writing):
    async with writing(plain=True) as user:
        await user.type("Zorp I would like ")
        row = user.rows(user.write.editor)[1]
        assert [part.text for part in row if part.style.underline] == ["would", "like"]
        assert next(part for part in row if part.text == "Zorp").style.italic
        assert "?" in user.sees(user.write.figures.strip)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["I wo", "<tab>"], "I would "),
        (["I wo", "<tab>", ","], "I would,"),
        (["I wo", "<tab>", " like"], "I would like"),
        (["I wo", "<tab>", " ,"], "I would ,"),
        (["I would ,"], "I would ,"),
        (["I wo", "<tab>", "\nYes"], "I would\nYes"),
        (["I wo", "<tab>", "<left>", "<right>", ","], "I would ,"),
        (["I wo", "<tab>", "<home>", "<ctrl+n>", ","], ",I would "),
        (["I would ", "<f2>"], "I would love "),
        (["I would ", "<ctrl+n>", "<tab>"], "I would love "),
        (["I would ", "<ctrl+n>", "<shift+tab>", "<tab>"], "I would like "),
        (["in lond", "<tab>"], "in London "),
        (["I wo", "<right>", "<right>"], "I would like "),
        (["I wo", "<tab>", "<ctrl+z>"], "I wo"),
        (["I wo to", *["<left>"] * 3, "<tab>"], "I would to"),
        (["to thank yo", "<tab>", "<tab>"], "to thank you. "),
        (["teh", "<backspace>", "<backspace>", "he cat"], "the cat"),
        (["cafe\u0301", "<left>", "x"], "cafxe\u0301"),
    ],
)
async def test_keys(writing, keys, expected):
    async with writing(plain=True) as user:
        await user.type(*keys)
        assert user.text == expected


async def test_a_correction_is_marked_and_waits_to_be_asked_for(writing):
    async with writing() as user:
        await user.type("to recie")
        assert "✎ receive" in user.sees(user.write.suggestions)
        await user.type("<right>", " ")
        assert user.text == "to recie "
        await user.type("<backspace>", "<tab>")
        assert user.text == "to receive "


async def test_moving_through_the_text_never_changes_it(writing, tmp_path):
    text = "I would\nI wo\n\nThank "
    (path := tmp_path / "a.txt").write_text(text)
    async with writing(path) as user:
        await user.type(*["<right>"] * 30, "<up>", "<up>", "<end>", "<right>", "<left>", "<right>")
        assert user.text == text


async def test_a_burst_takes_effect_in_order(writing):
    keys = random.Random(1).choices([*"abc  ", "<backspace>", "<left>", "<end>"], k=200)
    left, right = "", ""
    for key in keys:
        left, right = {
            "<backspace>": (left[:-1], right),
            "<left>": (left[:-1], left[-1:] + right),
            "<end>": (left + right, ""),
        }.get(key, (left + key, right))
    async with writing(size=(200, 30), plain=True) as user:
        await user.type(*keys, "<end>", "\nI wo", "<tab>", "!")
        assert user.text == left + right + "\nI would!"


async def test_sampling_again_replaces_and_one_undo_takes_it_back(writing):
    async with writing() as user:
        await user.type("I wo", "<tab>")
        before = user.text
        await user.type("<ctrl+g>")
        first = user.text
        assert first.startswith(before)
        assert len(first) > len(before)
        for _ in range(5):
            await user.type("<ctrl+g>")
            if user.text != first:
                break
        assert not user.text.startswith(first)
        await user.type("<ctrl+z>")
        assert user.text == before


async def test_markup_and_escapes_are_shown_as_text(writing):
    model = foretype.train([["[/]", "[bold]", "\x1b[31mred"]], tokenizer="whitespace")
    async with writing(model=model, plain=True) as user:
        await user.paste("\x1b]0;x\x07 [/] [bold] ")
        write = user.write
        shown = [user.sees(each) for each in (write.editor, write.suggestions, write.figures.strip)]
        assert "␛]0;x␇ [/] [bold] ␛[31mred" in shown[0]
        assert "after “[/] [bold]”" in shown[1]
        assert "\x1b" not in "".join(shown)


@pytest.mark.parametrize("start", ["저는 김치를 먹습니다", "👩‍👩‍👧 🇰🇷 ❤️", "cafe\u0301 nai\u0308ve"])
async def test_wide_and_combining_letters_line_up(writing, start):
    async with writing(plain=True) as user:
        await user.type(f"{start} I would ")
        row = user.rows(user.write.editor)[1]
        assert cell_len(row.text) == 80
        assert [part.text for part in row if part.style.underline] == ["I", "would"]
        cursor = next(index for index, part in enumerate(row) if part.style.reverse)
        column = sum(part.cell_length for part in list(row)[:cursor])
        assert column == user.app.cursor_position.x == 2 + cell_len(f"{start} I would ")
        assert f"{start} I would like" in row.text


async def test_keys_saved(writing):
    async with writing(plain=True) as user:
        await user.type("I w", "<tab>", "<tab>")
        assert user.text == "I would like "
        assert f"8 · {1 - 5 / 13:.0%}" in user.sees(user.write.figures.meter)


async def test_the_plain_key_changes_the_numbers_and_the_header(writing):
    async with writing() as user:
        await user.type("Okonkwo came. Oko")
        assert "Okonkwo" in user.sees(user.write.suggestions)
        await user.type("<ctrl+r>")
        assert "Okonkwo" not in user.sees(user.write.suggestions)
        assert "plain" in user.sees(user.write.query_one("Header"))


async def test_every_key_is_in_the_palette_and_in_help(writing):
    async with writing() as user:
        titles = {command.title for command in user.app.get_system_commands(user.write)}
        assert {each.tooltip for each in user.write.BINDINGS if each.id} <= titles
        await user.type("I wo")
        await user.pilot.press("ctrl+p", *"accept the high")
        found = user.app.screen.query_one(OptionList)
        await until(
            lambda: "Accept the high" in str(getattr(found.highlighted_option, "prompt", ""))
        )
        await idle(user.app)
        await user.pilot.press("enter")
        await until(lambda: user.text != "I wo")
        assert user.text.startswith("I would ")
        await user.type("<f9>")
        assert "write.sample" in "".join(map(user.sees, user.app.screen.query("Static")))
