"""What one would write around `kenlm` in place of `filter` or `eval --each --json`."""

import json
import re
import sys
from pathlib import Path

import kenlm

LIMIT = 200
_TOKEN = re.compile(r"\w+(?:['-]\w+)*|[^\w\s]")


def tokenised(record: str) -> str:
    return " ".join(_TOKEN.findall(json.loads(record)["text"].lower()))


def main(job: str, binary: str, path: str) -> None:
    model, raw, write = kenlm.Model(binary), path.endswith(".jsonl"), sys.stdout.write
    with Path(path).open(encoding="utf-8") as lines:
        for line in lines:
            text = tokenised(line) if raw else line
            logprob, tokens = model.score(text), text.count(" ") + 2
            perplexity = 10 ** (-logprob / tokens)
            if job == "eval":
                write(f'{{"logprob": {logprob}, "tokens": {tokens}, "perplexity": {perplexity}}}\n')
            elif perplexity <= LIMIT:
                write(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
