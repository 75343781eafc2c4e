"""How faithfully Foretype writes: verbatim sentences at order 8, and savings with exact case.

python benchmarks/capitals.py verbatim|savings FILE...
"""

import sys
from pathlib import Path

import foretype
from foretype.personal.replay import first_lines, keys_for

SENTENCES = 2000
WORDS = 5000


def verbatim(path: Path) -> str:
    """The share of sampled sentences that stand in the source, their first letter aside."""
    source = path.read_text("utf-8")
    sampled = foretype.train(path, order=8).generate(count=SENTENCES, seed=1)
    return f"{100 * sum(stands_in(source, each.text) for each in sampled) / SENTENCES:.1f}%"


def stands_in(source: str, text: str) -> bool:
    at = next((place for place, letter in enumerate(text) if letter.isalpha()), 0)
    return text in source or text[:at] + text[at].swapcase() + text[at + 1 :] in source


def savings(path: Path) -> str:
    """Five-suggestion savings when a suggestion may differ in case, and when it may not."""
    lines = list(first_lines([path.read_text("utf-8")], WORDS))
    predictor = foretype.Predictor(foretype.load())
    keys = [0, 0]
    for line in lines:
        for exact, count in enumerate(keys_both_ways(predictor, line)):
            keys[exact] += count
        predictor.learn(line)
    loose, strict = (100 * (1 - each / sum(map(len, lines))) for each in keys)
    return f"{loose:.2f}% ignoring case, {strict:.2f}% exact, {loose - strict:.2f} apart"


def keys_both_ways(predictor: foretype.Predictor, line: str) -> tuple[int, int]:
    offers: dict[str, list[tuple[int, str]]] = {}

    def offered(text: str) -> list[tuple[int, str]]:
        if text not in offers:
            offers[text] = [(each.start, each.text) for each in predictor.suggest(text, 5)]
        return offers[text]

    def exact(text: str) -> list[tuple[int, str]]:
        return [(start, word) for start, word in offered(text) if line.startswith(word, start)]

    return keys_for(line, offered), keys_for(line, exact)


if __name__ == "__main__":
    measure = {"verbatim": verbatim, "savings": savings}[sys.argv[1]]
    for name in sys.argv[2:]:
        print(f"{Path(name).name}: {measure(Path(name))}", flush=True)
