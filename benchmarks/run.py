"""Runs each job for Foretype and for its peers, and prints the table of docs/performance.md."""

import argparse
import os
import sys
from pathlib import Path

import inputs
from timing import Row, in_turns, run, seconds


def kenlm_rows(_):
    import against_kenlm

    yield from against_kenlm.rows("Brown", inputs.brown(), inputs.large(), 3, 3)
    yield from against_kenlm.rows("large", inputs.large(), inputs.brown(), 3, 3)


def memory_rows(_):
    import foretype
    from against_kenlm import train_ours
    from foretype.support.capacity import memory_needed

    path = inputs.WORK / "memory.foretype"
    for text in (inputs.large(), inputs.shuffled()):
        peak, model = train_ours(text, 5, path), foretype.load(path)
        bound = memory_needed(model.tokens, len(model.vocabulary), 5)
        each = ([size / model.tokens] for size in (bound, peak))
        yield Row(
            f"peak memory of a 5-gram: {text.stem}", "the capacity check", *each, "bytes a token"
        )


def filter_rows(_):
    import filtering

    for raw in (False, True):
        yield from filtering.rows(raw, 3)


def shard_rows(_):
    import shards

    yield from shards.rows(3)


def markovify_rows(_):
    import against_markovify

    for order in (3, 5):
        yield from against_markovify.rows(order)


def presage_rows(data):
    import against_presage

    yield from against_presage.rows(sorted((data / "typing").glob("*.txt")) if data else [None])


def start_rows(_):
    command = Path(sys.executable).with_name("foretype"), "suggest", "I would li"
    run(*command)
    times = in_turns(lambda: run(sys.executable, "-c", "import numpy"), lambda: run(*command), 21)
    yield Row("`foretype suggest`, whole process", "`import numpy`", *times)


def app_rows(_):
    import app_latency

    results = app_latency.measure()
    start = ([results["start"][who]["median_ms"] / 1e3] for who in ("bare", "foretype"))
    yield Row("start → first suggestion", "bare `TextArea` app", *start)
    for title, keys in results["keys"].items():
        slowest = ([keys[who]["p99_ms"] / 1e3] for who in ("bare", "foretype"))
        note = "medians {:.0f} and {:.0f} ms".format(
            *(keys[who]["median_ms"] for who in ("bare", "foretype"))
        )
        yield Row(
            f"key → repaint, 99th percentile: {title}", "bare `TextArea` app", *slowest, note=note
        )


def scale_rows(_):
    from against_kenlm import train_ours

    texts, model, peaks = (
        [inputs.synthetic(n) for n in (10, 100)],
        inputs.WORK / "scale.foretype",
        [],
    )
    times = [
        [seconds(lambda at=text: peaks.append(train_ours(at, 3, model))) for _ in range(3)]
        for text in texts
    ]
    model.unlink()
    note = f"peak {max(peaks) / 2**30:.2f} GiB"
    yield Row(
        "trigram on 100M synthetic tokens",
        "10 × our time on 10M",
        [10 * t for t in times[0]],
        times[1],
        note=note,
    )


JOBS = {
    "kenlm": kenlm_rows,
    "memory": memory_rows,
    "filter": filter_rows,
    "shards": shard_rows,
    "markovify": markovify_rows,
    "presage": presage_rows,
    "start": start_rows,
    "app": app_rows,
    "scale": scale_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--data", type=Path, help="a folder with typing/*.txt")
    options = parser.parse_args()
    os.environ["FORETYPE_HOME"] = str(inputs.WORK / "home")
    print("| job | peer | peer's | Foretype | ratio (range) | |\n|---|---|---|---|---|---|")
    for name in options.jobs or JOBS:
        for row in JOBS[name](options.data):
            print(row, flush=True)


if __name__ == "__main__":
    main()
