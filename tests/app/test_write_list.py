"""The list and the grey text: confidence, where the list stands, speech and spelling."""

import os
import re
import threading

import pytest

import foretype
from app.playing import idle, run_command, toasts, until
from foretype.paths import memory_file
from foretype.personal.suggester import PersonalSuggester
from foretype.results import Outlook, Suggestion
from foretype_tui.display import percent
from foretype_tui.live import LiveModel
from foretype_tui.settings import Settings, load_settings

AT_CURSOR = Settings(list="cursor")


def listed(user):
    return [bar.label for bar in user.write.suggestions.bars]


async def test_a_begun_word_shows_its_chance_given_its_letters(writing, tiny_model):
    async with writing(plain=True) as user:
        await user.type("I would l")
        best = tiny_model.suggest("I would l")[0]
        assert best.confidence > best.prob
        panel = user.sees(user.write.suggestions)
        assert percent(best.confidence) in panel.splitlines()[1]
        assert "given “l”" in panel
        await user.type("qqzx")
        assert "Nothing to suggest" in user.sees(user.write.suggestions)


@pytest.mark.parametrize("confidence", [0, 0.6, 1])
async def test_the_grey_text_is_the_engines_and_tab_takes_exactly_it(
    writing, tiny_model, confidence
):
    engine, drawn = foretype.Predictor(tiny_model, confidence=confidence), []
    async with writing(settings=Settings(confidence=confidence)) as user:
        for letter in "I would like to thank you":
            await user.type(letter)
            text, ghost = user.text, user.write.editor.ghost
            assert ghost == engine.ghost_text(text)
            if ghost:
                drawn.append(ghost)
                await user.type("<tab>")
                assert user.text == f"{text}{ghost} "
                await user.type("<ctrl+z>")
    assert bool(drawn) == (confidence < 1)


@pytest.mark.parametrize("plain", [False, True])
async def test_without_grey_text_tab_takes_the_row_and_the_arrow_takes_nothing(writing, plain):
    async with writing(settings=Settings(confidence=1), plain=plain) as user:
        await user.type("I would ", "<right>")
        assert (user.text, user.write.editor.ghost) == ("I would ", "")
        first, second = listed(user)[:2]
        await user.type("<ctrl+n>")
        assert user.write.editor.ghost == second
        await user.type("<shift+tab>", "<tab>")
        assert user.text == f"I would {first} "


@pytest.fixture
def arrive(monkeypatch):
    """`await arrive(user, word)` delivers a network's list from another thread."""
    asked = []
    monkeypatch.setattr(PersonalSuggester, "refine", lambda _, *request: asked.append(request))
    monkeypatch.setattr(LiveModel, "refines", True)

    async def deliver(user, word, settle=True):
        text, _, on_outlook = asked[-1]
        outlook = Outlook([Suggestion(word, len(text), 0.5, 1)], [], 0.0)
        (thread := threading.Thread(target=on_outlook, args=[outlook])).start()
        thread.join()
        for _ in range(3 if settle else 0):
            await user.settle()

    return deliver


async def test_the_list_changes_once_after_a_key_and_not_while_choosing(writing, arrive):
    async with writing() as user:
        await user.type("I ")
        await arrive(user, "could")
        await arrive(user, "should")
        assert listed(user) == ["could"]
        await user.type("<tab>", "<ctrl+n>")
        before = listed(user)
        await arrive(user, "rather")
        assert (user.text, listed(user)) == ("I could ", before)


async def test_tab_takes_the_list_that_was_drawn_not_one_that_has_just_come(
    writing, arrive, monkeypatch
):
    async with writing() as user:
        await user.type("I ")
        first = listed(user)[0]
        monkeypatch.setattr(user.write, "call_after_refresh", lambda *_: None)  # no frame comes
        await arrive(user, "could")
        await user.type("<tab>")
        assert user.text == f"I {first} "


async def test_a_steady_list_is_drawn_once_with_the_network_or_without(writing, arrive):
    async with writing(settings=Settings(steady=True)) as user:
        user.write.input.type("I ")
        user.write.update()
        assert listed(user) == []
        await arrive(user, "could")
        assert listed(user) == ["could"]
        await user.type("li")
        await until(lambda: listed(user))  # the network is late
        before = listed(user)
        await arrive(user, "lift")
        assert listed(user) == before


