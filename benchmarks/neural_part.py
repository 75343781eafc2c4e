"""The figures in docs/neural.md: python benchmarks/neural_part.py JOB DATA_FOLDER

JOB is `savings` (half an hour), `authors`, `languages`, `speed` or `app`. `speed` counts CPU time,
which is what an idle core would take. `app` uses the wall clock.
"""

import json
import re
import resource
import statistics
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import app_latency
import foretype
from foretype.personal.replay import first_lines, keys_for

KEY_INTERVAL = 60 / (80 * 5)  # seconds, at 80 words of five characters a minute


def lines_of(path: Path, words: int) -> list[str]:
    return list(first_lines([path.read_text("utf-8")], words))


def offers(predictor, text: str) -> dict[int, list[tuple[int, str]]]:
    """Both lists at once, so that the second finds the network's work in its cache."""
    return {k: [(each.start, each.text) for each in predictor.suggest(text, k)] for k in (1, 5)}


def savings(data: Path, neural: bool) -> dict:
    found = {}
    for path in sorted((data / "typing").glob("*.txt")):
        predictor, keys = foretype.Predictor(foretype.load(), neural=neural), {1: 0, 5: 0}
        for line in (lines := lines_of(path, 5000)):
            ask = cache(partial(offers, predictor))
            for k in keys:
                keys[k] += keys_for(line, lambda text, ask=ask, k=k: ask(text)[k])
            predictor.learn(line)
        found[path.stem] = {k: 100 * (1 - keys[k] / sum(map(len, lines))) for k in keys}
    return found


def is_right(line: str, start: int, text: str) -> bool:
    end = start + len(text)
    return line[start:end].lower() == text.lower() and not re.match(r"'?\w", line[end : end + 2])


def with_grey_text(line: str, outlook) -> tuple[int, int, int]:
    """The keys of a typist who sees only the grey text, its guesses, and how many were right."""
    keys, right, at, guesses = 0, 0, 0, []
    while at < len(line):
        reach = at + 1
        if ghost := outlook(line[:at]).ghost:
            if guesses[-1:] != [guess := line[:at] + ghost]:
                guesses.append(guess)
            if is_right(line, at, ghost):
                right, end = right + 1, at + len(ghost)
                reach = end + (line[end : end + 1] == " ")
        keys, at = keys + 1, reach
    return keys, len(guesses), right


def typed(predictor, lines: list[str], tenths: dict) -> dict:
    """Percentages for the list and the grey text. `tenths` collects the rows, by confidence."""
    totals = [0, 0, 0, 0]
    for line in lines:

        @cache
        def outlook(text: str, line: str = line):
            for each in (found := predictor.outlook(text)).suggestions:
                row = each.confidence, is_right(line, each.start, each.text)
                tenths.setdefault(min(int(10 * each.confidence), 9), []).append(row)
            return found

        keys = keys_for(line, lambda text: [(s.start, s.text) for s in outlook(text).suggestions])
        totals = [*map(sum, zip(totals, (keys, *with_grey_text(line, outlook)), strict=True))]
        predictor.learn(line)
    listed, grey, guesses, right = totals
    characters = sum(map(len, lines))
    saved = {"list": 1 - listed / characters, "grey": 1 - grey / characters}
    return {name: 100 * x for name, x in (saved | {"right": right / max(guesses, 1)}).items()}


def authors(data: Path, neural: bool) -> dict:
    """The first 1,000 words of each later text, after its author's history."""
    found, tenths = {}, {}
    for path in sorted((data / "authors").glob("*.later.txt")):
        predictor = foretype.Predictor(foretype.load(), neural=neural)
        history = path.with_name(path.name.replace("later", "history"))
        predictor.learn_source(["\n\n".join(lines_of(history, sys.maxsize))])
        found[path.stem] = typed(predictor, lines_of(path, 1000), tenths)
    for tenth, rows in sorted(tenths.items()):
        confidence, right = map(statistics.mean, zip(*rows, strict=True))
        found[f"tenth {tenth}"] = f"{confidence:.0%} sure, {right:.0%} right, {len(rows)} rows"
    return found


