import json
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from foretype_tui.cli import run

PAGE = (Path(__file__).resolve().parents[1] / "docs" / "recipes.md").read_text("utf-8")
CODE = "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", PAGE))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_the_page_runs_and_its_commands_print_what_it_shows(capsys):
    # In a process of its own, because Dask's workers import the main module again.
    subprocess.run([sys.executable, "-c", CODE], check=True, timeout=120)
    examples = re.findall(r"(?m)^\$ foretype (.*)\n((?:[^$`].*\n)*)", PAGE)
    assert len(examples) == PAGE.count("$ foretype")
    for line, shown in examples:
        assert run(shlex.split(line)) == 0
        assert capsys.readouterr().out == shown
    by_dask, by_command = (
        [path.read_text().strip() for path in sorted(Path(folder).iterdir())]
        for folder in ("kept", "kept-here")
    )
    assert by_dask == by_command == ['{"text": "Stir the eggs into the sauce."}', "", "", ""]


def test_both_recipes_keep_what_filter_keeps(capsys):
    exec(CODE, recipes := {"__name__": "recipes"})
    rng, words = random.Random(1), [*" ".join(recipes["trusted"]).split(), "xq", "zt", ".", "*"]
    texts = [" ".join(rng.choices(words, k=rng.randrange(6))) for _ in range(300)] + [None]
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(texts)]
    Path("mixed.jsonl").write_text("\n".join(lines))
    assert run(shlex.split("filter mixed.jsonl --max-perplexity 25 -m trusted.foretype")) == 0
    kept, model = capsys.readouterr().out.splitlines(), recipes["model"]
    assert 30 < len(kept) < 270
    assert recipes["keep"](lines, model, 25) == kept
    dataset = recipes["Dataset"].from_list(list(map(json.loads, lines)))
    ranked = dataset.map(recipes["rank"], batched=True, batch_size=70, fn_kwargs={"model": model})
    ids = [row["id"] for row in ranked if row["perplexity"] <= 25]
    assert ids == [json.loads(line)["id"] for line in kept]
