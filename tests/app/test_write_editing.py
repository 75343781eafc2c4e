"""Finding, lists, ghost text, the quiet view, commit messages and learning from the palette."""

import subprocess

import pytest

import foretype
from app.playing import until
from foretype.paths import memory_file
from foretype.personal.suggester import PersonalSuggester
from foretype.results import Outlook, Suggestion
from foretype_tui.live import PRIVATE
from foretype_tui.settings import load_settings

TEXT = "The cat sat.\r\nA café, the cafe\u0301 and a cafe.\nTHE END (a.b) isn’t near\n"


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.md").write_bytes(TEXT.encode())
    return path


def lines(user):
    return [row.strip("│▂ ") for row in user.sees(user.write.editor).splitlines()[1:-1]]


def remembered():
    memory = foretype.Memory(memory_file())
    words = {word.lower() for word, _ in memory.words()}
    memory.close()
    return words


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        (["the"], (0, 0)),
        (["the", "<enter>"], (1, 8)),
        (["the", "<up>"], (2, 0)),
        (["the", *["<enter>"] * 3], (0, 0)),
        (["THE"], (2, 0)),
        (["café", "<down>"], (1, 12)),
        (["cafe"], (1, 24)),
        (["(a.b"], (2, 8)),
        (["isn't"], (2, 14)),
        (["sat", "x"], (0, 0)),
        (["the", "<escape>", "<ctrl+f>", "<enter>"], (1, 8)),
        (["<escape>", "<alt+g>", "2", "<enter>", "<ctrl+f>"], (1, 0)),
        (["<escape>", "<alt+g>", "99", "<enter>", "<ctrl+f>"], (3, 0)),
        (["<escape>", "<alt+g>", "x", "<enter>"], (0, 0)),
    ],
)
async def test_finding(writing, path, keys, place):
    async with writing(path) as user:
        await user.type("<ctrl+f>", *keys, "<escape>")
        assert user.app.screen is user.write
        assert user.write.editor.selection.start == place
        assert not user.write.controller.modified


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ("a", ("This", "this", "THIS")),
        ("yny", ("This", "the", "THIS")),
        ("na", ("The", "this", "THIS")),
    ],
)
async def test_replacing_keeps_capitals_and_line_ends(writing, path, answers, words):
    async with writing(path) as user:
        await user.type("<ctrl+backslash>", "the\nthis\n", answers, "<ctrl+s>")
        expected = TEXT.replace("The", words[0]).replace("the", words[1]).replace("THE", words[2])
        assert path.read_bytes().decode() == expected


async def test_replacing_wraps_round_once_and_one_undo_takes_all_back(writing):
    async with writing() as user:
        await user.type("a b a b a", "<left>", "<left>", "<ctrl+f>", "a", "<ctrl+r>", "a\\1a\nya")
        assert user.text == "a\\1a b a\\1a b a\\1a"
        await user.type("<ctrl+z>")
        assert user.text == "a b a b a\\1a"


async def test_starting_at_a_line(writing, tmp_path):
    (path := tmp_path / "a.txt").write_text("".join(f"line {n}\n" for n in range(1, 200)))
    async with writing(path, line=120) as user:
        assert user.write.editor.cursor_location == (119, 0)
        await until(lambda: {"line 117", "line 123"} <= set(lines(user)))


async def test_a_list_is_continued_indented_and_ended(writing):
    async with writing(plain=True) as user:
        await user.type("- I wo", "<tab>", "\n", "<tab>", "b\n", "<shift+tab>", "- c\n\nd")
        assert user.text == "- I would\n  - b\n- c\n\nd"


async def test_ghost_text_inside_a_line_hides_nothing(writing):
    rest = "and " * 40 + "end."
    async with writing(plain=True) as user:
        await user.paste(f"I {rest}\nNext")
        await user.type("<ctrl+home>", "<right>")
        assert " ".join(lines(user)).split() == f"I {rest} Next".split()
        await user.type(" would like to th")
        assert " ".join(lines(user)).split() == f"I would like to thank {rest} Next".split()
        await user.type("<right>")
        assert user.text.startswith("I would like to th and")


@pytest.fixture
def sign_off(monkeypatch):
    def outlook(suggester, text, k, confidence=None):
        offered = [Suggestion("Best regards,\nSarah Okafor", len(text) - 2, 0.5, 3, "phrase")]
        if not text.endswith("Be"):
            return Outlook([], [], 0.0)
        return Outlook(offered, [], 0.0, ghost=offered[0].text[2:])

    monkeypatch.setattr(PersonalSuggester, "outlook", outlook)


