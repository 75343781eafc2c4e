"""The texts that the benchmarks run on, made once and kept in `.bench/`."""

import gzip
import json
import re
from pathlib import Path

import numpy as np

import foretype_corpora

WORK = Path(__file__).resolve().parents[1] / ".bench"
_DICTIONARY = Path("/usr/share/dictd/gcide.dict.dz")
_TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]")
_SENTENCE_END = re.compile(r'(?<=[.!?])\s+(?=[A-Z"])|\n\s*\n')


def _made(name: str, lines) -> Path:
    path = WORK / name
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        partial = path.with_name(f"{name}.partial")
        with partial.open("w", encoding="utf-8") as file:
            file.writelines(lines())
        partial.rename(path)
    return path


def _texts(name: str):
    return foretype_corpora.open_corpus(name).texts()


def brown() -> Path:
    """A sentence a line, with spaces between the tokens."""
    return _made("brown.txt", lambda: (text.strip("\n") + "\n" for text in _texts("brown")))


def brown_prose() -> Path:
    """Brown as running text, ten sentences to a paragraph."""

    def lines():
        for number, line in enumerate(brown().read_text("utf-8").splitlines(), 1):
            line = line.replace("`` ", '"').replace(" ''", '"').replace("( ", "(")
            yield re.sub(r" ([,.;:?!)])", r"\1", line) + (" " if number % 10 else "\n\n")

    return _made("brown-prose.txt", lines)


def large() -> Path:
    """About 15 million tokens: Webster's dictionary of 1913, NLTK's books and the chat."""

    def lines():
        books = [e.name for e in foretype_corpora.catalogue() if e.name.startswith("gutenberg/")]
        texts = [gzip.decompress(_DICTIONARY.read_bytes()).decode("latin-1")]
        texts += [text for name in [*books, "chitchat"] for text in _texts(name)]
        for sentence in (sentence for text in texts for sentence in _SENTENCE_END.split(text)):
            if tokens := _TOKEN.findall(sentence):
                yield " ".join(tokens) + "\n"

    return _made("large.txt", lines)


def shuffled() -> Path:
    """7 million tokens of `large` in random order: nearly the most n-grams that a text can have."""

    def lines():
        words = large().read_text("utf-8").split()[:6_800_000]
        np.random.default_rng(0).shuffle(words)
        return (" ".join(words[at : at + 25]) + "\n" for at in range(0, len(words), 25))

    return _made("shuffled.txt", lines)


def large_part(held_out: bool) -> Path:
    """Of each 1,000 lines of `large`, the first 300, or the other 700: 10 million tokens."""

    def lines():
        with large().open(encoding="utf-8") as file:
            yield from (line for at, line in enumerate(file) if (at % 1000 >= 300) == held_out)

    return _made(f"large-{'held-out' if held_out else 'train'}.txt", lines)


def held_out_records() -> Path:
    """The held-out part as JSON Lines, three sentences each, with the punctuation closed up."""

    def lines():
        text = large_part(held_out=True).read_text("utf-8")
        sentences = re.sub(r" (?=[,.;:?!)\]])|(?<=[(\[]) ", "", text).splitlines()
        for at in range(0, len(sentences), 3):
            yield json.dumps({"id": at, "text": " ".join(sentences[at : at + 3])}) + "\n"

    return _made("large-held-out.jsonl", lines)


def synthetic(millions: int) -> Path:
    """Synthetic text: runs of 1 to 12 tokens, cut at random from `large` and laid end to end."""

    def lines():
        random = np.random.default_rng(millions)
        tokens = np.array(large().read_text("utf-8").split(), object)
        for _ in range(millions):
            lengths = random.integers(1, 13, 170_000)
            starts = random.integers(0, len(tokens) - 12, len(lengths)) - lengths.cumsum() + lengths
            words = tokens[starts.repeat(lengths) + np.arange(lengths.sum())][:1_000_000].tolist()
            yield "".join(" ".join(words[at : at + 20]) + "\n" for at in range(0, len(words), 20))

    return _made(f"synthetic-{millions}M.txt", lines)
