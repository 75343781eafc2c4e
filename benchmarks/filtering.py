"""Scoring and filtering text that the model was not trained on, beside a loop over `kenlm`."""

import json
import math
import resource
import sys
import time

import kenlm

import foretype
import inputs
import kenlm_loop
from against_kenlm import FORETYPE, TOOLS
from timing import Row, agree, in_turns, run


def _timed(work) -> tuple[float, float]:
    """Wall time, and CPU time with that of any child."""

    def clocks():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before = clocks()
    work()
    return tuple(now - then for now, then in zip(clocks(), before, strict=True))


def _row(job: str, peer: str, theirs, ours, rounds: int) -> Row:
    times = [(*_timed(theirs), *_timed(ours)) for _ in range(rounds)]
    their_wall, their_cpu, our_wall, our_cpu = map(list, zip(*times, strict=True))
    return Row(
        job, peer, their_wall, our_wall, note=f"CPU {min(their_cpu):.2f} and {min(our_cpu):.2f} s"
    )


def _check_on_our_tokens(peer: kenlm.Model, model: foretype.Model, texts: list[str]) -> None:
    """The timed loop has a cruder tokenizer, which takes each record for one sentence."""
    tokenizer = model.tokenizer
    sentences = (sentence for text in texts for sentence in tokenizer.sentences(text))
    lines = (" ".join(tokenizer.normalise(token.text) for token in each) for each in sentences)
    ours = model.score_many(texts).logprob.sum() * math.log10(2)
    agree("raw text", sum(map(peer.score, lines)), ours, 1e-4)


def _single_calls(peer: kenlm.Model, model: foretype.Model, lines: list[str], rounds: int):
    tokens = " ".join(lines[200_000:260_000]).split()
    documents = [" ".join(tokens[at : at + 500]) for at in range(0, len(tokens), 500)]
    for name, texts in (("line", lines[100_000:130_000]), ("document of 500 tokens", documents)):
        ours = sum(map(model.logprob, texts)) * math.log10(2)
        agree(name, sum(map(peer.score, texts)), ours, 1e-4)
        times = in_turns(
            lambda texts=texts: sum(map(peer.score, texts)),
            lambda texts=texts: sum(map(model.logprob, texts)),
            rounds,
        )
        each = ([total / len(texts) for total in side] for side in times)
        yield Row(f"`logprob`, a call for each {name}", "`kenlm` `score`", *each)


def rows(raw: bool, rounds: int):
    ours, arpa, binary = (inputs.WORK / f"model.{kind}" for kind in ("foretype", "arpa", "bin"))
    model = foretype.train(
        inputs.large_part(held_out=False), 3, tokenizer="words" if raw else "whitespace"
    )
    model.save(ours)
    model.export(arpa)
    run(TOOLS / "build_binary", arpa, binary)
    peer = kenlm.Model(str(binary))
    path = inputs.held_out_records() if raw else inputs.large_part(held_out=True)
    label, loop = (
        ("raw JSON Lines", "`json`, `re`, `kenlm`") if raw else ("tokenised lines", "`kenlm`")
    )
    lines = path.read_text("utf-8").splitlines()
    totals = {}

    def score_theirs() -> None:
        totals["theirs"] = sum(map(peer.score, map(kenlm_loop.tokenised, lines) if raw else lines))

    def score_ours() -> None:
        texts = (json.loads(line)["text"] for line in lines) if raw else lines
        totals["ours"] = model.score_many(texts).logprob.sum() * math.log10(2)

    yield _row(f"`score_many`: {label}", loop, score_theirs, score_ours, rounds)
    if raw:
        _check_on_our_tokens(peer, model, [json.loads(line)["text"] for line in lines[::100]])
    else:
        agree(label, totals["theirs"], totals["ours"], 1e-4)
        yield from _single_calls(peer, foretype.load(ours), lines, rounds)
    for job, *options in (
        ["filter", "--max-perplexity", str(kenlm_loop.LIMIT)],
        ["eval", "--each", "--json"],
    ):
        yield _row(
            f"`{job} {options[0]}`: {label}",
            loop,
            lambda job=job: run(sys.executable, kenlm_loop.__file__, job, binary, path),
            lambda job=job, options=options: run(FORETYPE, job, path, *options, "-m", ours),
            rounds,
        )
