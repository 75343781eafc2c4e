"""How often the word that was meant is first, and among five, and how long a correction takes.

python benchmarks/corrections.py DATA [--tuning]

DATA/spelling has pupils.tsv and adults.tsv: the text before, what was typed, and what was meant.
It measures the pupils' even rows and every eighth adult's row from the first, which are kept out
of all tuning. --tuning measures the rows that the channel's weights were fitted on.
"""

import sys
import time
from pathlib import Path

import numpy as np

import foretype


def main(data: Path, tuning: bool) -> None:
    predictor = foretype.Predictor(foretype.load())
    predictor.suggest("Warm up the lazy tabels")
    for name, step, first in [("pupils", 2, 1), ("adults", 8, 3)]:
        lines = (data / "spelling" / f"{name}.tsv").read_text("utf-8").splitlines()
        places, times = [], []
        for before, typed, meant in (x.split("\t") for x in lines[first if tuning else 0 :: step]):
            predictor.suggest(before + typed[:-1])
            start = time.process_time()
            found = predictor.suggest(before + typed)
            times.append(1000 * (time.process_time() - start))
            texts = [((before + typed)[: s.start] + s.text).lower() for s in found]
            places.append([*texts, (before + meant).lower()].index((before + meant).lower()))
            places[-1] = places[-1] if places[-1] < len(texts) else 5
        first_place, listed = (100 * np.mean(np.less(places, k)) for k in (1, 5))
        median, slowest = np.percentile(times, [50, 99])
        print(f"{name}: {first_place:.1f} first, {listed:.1f} in five;", end=" ")
        print(f"{median:.1f} ms, and {slowest:.1f} at the 99th percentile")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--tuning" in sys.argv)
