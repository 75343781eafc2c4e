"""The tables of docs/mixture.md: python benchmarks/mixture.py DATA_FOLDER [--parts]

The folder holds ptb/{train,valid,test}.txt and korean.txt.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import foretype
from foretype.mixture.gate import ComponentScores, fit_gate
from foretype.query.scoring import encode_stream
from foretype.text.sources import SourceReader
from foretype.text.vocabulary import START_ID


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
    lm = train_ptb(ptb).lm
    valid = encode_stream(
        lm.vocabulary, SourceReader(ptb / "valid.txt").stream(lm.vocabulary.tokenizer)
    )
    every = lm.parts | lm.caches

    def perplexity(keys) -> float:
        chosen = {key: every[key] for key in keys}
        scores = ComponentScores.of(chosen.values(), valid, lm.vocabulary.size)
        gate = fit_gate(chosen, scores.at(valid != START_ID))
        model = foretype.Model(replace(lm, parts=chosen, gate=gate))
        return model.evaluate(ptb / "test.txt").perplexity

    print("| part | with those above | without it |")
    for count, key in enumerate(every, 1):
        whole = lm.parts if key in lm.parts else every
        without = f"{perplexity([each for each in whole if each != key]):.1f}" if count > 1 else ""
        print(f"| {key} | {perplexity(list(every)[:count]):.1f} | {without} |", flush=True)


if __name__ == "__main__":
    (parts if "--parts" in sys.argv else corpora)(Path(sys.argv[1]))