async def test_a_suggestion_across_lines(writing, sign_off, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"\r\nPS")
    async with writing(path) as user:
        await user.type("Be")
        assert "Best regards,⏎Sarah" in user.sees(user.write.suggestions)
        assert lines(user)[:3] == ["Best regards,", "Sarah Okafor", "PS"]
        for text in ("Best ", "Best regards,", "Best regards,\nSarah "):
            await user.type("<right>")
            assert user.text == text + "\nPS"
            assert lines(user)[:3] == ["Best regards,", "Sarah Okafor", "PS"]
        await user.type("<tab>", "\nBe", "<tab>", ".", "<ctrl+s>")
    assert (
        path.read_bytes()
        == b"Best regards,\r\nSarah Okafor\r\nBest regards,\r\nSarah Okafor.\r\nPS"
    )


async def test_the_quiet_view_has_no_tints_or_figures_and_is_remembered(writing, tmp_path):
    async with writing(tmp_path / "a.txt") as user:
        await user.type("<f6>", "Zorp I would ")
        assert user.sees(user.write.suggestions).split()[:2] == ["f1", "like"]
        assert "%" not in user.sees(user.write.suggestions)
        row = user.rows(user.write.editor)[1]
        assert any(part.text == "Zorp I would " for part in row)
        assert user.write.editor.size.height == 21
    async with writing(settings=load_settings()) as user:
        assert user.write.quiet
        await user.type("I would ", "<f6>")
        await until(lambda: user.write.figures.meter.perplexity)
    assert not load_settings().quiet


async def test_links_and_code_are_not_scored_or_tinted(writing, tmp_path, tiny_model):
    async with writing(tmp_path / "a.md", plain=True) as user:
        await user.type("The `zorp` cat https://zorp.example sat ")
        expected = tiny_model.score("The cat sat ", finished=False).perplexity
        assert user.write.figures.meter.perplexity == pytest.approx(expected)
        row = user.rows(user.write.editor)[1]
        assert [bool(part.style.italic) for part in row if "zorp" in part.text] == [False, False]


async def test_a_file_that_is_not_prose_opens_paused(writing, tmp_path):
    async with writing(tmp_path / "a.env") as user:
        await user.type("The cat sat.\n", "<ctrl+s>")
        assert "paused" in user.sees(user.write.query_one("Header"))
    assert remembered() == set()


async def test_a_commit_message(writing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zebra.py").write_text("def count_stripes(): ...\n")
    for command in ("init -q", "add zebra.py"):
        subprocess.run(["git", *command.split()], check=True)
    (path := tmp_path / "COMMIT_EDITMSG").write_text("\n# A comment\n")
    async with writing(path) as user:
        await until(lambda: user.write.document.extra_words)
        await user.type("We like count_", "<tab>", "in ze", "<tab>", "\n\n")
        assert "subject 33/50" in user.sees(user.write.editor)
        await user.type("The cat sat. " * 5, "I wo", "<tab>", "<right>", ".")
        first, second = "The cat sat. " * 5 + "I would", "like."
        assert user.text.split("\n")[:4] == [
            "We like count_stripes in zebra.py",
            "",
            first,
            second,
        ]
        await user.type(" `cou", "<tab>", "`")
        assert "like. `count_stripes`\n" in user.text
        await user.type("<up>", "<home>", "We see. ", "Tea. ")
        assert user.text.split("\n")[2:5] == [
            "We see. Tea. " + "The cat sat. " * 4 + "The cat",
            "sat. I would like. `count_stripes`",
            "# A comment",
        ]
        await user.type("<ctrl+end>", "We like count_stripes. We like count_stripes.\n", "<ctrl+s>")
    assert "cat" in remembered()
    assert not [word for word in remembered() if "stripes" in word or "zebra" in word]


async def test_the_tip_shows_until_it_is_dismissed(writing):
    async with writing(storage=PRIVATE) as user:
        assert "foretype learn" not in user.sees(user.write.editor)
    async with writing() as user:
        assert "foretype learn" in user.sees(user.write.editor)
        await user.type("<escape>")
        assert "foretype learn" not in user.sees(user.write.editor)
    async with writing(settings=load_settings()) as user:
        assert "foretype learn" not in user.sees(user.write.editor)


async def test_an_open_editor_follows_what_a_command_has_learned(writing, tiny_model):
    async with writing() as user:
        with foretype.Predictor(tiny_model, memory_file()) as other:
            other.learn("We met Okonkwo. I like Okonkwo.")
        await user.type("The Oko")
        assert "Okonkwo" in user.sees(user.write.suggestions)
        assert "foretype learn" not in user.sees(user.write.editor)


async def test_choosing_inside_an_old_word_replaces_all_of_it(writing):
    async with writing(plain=True) as user:
        await user.type("I would liXX tea", *["<left>"] * 6, "<ctrl+n>", "<shift+tab>", "<tab>")
        assert user.text == "I would like tea"
