"""Fits the network's WEIGHT and POWERS: python benchmarks/tune_neural.py DATA_FOLDER [WORDS]

Each author's history is learned but for its last words. The network reads those once, and the
numbers are then chosen to make them likeliest. The authors' later texts are kept for measuring.
"""

import re
import sys
from pathlib import Path

import numpy as np

import foretype
from foretype.neural.classes import POWERS
from foretype.neural.fetching import load_network
from foretype.neural.part import WEIGHT
from foretype.personal.replay import first_lines

SAMPLE = 400  # words that stand for the vocabulary, in the sum that normalises the mix
RAREST = 1e-7


def observations(model, network, history: Path, words: int):
    """For each word: log-probabilities with a sample's, the sample's weights, and P_counts."""
    lines = history.read_text("utf-8").splitlines()
    ending = [*first_lines(reversed(lines), words)][::-1]
    predictor, classes = foretype.Predictor(model), network.classes(model.lm)
    predictor.learn_source(["\n\n".join([*filter(str.strip, lines)][: -len(ending)])])
    pieces, dice = [], np.random.default_rng(0)
    for line in ending:
        places, lengths = [], []
        for chunk in re.finditer(r" ?(\w+(?:'\w+)*|\S)", line):
            places.append((chunk.start(1), chunk[1]))
            lengths.append(len(pieces))
            pieces += network.pieces.encode(chunk[0])
        suggester = predictor.suggester()
        for (start, token), row in zip(places, network.along(pieces, lengths), strict=True):
            word = model.lm.vocabulary.id_of(token)
            if word >= 0 and classes.is_word[word]:
                prediction = suggester.position(line[:start])[0].prediction
                counted = prediction.over(range(len(classes.is_word)))
                gap = " " * line[:start].endswith(" ")
                neural = classes.word_probs(row, counted, gap).by_spelling.sum(axis=0)
                of_words = counted * classes.is_word
                chances = (neural / neural.sum() + of_words / of_words.sum()) / 2
                ids = [word, *dice.choice(len(chances), SAMPLE, p=chances)]
                terms = neural[ids], counted[ids] + RAREST, classes.unigrams[ids] + RAREST
                yield np.log(terms), 1 / chances[ids[1:]], counted[word] / of_words.sum()
        pieces += network.pieces.encode("\n")
        predictor.learn(line)


def main(data: Path, words: int) -> None:
    model, network = foretype.load(), load_network(True)
    histories = sorted((data / "authors").glob("*.history.txt"))
    observed = [each for path in histories for each in observations(model, network, path, words)]
    logs, weights, counted = map(np.array, zip(*observed, strict=True))

    def perplexity(numbers) -> float:
        weight, *powers = numbers
        mixed = np.exp(np.einsum("p,wps->ws", powers, logs))
        neural = mixed[:, 0] / (mixed[:, 1:] * weights).mean(axis=1)
        return np.exp(-np.log(weight * neural + (1 - weight) * counted).mean())

    fitted = np.array([WEIGHT, *POWERS])
    for step in (0.04, 0.02, 0.01):
        moves = step * np.vstack([np.zeros(4), np.eye(4), -np.eye(4)])
        while True:
            tried = min((each for each in fitted + moves if each[0] < 1), key=perplexity)
            if np.array_equal(tried, fitted):
                break
            fitted = tried
    trials = {"counts": [0, 1, 0, 0], "plain mix": [WEIGHT, 1, 0, 0], "now": [WEIGHT, *POWERS]}
    for name, numbers in (trials | {"fitted": fitted.round(2).tolist()}).items():
        print(f"{name} {numbers}: perplexity {perplexity(numbers):.1f} among known words")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000)
