"""Training, model files, perplexity, one sentence and ARPA, beside KenLM."""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import kenlm

import foretype
import inputs
from timing import Row, agree, in_turns, run, seconds

FORETYPE = Path(sys.executable).with_name("foretype")
TOOLS = inputs.WORK / "kenlm" / "bin"


def train_ours(text: Path, order: int, model: Path) -> int:
    return run(
        FORETYPE, "train", text, "-o", model, "--order", str(order), "--tokenizer", "whitespace"
    )


def _open(path: Path) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    return kenlm.Model(str(path), config)


def _score_lines(binary: Path, text: Path, part: int = 0, parts: int = 1) -> float:
    model, size = _open(binary), text.stat().st_size
    with text.open("rb") as file:
        edges = [
            0,
            *(file.seek(size * n // parts) + len(file.readline()) for n in range(1, parts)),
            size,
        ]
        file.seek(edges[part])
        return sum(map(model.score, file.read(edges[part + 1] - edges[part]).splitlines()))


def rows(name: str, text: Path, unseen: Path, order: int, rounds: int):
    """Trains on `text`, and scores `unseen`."""
    label = f"{name}, order {order}"
    arpa, binary, ours = (inputs.WORK / f"model.{kind}" for kind in ("arpa", "bin", "foretype"))
    peaks: list[int] = []

    def train_theirs() -> None:
        run(
            TOOLS / "lmplz",
            "-o",
            str(order),
            "-S",
            "2G",
            "-T",
            inputs.WORK,
            "--text",
            text,
            "--arpa",
            arpa,
        )
        run(TOOLS / "build_binary", arpa, binary)

    times = in_turns(train_theirs, lambda: peaks.append(train_ours(text, order, ours)), rounds)
    model, peer = foretype.load(ours), _open(binary)
    note = f"{max(peaks) / model.tokens:.0f} bytes of memory a token"
    yield Row(f"text → model file: {label}", "`lmplz` + `build_binary`", *times, note=note)

    opening = min(seconds(lambda: foretype.load(ours)) for _ in range(5))
    sizes = [[path.stat().st_size / 1e6] for path in (binary, ours)]
    yield Row(
        f"model file: {label}", "KenLM binary", *sizes, "MB", f"opens in {opening * 1e3:.0f} ms"
    )

    result = model.evaluate(unseen)
    agree("perplexity", 10 ** (-_score_lines(binary, unseen) / result.tokens), result.perplexity)

    def evaluate() -> None:
        foretype.load(ours).evaluate(unseen)

    times = in_turns(lambda: _score_lines(binary, unseen), evaluate, rounds + 2)
    yield Row(f"perplexity: {label}", "`kenlm` `score`", *times)
    with ProcessPoolExecutor(2) as pool:

        def on_two_cores() -> float:
            return sum(pool.map(_score_lines, [binary] * 2, [unseen] * 2, [0, 1], [2, 2]))

        on_two_cores()
        times = in_turns(on_two_cores, evaluate, rounds + 2)
    yield Row(f"perplexity: {label}", "the same in two processes", *times)

    with unseen.open(encoding="utf-8") as file:
        sentences = [line.strip() for line in file if line.count(" ") == 19][::7][:300]
    theirs = sum(score for line in sentences for score, _, _ in peer.full_scores(line))
    agree("sentences", theirs, sum(model.score(line).logprob for line in sentences) * math.log10(2))
    times = in_turns(
        lambda: [list(peer.full_scores(line)) for line in sentences],
        lambda: [model.score(line) for line in sentences],
        5,
    )
    each = ([value / len(sentences) for value in values] for values in times)
    yield Row(f"20 tokens in detail: {label}", "`kenlm` `full_scores`", *each)

    agree("ARPA", result.perplexity, foretype.load(arpa).evaluate(unseen).perplexity)
    times = in_turns(lambda: _open(arpa), lambda: foretype.load(arpa), rounds)
    yield Row(f"load ARPA: {label}", "`kenlm`", *times)