def languages(data: Path, neural: bool) -> dict:
    """600 words of each language, after the 2,500 that are kept for the counts' figures."""
    found = {}
    for path in sorted((data / "languages").glob("*.txt")):
        predictor = foretype.Predictor(foretype.load(language=path.stem), neural=neural)
        found[path.stem] = typed(predictor, lines_of(path, 3100)[len(lines_of(path, 2500)) :], {})
    return found


def speed(data: Path, neural: bool, keys: int = 700) -> dict:
    """Types every letter at 80 words a minute, at the end of a mail of 3,400 characters."""
    predictor = foretype.Predictor(foretype.load())
    predictor.suggest("Warm up ")
    started = time.process_time()
    if neural:
        predictor.use_neural()
        predictor.suggest("Warm up ")
    found = {"ready_s": time.process_time() - started}
    text = "\n".join(lines_of(data / "mailbox.txt", 2000))
    document, delays, counts = foretype.Document(text[:3400], predictor), [], []
    if neural:
        document.outlook(3400, on_refined=lambda _: None)
        predictor.neural.wait()
    for cursor in range(3400, 3400 + keys):
        pressed, arrived = time.process_time(), len(delays)
        document.replace(cursor, cursor, text[cursor], typed=True)
        document.outlook(cursor + 1, 5, lambda _, at=pressed: delays.append(milliseconds(at)))
        counts.append(milliseconds(pressed))
        while neural and len(delays) == arrived and milliseconds(pressed) < 1000 * KEY_INTERVAL:
            time.sleep(0.003)
    found["counts"] = app_latency.summary(counts)
    if neural:
        found["refined"] = app_latency.summary(delays)
        found["in_time"] = sum(delay < 1000 * KEY_INTERVAL for delay in delays) / keys
        found["step_ms"] = step_time()
    started = time.process_time()
    time.sleep(2)
    found["idle_cpu_ms"] = 1000 * (time.process_time() - started)
    return found | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def step_time() -> float:
    """One new piece after 750 others, the middle of the window's range."""
    from foretype.neural.fetching import load_network

    tree, times = load_network(True).tree, []
    for length in range(750, 780):
        started = time.process_time()
        tree.move_to(range(1000, 1000 + length), lambda: None)
        tree.after()
        times.append(milliseconds(started))
    return statistics.median(times)


def app(data: Path, neural: bool) -> dict:
    """From a key to its repaint, through a pseudo-terminal."""
    code = f"import sys; sys.argv += ['--neural'] * {neural}; {app_latency.FORETYPE}"
    app_latency.PROGRAMS["foretype"] = code, b"neural" if neural else b"</s>"
    with tempfile.TemporaryDirectory() as folder:
        terminal = app_latency.Terminal(
            "foretype", Path(folder, "new.txt"), foretype.paths.models_folder().parent
        )
        typed, times = "", []
        for key in app_latency.TYPED * 3:
            typed += key * key.isalnum()
            terminal.drain(0.001)
            pressed = time.perf_counter()
            terminal.child.send(key)
            # Not until the output stops, as that may include the refined list.
            while not ((last := terminal.drain(0.002)) and typed[-20:] in terminal.text()):
                pass
            times += [1000 * (last - pressed)] * key.isalnum()  # a space leaves no trace
            time.sleep(max(pressed + KEY_INTERVAL - time.perf_counter(), 0))
        terminal.close()
    return app_latency.summary(times)


def milliseconds(since: float) -> float:
    return 1000 * (time.process_time() - since)


if __name__ == "__main__":
    job = {each.__name__: each for each in (savings, authors, languages, speed, app)}[sys.argv[1]]
    for neural in (False, True):
        print(json.dumps({"neural": neural} | job(Path(sys.argv[2]), neural), indent=2))
