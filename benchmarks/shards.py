"""The Dask recipe of docs/recipes.md over a folder of shards, with one worker and with two."""

import json
import shutil
from functools import partial

import dask.bag
from distributed import Client

import foretype
import inputs
from kenlm_loop import LIMIT
from timing import Row, seconds

_SHARDS = 8


def _keep(lines, model):
    lines = [line.rstrip("\n") for line in lines]
    ranks = foretype.filter_perplexity(model, [json.loads(line)["text"] for line in lines])
    return [line for line, rank in zip(lines, ranks, strict=True) if rank <= LIMIT]


def rows(rounds: int):
    folder, records = inputs.WORK / "shards", inputs.held_out_records()
    folder.mkdir(exist_ok=True)
    lines = records.read_text("utf-8").splitlines(keepends=True)
    for number in range(_SHARDS):
        (folder / f"{number}.jsonl").write_text("".join(lines[number::_SHARDS]), "utf-8")
    foretype.train(inputs.large_part(held_out=False), 3).save(folder / "model.foretype")
    model = foretype.load(folder / "model.foretype")
    kept = dask.bag.read_text(f"{folder}/*.jsonl").map_partitions(_keep, model)
    write = partial(kept.to_textfiles, f"{folder}/kept/*.jsonl", last_endline=True)
    times = []
    for workers in (1, 2):
        with Client(n_workers=workers, threads_per_worker=1, dashboard_address=None):
            times.append([seconds(write) for _ in range(rounds)])
    shutil.rmtree(folder)
    megabytes, minutes = records.stat().st_size / _SHARDS / 1e6, min(times[1]) / _SHARDS * 1000 / 60
    note = f"1,000 shards of {megabytes:.1f} MB would take {minutes:.0f} min"
    yield Row(f"the Dask recipe on {_SHARDS} shards, two workers", "one worker", *times, note=note)
