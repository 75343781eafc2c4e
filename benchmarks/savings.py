"""Keys saved by a list of five and by grey text alone, and how well confidence is calibrated.

python benchmarks/savings.py FILE... [--history] [--language CODE] [--words N] [--calibration]

With --history, NAME.history.txt is learned before NAME.later.txt is typed.
"""

import argparse
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

import foretype
from foretype.personal.replay import first_lines, keys_for


def is_meant(line: str, start: int, text: str) -> bool:
    end = start + len(text)
    return line[start:end].lower() == text.lower() and not re.match(r"'?\w", line[end : end + 2])


def ghost_keys(line: str, ghost_text) -> tuple[int, int, int]:
    """The keys of a typist who sees only grey text, the guesses shown, and how many were right."""
    keys = guesses = right = typed = 0
    shown = None
    while typed < len(line):
        rest, keys = ghost_text(line[:typed]), keys + 1
        if rest and line[:typed] + rest != shown:  # a guess counts once, however long it stays
            shown, guesses = line[:typed] + rest, guesses + 1
        if rest and is_meant(line, typed, rest):
            typed, right = typed + len(rest), right + 1
            typed += line[typed : typed + 1] == " "
        else:
            typed += 1
    return keys, guesses, right


def measure(predictor, lines: list[str], tenths) -> list[float]:
    """Percentages: keys saved by the list, keys saved by grey text, and its right guesses."""
    totals = np.zeros(4)
    for line in lines:
        outlook = cache(predictor.outlook)
        for end in range(len(line)) if tenths is not None else ():
            for each in outlook(line[:end]).suggestions:
                error = each.confidence - is_meant(line, each.start, each.text)
                tenths[min(int(10 * each.confidence), 9)].append(error)
        grey = ghost_keys(line, lambda text, at=outlook: at(text).ghost)
        keys = keys_for(line, lambda t, at=outlook: [(s.start, s.text) for s in at(t).suggestions])
        totals += keys, *grey
        predictor.learn(line)
    listed, grey = 100 * (1 - totals[:2] / sum(map(len, lines)))
    return [listed, grey, 100 * totals[3] / max(totals[2], 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--history", action="store_true")
    parser.add_argument("--calibration", action="store_true", help="at every character")
    parser.add_argument("--language")
    parser.add_argument("--confidence", type=float)
    parser.add_argument("--words", type=int, default=5000)
    options = parser.parse_args()
    model, rows = foretype.load(language=options.language), {}
    tenths = defaultdict(list) if options.calibration else None
    for path in options.files:
        predictor = foretype.Predictor(model, confidence=options.confidence)
        if options.history:
            predictor.learn_source(path.with_name(path.name.replace("later", "history")))
        lines = list(first_lines([path.read_text("utf-8")], options.words))
        rows[path.name] = measure(predictor, lines, tenths)
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    for name, (listed, grey, right) in rows.items():
        print(f"{name}: list {listed:.2f}, grey text {grey:.2f} with {right:.1f}% right")
    for tenth, errors in sorted((tenths or {}).items()):
        print(f"confidence {tenth / 10}: {100 * np.mean(errors):+.1f} points, {len(errors)} cases")


if __name__ == "__main__":
    main()
