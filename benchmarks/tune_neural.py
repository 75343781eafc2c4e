"""Fits the neural part's gate: python benchmarks/tune_neural.py DATA_FOLDER

It uses some of each typing file after its first 5,000 words, which are kept for measuring.
"""

import json
import sys
from pathlib import Path

import numpy as np

import foretype
from foretype.mixture.gate import ComponentScores, fit_gate
from foretype.neural.part import NEURAL, WEIGHTS
from foretype.personal.replay import first_lines

MEASURED, TUNED_ON = 5000, 1000  # words of each file


def main(data: Path) -> None:
    predictor, observed = foretype.Predictor(foretype.load(), neural=True), []
    for path in sorted((data / "typing").glob("*.txt")):
        text = [path.read_text("utf-8")]
        lines = [*first_lines(text, MEASURED + TUNED_ON)][len([*first_lines(text, MEASURED)]) :]
        context = predictor.scoring_context()
        parts = context.model.parts
        ids = context.read("\n\n".join(lines)).ids
        scores = ComponentScores.of(parts.values(), ids, context.vocabulary.size)
        observed.append(scores.at(scores.probs[0] != scores.probs[1]))
    scores = ComponentScores.joined(observed)
    gate = fit_gate(parts, scores)
    rows = np.column_stack([gate.bias, gate.slopes]).round(3).tolist()
    table = {"columns": ["bias", *gate.features], **dict(zip(parts, rows, strict=True))}
    WEIGHTS.write_text(json.dumps({NEURAL: table}, indent=2) + "\n", "utf-8")
    weights = gate.weights(scores.features, scores.inactive)
    print(f"The network's mean weight is {weights[1].mean():.2f}.")
    mixed = (weights * scores.probs).sum(axis=0)
    for name, probs in zip([*parts, "mixture"], [*scores.probs, mixed], strict=True):
        print(f"{name}: perplexity {np.exp(-np.log(probs).mean()):.1f} on known words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