@pytest.mark.parametrize("quiet", [False, True])
@pytest.mark.parametrize("place", ["panel", "cursor"])
@pytest.mark.parametrize(("length", "size"), [(1, (80, 24)), (9, (80, 24)), (9, (140, 40))])
async def test_every_row_shows_and_its_digit_picks_it(writing, quiet, place, length, size):
    settings = Settings(suggestions=length, list=place, quiet=quiet)
    async with writing(settings=settings, size=size, plain=True) as user:
        await user.type("I would ")
        words, shown = listed(user), user.sees(user.write.suggestions)
        assert len(words) == length
        assert all(re.search(f"{rank} +{word}", shown) for rank, word in enumerate(words, 1))
        await user.type(f"<alt+{length + 1}>", f"<alt+{length}>")
        assert user.text == f"I would {words[-1]} "


@pytest.mark.parametrize("lines", [0, 30])
@pytest.mark.parametrize("columns", [1, 64])
async def test_a_list_at_the_cursor_touches_its_line_and_fits_the_screen(writing, lines, columns):
    async with writing(settings=AT_CURSOR) as user:
        await user.paste("\n" * lines + "x" * columns)
        await user.type(" I would ")
        await user.settle()
        box, cursor = user.write.suggestions.region, user.write.editor.cursor_screen_offset
        assert user.write.region.contains_region(box)
        assert box.x <= cursor.x <= box.right
        assert cursor.y in (box.y - 1, box.bottom)


@pytest.mark.parametrize(
    ("quiet", "size"), [(True, (80, 24)), (False, (80, 24)), (False, (140, 40))]
)
@pytest.mark.parametrize("length", [1, 9])
async def test_a_list_never_covers_what_was_just_written(writing, quiet, size, length):
    settings = Settings(list="cursor", quiet=quiet, suggestions=length)
    async with writing(settings=settings, size=size) as user:
        await user.paste("The cat sat.\n" * 50)
        await user.type("I would ")
        await user.settle()
        box = user.write.suggestions.region
        assert (box.y - 1, box.height - 2) == (user.write.editor.cursor_screen_offset.y, length)


async def test_arrows_move_through_a_list_at_the_cursor_only_after_ctrl_n(writing):
    async with writing(settings=AT_CURSOR, plain=True) as user:
        await user.type("The cat sat.\nI would ")
        third = listed(user)[2]
        await user.type("<up>")
        assert user.write.editor.cursor_location[0] == 0
        assert not user.write.suggestions.visible
        await user.type("<alt+1>", "<down>", "<ctrl+n>", "<down>", "<down>", "<up>", "<enter>")
        assert user.text == f"The cat sat.\nI would {third} "
        await user.type("<ctrl+n>", "<escape>", "<up>")
        assert user.write.editor.cursor_location[0] == 0


@pytest.mark.parametrize("settings", [Settings(), AT_CURSOR])
async def test_a_click_picks_a_row(writing, settings):
    async with writing(settings=settings, plain=True) as user:
        await user.type("I would ")
        await user.pilot.click(user.write.suggestions, offset=(8, 2))
        assert user.text == "I would love "


async def test_the_palette_changes_the_list_and_keeps_the_settings(writing):
    async with writing() as user:
        await user.type("I would ")
        panel = user.write.suggestions.region
        await run_command(user, "Show the list under the cursor")
        await run_command(user, "Keep the list steady once it is drawn")
        assert user.write.suggestions.region.y == 3
        await run_command(user, "Show the list in its panel")
        assert user.write.suggestions.region == panel
        await run_command(user, "Set the number of suggestions")
        await user.type("0\n", "<backspace>", "2\n")
        assert len(listed(user)) == 2
    assert load_settings() == Settings(suggestions=2, steady=True)


async def test_an_abbreviation_expands_only_when_it_is_picked(writing):
    async with writing(settings=Settings(abbreviations={"addr": "12 Mill Lane"})) as user:
        await user.type("addr addr", "<tab>")
        assert user.text == "addr 12 Mill Lane "


@pytest.fixture
def voice(tmp_path, monkeypatch):
    """An espeak-ng that writes down its arguments and its input, and never finishes."""
    program = tmp_path / "espeak-ng"
    log = tmp_path / "spoken"
    program.write_text(f'#!/bin/sh\nread -r s; echo "$*|$s" >> {log}; exec /bin/sleep 60\n')
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda: log.read_text().splitlines() if log.exists() else []


@pytest.mark.skipif(os.name == "nt", reason="The stand-in voice is a shell script.")
async def test_the_voice_is_given_text_as_data_and_holds_up_no_key(writing, voice):
    async with writing(settings=Settings(speak=True), plain=True) as user:
        await user.type("I would ")
        await until(lambda: voice()[-1:] == ["--stdin|like"])
        await user.type("<ctrl+n>")
        await until(lambda: voice()[-1] == "--stdin|love")
        await user.paste("\n\n-w x $(touch y) [[h@loU]] \x01")
        await user.type("<shift+home>", "<f10>")
        await until(lambda: "touch" in voice()[-1])
        assert voice()[-1] == "--stdin|-w x $(touch y)   h@loU"
        await user.type("<end>", "\n\nWe live here. The cat sat", "<alt+r>")
        await until(lambda: "--stdin|The cat sat" in voice())


