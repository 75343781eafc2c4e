"""The memory learns how the user writes, and a format-1 memory gains the table for it."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import foretype

RELEASED = Path(__file__).parents[2] / "fixtures" / "format-1" / "memory.sqlite"
# Dies just before one statement of the upgrade.
KILLED = """
import os, sqlite3, sys, foretype
connect = sqlite3.connect
def doomed(*args, **options):
    db = connect(*args, **options)
    def trace(sql):
        if sql.startswith(sys.argv[2]):
            os._exit(9)
    db.set_trace_callback(trace)
    return db
sqlite3.connect = doomed
foretype.Memory(sys.argv[1])
"""


def offered(predictor, text):
    return [each.text.split()[0] for each in predictor.suggest(text)]


@pytest.fixture
def after_learning(everyday, tmp_path):
    """A later run, so that only the memory can know."""
    opened = []

    def learn(*texts):
        with closing(foretype.Predictor(everyday, tmp_path / "memory")) as predictor:
            for text in texts:
                predictor.learn(text)
        opened.append(foretype.Predictor(everyday, tmp_path / "memory"))
        return opened[-1]

    yield learn
    for predictor in opened:
        predictor.close()


def test_a_name_has_its_capital_where_it_is_a_name(after_learning):
    predictor = after_learning(*["Dear Mr. Lay,"] * 5)
    assert offered(predictor, "Dear Mr. ")[0] == "Lay"
    assert "lay" in offered(predictor, "The hens will la")


@pytest.mark.parametrize("heading", ["Performing Arts", "The Performing Arts", "PERFORMING ARTS"])
def test_one_heading_does_not_capitalise_a_word(after_learning, heading):
    predictor = after_learning(heading)
    assert "performing" in offered(predictor, "the perfo")
    assert "performing" in offered(predictor, f"{heading}\n\nWe love the perfo")


def test_curly_apostrophes_are_remembered(after_learning):
    assert offered(after_learning("It’s late."), "I didn")[0] == "didn’t"


def test_a_writer_who_drops_capitals_is_not_given_them(after_learning):
    assert offered(after_learning(), "so i went to paris and then to lond")[0] == "london"


@pytest.mark.parametrize("forgotten", ["lay", "Mr. Lay"])
def test_forgetting_erases_the_spelling(after_learning, tmp_path, forgotten):
    predictor = after_learning(*["Dear Mr. Lay,"] * 2)
    with closing(foretype.Memory(tmp_path / "memory")) as memory:
        assert "Lay" in json.dumps(memory.export()["spellings"])
        predictor.forget(forgotten)
        assert "Lay" not in json.dumps(memory.export()["spellings"])


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], set(db.iterdump())


@pytest.mark.parametrize("statement", ["CREATE TABLE", "PRAGMA user_version =", "COMMIT"])
def test_a_migration_that_is_killed_loses_nothing(tmp_path, statement):
    path = shutil.copy(RELEASED, tmp_path)
    before = contents(path)
    assert subprocess.run([sys.executable, "-c", KILLED, path, statement]).returncode == 9
    assert contents(path) == before
    foretype.Memory(path).close()
    version, rows = contents(path)
    assert (before[0], version) == (1, 3)
    assert rows > before[1]


def test_a_private_run_leaves_format_1_as_it_is(everyday, tmp_path):
    path = Path(shutil.copy(RELEASED, tmp_path))
    with closing(foretype.Predictor(everyday, path, private=True)) as predictor:
        predictor.learn("Dear Mr. Lay, we wrote to Mr. Lay before.")
        assert offered(predictor, "Dear Mr. ")[0] == "Lay"
        assert predictor.problem is None
    with closing(foretype.Memory(path, read_only=True)) as memory:
        assert memory.export()["words"]
    assert path.read_bytes() == RELEASED.read_bytes()
