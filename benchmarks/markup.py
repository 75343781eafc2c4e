"""What is prose: how far the editor and the reader agree on real pages, and the cost of a key.

The pages are the installed packages' descriptions, and any files that are given as arguments.
"""

import re
import sys
import time
from collections import Counter
from importlib.metadata import distributions
from pathlib import Path
from statistics import quantiles

import foretype
from foretype.document.prose import kind_of
from foretype_corpora import ReadOptions, read_text

TYPED = "See you at the station tomorrow, with the `new` plan and [its notes](a.md). "


def pages() -> dict[Path, str]:
    found = {Path(name): Path(name).read_text(errors="replace") for name in sys.argv[1:]}
    for package in distributions():
        markdown = "markdown" in package.metadata.get("Description-Content-Type", "")
        name = Path(package.name + (".md" if markdown else ".rst"))
        found[name] = package.read_text("METADATA").partition("\n\n")[2]
    return {name: text for name, text in found.items() if text.strip()}


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d_]+", text))


def compare(kind: str, texts: dict[Path, str]) -> None:
    total = only_typed = only_read = same = 0
    for name, text in texts.items():
        typed = words(foretype.Document(text, kind=kind).prose)
        read = words(" ".join(read_text(name.name, text.encode(), ReadOptions())))
        total, same = total + read.total(), same + (typed == read)
        only_typed += (typed - read).total()
        only_read += (read - typed).total()
    print(
        f"{kind}: {same} of {len(texts)} pages alike; of {total:,} words, "
        f"{only_typed:,} only in the editor and {only_read:,} only in the reader"
    )


def time_keys(title: str, kind: str, text: str, predictor: foretype.Predictor) -> None:
    """Types at ten places. A key is an edit, the judgement of what is prose, and an outlook."""
    started = time.process_time()
    document = foretype.Document(text, predictor, kind)
    document.outlook(0)
    opening, judged, whole = time.process_time() - started, [], []
    for tenth in range(10):
        place = document.text.find(" the ", len(text) * tenth // 10) + 1
        document.outlook(place)  # the move to a new place, where the model reads what is above
        for cursor, key in enumerate(TYPED, place):
            started = time.process_time()
            document.replace(cursor, cursor, key, typed=True)
            document.is_prose(cursor + 1)
            judged.append(time.process_time() - started)
            document.outlook(cursor + 1)
            whole.append(time.process_time() - started)
    print(f"{title} opens in {opening:.2f} s")
    for name, times in (("without the outlook", judged), ("a whole key", whole)):
        cuts = quantiles(times, n=100)
        print(f"  {name}: median {1000 * cuts[49]:.2f} ms, p99 {1000 * cuts[98]:.2f} ms")


if __name__ == "__main__":
    found, predictor = pages(), foretype.Predictor(foretype.load())
    for kind in sorted(set(map(kind_of, found))):
        texts = {name: text for name, text in found.items() if kind_of(name) == kind}
        compare(kind, texts)
        joined = "\n\n".join(texts.values()) + "\n\n"
        long = re.match(r"\s*(?:\S+\s+){100000}", joined * (100_000 // len(joined.split()) + 1))[0]
        time_keys(f"100,000 words, {kind}", kind, long, predictor)