@pytest.mark.skipif(os.name == "nt", reason="The stand-in voice is a shell script.")
@pytest.mark.parametrize("broken", ["#!/bin/sh\nexit 1\n", "#!/no/such/shell\n"])
async def test_a_voice_that_fails_gives_way_to_the_next(writing, voice, tmp_path, broken):
    (tmp_path / "spd-say").write_text(broken)
    (tmp_path / "spd-say").chmod(0o700)
    async with writing(settings=Settings(speak=True), plain=True) as user:
        await user.type("I would ")
        await until(lambda: voice()[-1:] == ["--stdin|like"])


@pytest.mark.skipif(os.name == "nt", reason="The stand-in voice is a shell script.")
async def test_the_same_word_is_spoken_again_at_another_place(writing, voice):
    async with writing(settings=Settings(speak=True)) as user:
        await user.paste("I would like your lettr, and we like your lettr.")
        for times in (1, 2):
            await user.type("<f12>")
            await until(lambda times=times: voice().count("--stdin|letter") == times)


async def test_a_missing_voice_is_named_once_and_whenever_it_is_asked_for(
    writing, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", str(tmp_path))
    async with writing(settings=Settings(speak=True)) as user:
        said = toasts(user.app, monkeypatch)
        for keys in ("I ", "would "):
            await user.type(keys)
            await idle(user.app)
        assert len(said) == 1
        await user.type("<f10>")
        await idle(user.app)
        assert ["Install espeak-ng" in each for each in said] == [True, True]


@pytest.fixture
def misspelled(tmp_path):
    (path := tmp_path / "a.txt").write_text("I would recieve your lettr, and we like it.\n")
    return path


@pytest.mark.parametrize("settings", [Settings(), AT_CURSOR, Settings(quiet=True, suggestions=1)])
async def test_one_key_goes_round_the_doubtful_words_and_changes_nothing(
    writing, misspelled, settings
):
    async with writing(misspelled, settings=settings) as user:
        for word, meant in [("recieve", "receive"), ("lettr", "letter"), ("recieve", "receive")]:
            await user.type("<f12>")
            assert (listed(user)[0], listed(user)[-1]) == (meant, "Add to my words")
            assert user.write.offers.title == f"in place of “{word}”"
        await user.type("<escape>")
        assert not user.write.controller.modified
        await user.type("<f12>", "<tab>", "<f12>", "<alt+1>")
        assert user.text == "I would receive your letter, and we like it.\n"


async def test_a_word_that_is_added_is_doubted_no_more(writing, misspelled):
    async with writing(misspelled) as user:
        await user.type("<alt+s>", "<up>", "<enter>")
        assert not user.write.controller.modified
        await user.type("<ctrl+home>", "<alt+s>")
        assert listed(user)[0] == "letter"
    with foretype.Predictor(user.app.live.model, memory_file()) as predictor:
        assert "recieve" in [each.text for each in predictor.suggest("I would rec")]


@pytest.mark.parametrize("settings", [Settings(), AT_CURSOR])
async def test_tab_keeps_a_word_that_was_just_added_and_undo_takes_it_out(writing, settings):
    async with writing(settings=settings) as user:
        await user.type("Your lettr", "<f12>", "<up>", "<enter>", "<ctrl+z>", "<f12>")
        assert (user.text, listed(user)[-1]) == ("Your lettr", "Add to my words")
        await user.type("<up>", "<enter>", "<tab>", "<f12>")
        assert user.text == "Your lettr"
        assert "Add to my words" not in listed(user)


@pytest.mark.parametrize(("name", "inline"), [("COMMIT_EDITMSG", False), ("a.txt", True)])
async def test_the_calm_view_counts_words_and_marks_only_misspellings(
    writing, tmp_path, name, inline
):
    def marked():
        return [part.text for part in user.rows(user.write.editor)[1] if part.style.underline]

    async with writing(tmp_path / name, inline=inline) as user:
        await user.type("I would - recieve")
        assert marked() == []
        await user.type(" your letter")
        assert marked() == ["recieve"]
        assert "5 words" in user.sees(user.write.editor)
        await user.type("<f6>", "<f6>")
    assert not load_settings().quiet
