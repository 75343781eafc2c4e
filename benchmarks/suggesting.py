"""Times the calls that a typist makes who takes each right suggestion."""

import time
from pathlib import Path

import numpy as np

import foretype_corpora
from foretype.personal.replay import first_lines, keys_for


def sample_lines(path: str | Path | None, words: int) -> list[str]:
    """Without a file, a text that no model here has seen and that needs no download."""
    corpus = foretype_corpora.open_corpus(path or "python-docs")
    return list(first_lines(corpus.texts(), words))


def typed(lines, offer, learn=None) -> tuple[float, np.ndarray]:
    """The percent of keys saved, and the time of each call. `offer` gives (start, text) pairs."""
    times = []

    def timed(text):
        start = time.perf_counter()
        offers = offer(text)
        times.append(time.perf_counter() - start)
        return offers

    keys = 0
    for line in lines:
        keys += keys_for(line, timed)
        if learn:
            learn(line)
    return 100 * (1 - keys / sum(map(len, lines))), np.array(times)


def offers_of(suggester, k: int = 5):
    suggester.suggest("Warm up the lazy tables recie")
    return lambda text: [(each.start, each.text) for each in suggester.suggest(text, k)]
