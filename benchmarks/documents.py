"""The CPU time of a key in a `Document`: alone, in turns with another, and in a long text."""

import time
from statistics import median

import foretype
from app_latency import TYPED, documents


def key_times(predictor, texts: list[str]) -> list[float]:
    """Types into the middle of each text in turn. A key is an edit and an outlook."""
    opened = [foretype.Document(text, predictor, "markdown") for text in texts]
    middles = [text.find(" ", len(text) // 2) + 1 for text in texts]
    times = []
    for count, key in enumerate(TYPED * 5):
        for document, middle in zip(opened, middles, strict=True):
            started = time.process_time()
            document.replace(middle + count, middle + count, key, typed=True)
            document.outlook(middle + count + 1)
            times.append(1000 * (time.process_time() - started))
    return times[len(TYPED) * len(texts) :]


if __name__ == "__main__":
    predictor, long = foretype.Predictor(foretype.load()), documents()["100,000 words"]
    one, other = long[:50_000], long[-50_000:]
    cases = {"one": [one], "the other": [other], "both in turn": [one, other], "long": [long]}
    for title, texts in cases.items():
        times = key_times(predictor, texts)
        print(f"{title:14} median {median(times):.2f} ms, mean {sum(times) / len(times):.2f} ms")
