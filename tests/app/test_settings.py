import pytest

import foretype
from app.playing import show
from foretype.paths import settings_file
from foretype_tui.app import ForetypeApp
from foretype_tui.settings import Settings, load_settings, save_setting


@pytest.fixture
def file(home):
    home.mkdir()
    return settings_file()


def test_no_file_gives_the_defaults():
    assert load_settings() == Settings("textual-dark", "everyday", {})


@pytest.mark.parametrize("value", ['"de,en"', '["de", "en"]'])
def test_languages_may_be_listed(file, value):
    file.write_text(f"language = {value}")
    assert load_settings().language == "de,en"


def test_ids_may_be_quoted_or_not(file):
    file.write_bytes(b'\xef\xbb\xbf[keys]\r\nwrite.save = "f9"\r\n"app.quit" = "f10"\r\n')
    assert load_settings().keys == {"write.save": "f9", "app.quit": "f10"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("theme = \n", "line 1"),
        ("colour = 'x'", "colour"),
        ("model = 3", "model"),
        ("quiet = 'yes'", "true or false"),
        ("keys = 1", "keys"),
        *((f"suggestions = {bad}", "from 1 to 9") for bad in (0, 10, 2.0, "true", '"3"')),
        *((f"confidence = {bad}", "from 0 to 1") for bad in (-0.1, 80, "nan", "true")),
        ("list = ['cursor']", '"panel" or "cursor"'),
        ("[abbreviations]\naddr = 12", "'addr' under .abbreviations"),
    ],
)
def test_a_mistake_is_named(file, text, cause):
    file.write_text(text)
    with pytest.raises(foretype.Error, match=cause):
        load_settings()


def test_saving_keeps_the_rest_of_the_file(file):
    rest = "  # mine\n[keys]\n'write.save' = 'f9'\n"
    file.write_text("theme = 'nord'" + rest)
    save_setting("theme", "dracula")
    save_setting("model", 'C:\\a "b"')
    assert "  # mine\n" in file.read_text()
    assert file.read_text().endswith("[keys]\n'write.save' = 'f9'\n")
    assert load_settings() == Settings("dracula", 'C:\\a "b"', {"write.save": "f9"})


async def test_the_app_follows_the_settings_and_keeps_a_new_theme(writing):
    settings = Settings(theme="nord", keys={"write.accept": "ctrl+e", "write.pick-2": "f9"})
    async with writing(settings=settings, plain=True) as user:
        assert user.app.theme == "nord"
        await user.type("I wo", "<tab>", "<ctrl+e>", "<f9>")
        assert user.text == "I would love "
        assert "^e accept" in user.sees(user.write.query_one("Footer"))
        assert not settings_file().exists()
        user.app.theme = "textual-light"
        await user.settle()
    assert load_settings().theme == "textual-light"


async def test_an_id_that_is_no_action_is_named_once(writing, monkeypatch):
    said = []
    monkeypatch.setattr(ForetypeApp, "say", lambda app, message, severity: said.append(message))
    names = ["write.sav", "wirte.save", "explain.nxt", "explain.next", "edit.undo"]
    async with writing(settings=Settings(keys=dict.fromkeys(names, "f9"))) as user:
        await show(user, "explain")
    assert sorted(each.split("'")[1] for each in said) == sorted(names[:3])


@pytest.mark.parametrize("key", ["f6", "f8", "f9", "ctrl+f", "alt+g", "ctrl+backslash"])
async def test_a_chosen_key_comes_before_any_default(writing, key):
    async with writing(settings=Settings(keys={"edit.undo": key})) as user:
        await user.type("Hi", f"<{key}>")
        assert user.text == ""
    async with writing(settings=Settings(keys={"app.screen": f"f12, {key}"})) as user:
        await user.type(f"<{key}>")
        assert user.app.current_mode == "generate"


async def test_an_action_that_lost_its_key_is_in_the_palette(writing):
    keys = {"write.sample": "f9", "write.forget": "ctrl+f", "write.pause": "f6"}
    async with writing(settings=Settings(keys=keys)) as user:
        await user.type("I would", "<f9>", "<f6>")
        assert user.text != "I would"
        assert (user.app.live.paused, user.write.quiet) == (True, False)
        commands = {each.title: each for each in user.write.commands()}
        assert commands["Forget the highlighted suggestion"].help == "^f"
        await commands["Find"].callback()
        assert type(user.app.screen).__name__ == "Find"
