import gc
import re
from pathlib import Path

import pytest

import foretype
from foretype_tui.cli.commands import COMMANDS, command_named


@pytest.fixture
def launches(monkeypatch):
    calls = []

    def run(app):
        file = app.file and app.file.path.relative_to(Path.cwd())
        calls.append({"file": file, "line": app.line, "live": app.live, "app": app})
        return 7

    monkeypatch.setattr("foretype_tui.cli.commands.app.run", run)
    yield calls
    gc.enable()  # the app does so once it has started


def test_the_app_gets_its_options_and_gives_the_status(cli, launches):
    arguments = "-m a:0.6 -m b:0.4 --order 2 --smoothing katz --private --encoding cp1252 note.md"
    assert cli(*arguments.split()).status == 7
    [(file, line, live, app)] = [each.values() for each in launches]
    assert (file, line, app.inline, app.file.encoding) == (Path("note.md"), None, False, "cp1252")
    assert (live.specs, live.storage.label, live.neural) == (["a:0.6", "b:0.4"], "private", False)
    assert live.options == {"order": 2, "smoothing": "katz", "encoding": "cp1252"}


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ([], None),
        (["./suggest"], Path("suggest")),
        (["--", "suggest"], Path("suggest")),
        (["-m", "train", "ideas"], Path("ideas")),
        (["report"], Path("report")),
        (["score.md"], Path("score.md")),
    ],
)
def test_what_opens_the_app(cli, launches, arguments, file):
    cli(*arguments)
    assert [launch["file"] for launch in launches] == [file]


@pytest.mark.parametrize(
    ("arguments", "line", "file"),
    [("+12 a.md", 12, "a.md"), ("--private +3 -- score", 3, "score"), ("-- +12", None, "+12")],
)
def test_a_line_to_start_at(cli, launches, arguments, line, file):
    cli(*arguments.split())
    assert [(launch["line"], launch["file"]) for launch in launches] == [(line, Path(file))]


@pytest.mark.parametrize("word", ["sugest", "sugggest", "sugfest", "sugegst", "Suggest", "uggest"])
def test_a_typo_is_not_a_new_file(cli, launches, word):
    assert "`foretype suggest`" in cli(word).error
    assert not launches


def test_an_existing_file_near_a_command_opens(cli, launches):
    Path("scores").write_text("3-1\n")
    cli("scores")
    assert launches[0]["file"] == Path("scores")


def test_options_may_come_before_the_command(cli, bigram):
    assert cli(*bigram, "suggest", "I ").rows == cli("suggest", "I ", *bigram).rows


def test_help_lists_every_command(cli):
    lines = cli("--help").out.splitlines()
    assert {line.split()[0] for line in lines if line.startswith("  ")} >= set(COMMANDS)
    assert cli("help", "train").out == cli("train", "-h").out != ""
    assert cli("--version").out == f"foretype {foretype.__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_its_own_help(cli, name):
    summary = command_named(name).callback.__doc__.splitlines()[0]
    assert summary in " ".join(cli(name, "--help").out.split())


def test_the_manual_names_every_command_and_help_explains_every_option():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    params = [each for name in ["app", *COMMANDS] for each in command_named(name).params]
    options = [each for each in params if each.param_type_name == "option" and not each.hidden]
    assert [name for name in COMMANDS if f"`{name}" not in manual] == []
    assert [each.name for each in options if not each.help] == []
    known = {name for each in options for name in each.opts + each.secondary_opts}
    assert set(re.findall(r"(?<=[` ])--[a-z][\w-]+", manual)) - known == {
        "--help",
        "--format",
    }  # git's


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frobnicate now", "No command is named 'frobnicate'"),
        ("suggest hi --ordr 2", "--order"),
        ("suggest hi -k", "requires an argument"),
        ("suggest hi -k 0", "1 or more"),
        ("suggest hi --order 9", "from 1 to 8"),
        ("suggest hi --smoothing kn", "kneser-ney"),
        ("suggest hi -m nowhere.txt", "nowhere.txt"),
        ("suggest hi -m nowhere.foretype", "nowhere.foretype"),
        ("score hi -m sam.txt --encoding klingon", "klingon"),
        ("generate -m sam.txt --temperature -1", "emperature"),
        ("generate -m sam.txt --include whale", "whale"),
        ("train sam.txt", "--output"),
        ("train -o new.foretype", "SOURCE"),
        ("eval sam.txt -k 3", "--keystrokes"),
        ("compare pets.txt --orders 0-2", "from 1 to 8"),
        ("compare pets.txt --split most", "80/10/10"),
        ("memory --clear --search a --yes", "forget"),
        ("demo --size big", "--size"),
    ],
)
def test_an_error_is_short_and_names_its_cause(cli, arguments, cause):
    assert cause in cli(*arguments.split()).error


def test_an_unforeseen_fault_has_no_traceback(cli, monkeypatch):
    monkeypatch.setattr(foretype, "corpora", lambda: 1 / 0)
    result = cli("corpora")
    assert (result.status, len(result.err.splitlines())) == (1, 2)
    assert "ZeroDivisionError" in result.err
    monkeypatch.setenv("FORETYPE_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        cli("corpora")
