"""Adds counts and spellings to the memory's tables."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

import numpy as np

from foretype.memory.faults import expect
from foretype.memory.grams import Grams, summed
from foretype.memory.written import Written

_ROWS_AT_ONCE = 200  # one statement for many rows takes half the time of one for each


def add_counts(db: sqlite3.Connection, grams: Grams, written: Written) -> None:
    used = np.flatnonzero(np.bincount(grams.rows[:, :3].ravel())[1:]) + 1
    tokens, counts = [grams.tokens[each] for each in used.tolist()], grams.words()
    _insert(
        db,
        "words (token, form, count)",
        [each for t in tokens for each in (t, written.forms.get(t), counts.get(t, 0))],
        "(token) DO UPDATE SET count = count + excluded.count,"
        " form = coalesce(excluded.form, form)",
    )
    query = "SELECT (SELECT id FROM words WHERE token = value) FROM json_each(?)"
    numbers = [number for (number,) in db.execute(query, (json.dumps(tokens, ensure_ascii=False),))]
    expect(all(isinstance(number, int) for number in numbers), "the index")
    ids = np.zeros(len(grams.tokens), np.int64)
    ids[used] = numbers

    first, second, word, count = grams.rows[grams.rows[:, 1] > 0].T
    _insert(
        db,
        "grams (first, second, word, count)",
        summed([ids[first], ids[second], ids[word]], count).ravel().tolist(),
        "(first, second, word) DO UPDATE SET count = count + excluded.count",
    )

    # A spelling is stored only with its pair.
    pairs, votes = (second << 32 | word)[first == 0], written.votes
    previous, word, form, count = votes[np.isin(votes[:, 0] << 32 | votes[:, 1], pairs)].T
    values: list[Any] = summed([ids[previous], ids[word], form], count).ravel().tolist()
    values[2::4] = map(written.spellings.__getitem__, values[2::4])
    _insert(
        db,
        "spellings (previous, word, form, votes)",
        values + [each for pair in written.apostrophes.items() for each in (0, 0, *pair)],
        "(previous, word, form) DO UPDATE SET votes = votes + excluded.votes",
    )


def _insert(db: sqlite3.Connection, table: str, values: Sequence[object], conflict: str) -> None:
    """`table` lists its columns, and `values` has one row after another."""
    width = table.count(",") + 1
    row = f"({','.join('?' * width)})"
    start = 0
    for rows in (_ROWS_AT_ONCE, 1):
        step = rows * width
        starts = range(start, len(values) - step + 1, step)
        if starts:
            query = f"INSERT INTO {table} VALUES {','.join([row] * rows)} ON CONFLICT {conflict}"
            db.executemany(query, (values[at : at + step] for at in starts))
        start += len(starts) * step
