"""The tables of docs/mixture.md: python benchmarks/mixture.py DATA_FOLDER [--parts]

The folder holds ptb/{train,valid,test}.txt and korean.txt.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import foretype
from foretype.evaluation import encode_stream
from foretype.lexicon import START_ID
from foretype.mixture.training import fit_gate
from foretype.sources import Reading


def train_ptb(ptb: Path):
    return foretype.train(ptb / "train.txt", 3, "mixture", "whitespace", tune=ptb / "valid.txt")


def corpora(data: Path) -> None:
    print("| text | Kneser-Ney 3 | Kneser-Ney 5 | mixture | adapting | training |")
    ptb = data / "ptb"
    start = time.perf_counter()
    row(
        "Penn Treebank",
        train_ptb(ptb),
        time.perf_counter() - start,
        ptb / "train.txt",
        ptb / "test.txt",
        "whitespace",
    )
    texts = {"Brown": "brown", "Emma": "gutenberg/austen-emma", "Alice": "alice"}
    for name, source in {**texts, "Korean chat": data / "korean.txt"}.items():
        train, test = foretype.split(
            source, (80, 20), tokenizer="whitespace" if name == "Brown" else None
        )
        start = time.perf_counter()
        mixture = foretype.train(train, smoothing="mixture")
        row(name, mixture, time.perf_counter() - start, train, test, None)


def row(name, mixture, seconds, train, test, tokenizer) -> None:
    models = [*(foretype.train(train, order, tokenizer=tokenizer) for order in (3, 5)), mixture]
    results = [model.evaluate(test) for model in models] + [mixture.evaluate(test, adapt=True)]
    figures = " | ".join(f"{result.perplexity_known:.1f}" for result in results)
    print(f"| {name} | {figures} | {seconds:.0f} s |", flush=True)


def parts(data: Path) -> None:
    """Test perplexity as each part joins, and with that part alone left out."""
    ptb = data / "ptb"
    model = train_ptb(ptb)
    valid = encode_stream(model.lexicon, Reading(ptb / "valid.txt").stream(model.tokenizer))

    def perplexity(chosen) -> float:
        gate = fit_gate(chosen, valid, model.lexicon.size, np.not_equal(valid, START_ID))
        return replace(model, parts=chosen, gate=gate).evaluate(ptb / "test.txt").perplexity

    every = model.parts + model.caches
    print("| part | with those above | without it |")
    for count, part in enumerate(every, 1):
        whole = model.parts if count <= len(model.parts) else every
        without = f"{perplexity([p for p in whole if p is not part]):.1f}" if count > 1 else ""
        print(f"| {part.name} | {perplexity(every[:count]):.1f} | {without} |", flush=True)


if __name__ == "__main__":
    (parts if "--parts" in sys.argv else corpora)(Path(sys.argv[1]))
