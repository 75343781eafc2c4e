"""The figures that need no peer: python benchmarks/alone.py [TYPING_FILE...]"""

import os
import random
import sys
import tempfile
from pathlib import Path

import numpy as np

import foretype
import inputs
from suggesting import offers_of, sample_lines, typed
from timing import seconds


def show(job: str, times) -> None:
    median, slowest = np.percentile(times, [50, 99]) * 1e3
    print(f"| {job} | {median:.2f} ms | {slowest:.2f} ms |", flush=True)


def main(files: list[str]) -> None:
    print(f"first run: {seconds(foretype.load):.1f} s")
    everyday = foretype.load()
    lines = sample_lines(files[0] if files else None, 5000)
    print("| job | median | 99th percentile |\n|---|---|---|")
    show("`suggest` on `everyday`", typed(lines, offers_of(everyday))[1])
    show("`Predictor.suggest`", typed(lines, offers_of(foretype.Predictor(everyday)))[1])

    memory = foretype.paths.memory_file()
    foretype.Predictor(everyday, memory).learn_source(inputs.brown_prose())
    predictor = foretype.Predictor(everyday, memory)
    show("the same with Brown's million words in the memory", typed(lines, offers_of(predictor))[1])
    for name, path in (("no memory", None), ("that memory", memory)):

        def first_suggestion(path=path):
            foretype.Predictor(foretype.load(), path).suggest("")

        show(
            f"`load` to a first suggestion, with {name}",
            [seconds(first_suggestion) for _ in range(20)],
        )

    show("one sentence", [seconds(everyday.generate) for _ in range(500)])
    words = random.Random(0).sample([word for word in everyday.vocabulary if word.isalpha()], 200)
    show(
        "one with an included word",
        [seconds(lambda w=w: everyday.generate(include=[w])) for w in words],
    )

    for k in (5, 1):
        savings = {
            Path(file).stem: foretype.keystrokes(everyday, file, k=k).savings for file in files
        }
        print(f"keys saved with {k}:", {name: round(each, 1) for name, each in savings.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["FORETYPE_HOME"] = home
        main(sys.argv[1:])
