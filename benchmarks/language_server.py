"""Times `foretype lsp` in a long document, and replays typing through it and through the API.

python benchmarks/language_server.py [TEXT...] [--words 5000]
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import foretype
import inputs
from foretype.paths import memory_file
from foretype.personal.replay import keys_for
from suggesting import sample_lines, typed

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from lsp.client import Client

_KEYS = 1_000  # typed at each place


def clocks(pid: int) -> np.ndarray:
    """The wall's, and the processor time of both sides, which a busy machine disturbs less."""
    server = int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9
    return np.array([time.perf_counter(), time.thread_time() + server])


def round_trips(model: Path, words: int) -> None:
    """From sending a key's change to having read the list that follows it."""
    prose = " ".join(inputs.brown_prose().read_text("utf-8").split(" ")[:words])
    prose = prose.replace("`", "")
    keys = " ".join(sample_lines(None, 1_000))[:_KEYS].replace("`", "")
    start = time.perf_counter()
    client = Client("-m", model)
    print(f"initialize answered after {time.perf_counter() - start:.2f} s")
    text = client.open(prose + "\n\n", "long.md", "markdown")
    while not text.items():
        time.sleep(0.1)
    for name, share in (("end", 1), ("middle", 0.5), ("top", 0)):
        text.cursor = text.text.find("\n\n", int(share * (len(text.text) - 2))) + 2
        times = []
        for key in keys:
            change = text.change(text.cursor, text.cursor, key)
            place = {"textDocument": text.id, "position": text.position(text.cursor)}
            before = clocks(client.process.pid)
            text.send(change)
            client.ask("textDocument/completion", **place)
            times.append(clocks(client.process.pid) - before)
        wall, processor = np.percentile(times, [50, 99], axis=0).T.round(5) * 1e3
        print(f"{name}: median and 99th percentile {wall} ms; in processor time {processor} ms")
    client.close()


def served_savings(model: Path, lines: list[str]) -> float:
    """Each line is typed in a document of its own and saved, as the API is given one at a time."""
    memory_file().unlink(missing_ok=True)
    client, keys = Client("-m", model), 0
    while not client.open().items():
        time.sleep(0.1)
    for line in lines:
        text = client.open()

        def offer(before: str, text=text) -> list[tuple[int, str]]:
            text.type(before[len(text.text) :])
            edits = [item["textEdit"] for item in text.items()]
            return [(text.offset(edit["range"]["start"]), edit["newText"]) for edit in edits]

        keys += keys_for(line, offer)
        text.type(line[len(text.text) :] + "\n")
        text.save()
    client.close()
    return 100 * (1 - keys / sum(map(len, lines)))


def api_savings(model: Path, lines: list[str]) -> float:
    predictor = foretype.Predictor(foretype.load(model))
    offer = lambda text: [(each.start, each.text) for each in predictor.suggest(text)]  # noqa: E731
    return typed(lines, offer, predictor.learn)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", type=Path, help="to replay; without any, it times")
    parser.add_argument("--words", type=int)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        foretype.load().save(model := Path(folder, "default.foretype"))
        os.environ["FORETYPE_HOME"] = folder  # an empty memory, and not the user's
        if not arguments.texts:
            round_trips(model, arguments.words or 100_000)
        for path in arguments.texts:
            lines = sample_lines(path, arguments.words or 5_000)
            api, served = api_savings(model, lines), served_savings(model, lines)
            print(f"{path.name}: the API saves {api:.2f}% of keys, and the server {served:.2f}%")


if __name__ == "__main__":
    main()
