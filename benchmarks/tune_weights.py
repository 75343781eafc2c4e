"""Fits the weights that ship in `tuned.json`: python benchmarks/tune_weights.py DATA_FOLDER

It leaves out the first 5,000 words of each typing file and the first 2,500 in each language, which
are kept for measuring. It needs the languages extra, and pocketsphinx, as it fits `everyday` both
with and without that part. With --memory after the folder, it fits the memory's weights alone.
"""

import json
import sys
from pathlib import Path

import numpy as np

import foretype
from foretype.memory.vocabulary import OpenVocabulary, ids_of
from foretype.mixture.caches import word_caches
from foretype.mixture.gate import WEIGHTS, ComponentScores, feature_names, fit_gate, tuned_gate
from foretype.mixture.model import MAIN, by_name
from foretype.personal.replay import first_lines
from foretype.pipeline.everyday.english import everyday_parts, weights_name

# Only words are ever offered, so punctuation has less say in the weights.
PUNCTUATION_SHARE = 0.15
REPEATED_SHARE = 0.02
LINES_A_SITTING = 12


def unmeasured(path: Path, measured_words: int):
    text = path.read_text("utf-8")
    return list(first_lines([text], 10**9))[len(list(first_lines([text], measured_words))) :]


def sittings(lines, words=1500):
    numbers = np.cumsum([len(line.split()) for line in lines]) // words
    return [
        [line for line, at in zip(lines, numbers, strict=True) if at == n] for n in set(numbers)
    ]


def observe(parts, words, ids, random, start=0):
    ids = ids_of(ids)
    scores = ComponentScores.of(parts.values(), ids, words.closed.size, start)
    wordlike = np.array([words.token(word)[0].isalnum() for word in ids[start:]])
    judged = wordlike | (random.random(len(wordlike)) < PUNCTUATION_SHARE)
    return scores.at(judged & (scores.probs.sum(axis=0) > 0) & (ids[start:] > 1))


def store(name, parts, observed):
    """A gate that must suit any model can't use that model's features."""
    features = feature_names({key: part for key, part in parts.items() if key != MAIN})
    gate = fit_gate(parts, ComponentScores.joined(observed), features)
    weights = json.loads(WEIGHTS.read_text("utf-8"))
    rows = np.column_stack([gate.bias, gate.slopes]).round(3).tolist()
    weights[name] = {"columns": ["bias", *features], **dict(zip(parts, rows, strict=True))}
    gates = (
        f"  {json.dumps(key)}: {{\n"
        + ",\n".join(f"    {json.dumps(part)}: {json.dumps(row)}" for part, row in gate.items())
        + "\n  }"
        for key, gate in weights.items()
    )
    WEIGHTS.write_text("{\n" + ",\n".join(gates) + "\n}\n", "utf-8")
    tuned_gate.cache_clear()
    print("Fitted", name)


def fit_on_sittings(name, model, parts, texts, random):
    observed = []
    for lines in texts:
        short = [with_repeats(each, random) for each in sittings(lines, 400)[::3]]
        for sitting in sittings(lines, 5000) + short:
            words = OpenVocabulary(model)
            observed.append(
                observe(parts, words, np.concatenate(words.read("\n\n".join(sitting))), random)
            )
    store(name, parts, observed)


def with_repeats(lines, random):
    """People repeat their own greetings and formulas, which a sample of many writers lacks."""
    stock = [lines[at] for at in random.integers(0, len(lines), 6)]
    return [
        stock[random.integers(6)] if random.random() < REPEATED_SHARE else line for line in lines
    ]


def english_runs(model, texts, random):
    """Each run is a model, the lines in the memory, and the lines to type."""
    emma, persuasion = (
        [" ".join(tokens) for tokens in foretype.split(f"gutenberg/austen-{name}", [1])[0]]
        for name in ("emma", "persuasion")
    )
    for lines in texts:
        yield model, [], lines
        yield from ((model, [], with_repeats(each, random)) for each in sittings(lines, 1500))
    yield model, emma, persuasion[:250]
    yield model, emma, texts[0][:150]
    yield model.reestimate(1, "witten-bell"), emma, persuasion[250:400]


def foreign_runs(model, texts, data, random):
    """Other languages, under their word lists and under the English model."""
    korean = random.permutation((data / "korean.txt").read_text("utf-8").splitlines()).tolist()
    for known in (korean[1000:], korean[1000:4000] + texts[0][:500]):
        yield model, known, korean[:400]
        yield model, known, texts[1][:100]
    for path in sorted((data / "languages").glob("*.txt")):
        lines = unmeasured(path, 2500)
        yield foretype.load(language=path.stem), [], lines[:400]
        yield model, lines[100:] + texts[0][:300], lines[:100]


def fit_memory(runs, random):
    """Memories from empty to a whole novel, with the app started afresh every few lines."""
    observed = []
    for model, known, lines in runs:
        predictor = foretype.Predictor(model)
        if known:
            predictor.learn_source(known)
        parts, words = predictor.personal.mixture.parts, predictor.personal.words
        for number, line in enumerate(lines):
            earlier = lines[number - number % LINES_A_SITTING : number + 1]
            ids = np.concatenate(words.read("\n\n".join(earlier)))
            start = len(ids) - len(words.read(line)[0])
            observed.append(observe(parts, words, ids, random, start))
            predictor.learn(line)
    store("memory", parts, observed)


def fit_everyday(speech, texts, random):
    (_, parts), name = everyday_parts(foretype.silent, speech), weights_name(speech)
    fit_on_sittings(name, parts[0], by_name(parts), texts, random)
    fit_on_sittings(f"{name} adapting", parts[0], by_name(parts + word_caches()), texts, random)


def main(data: Path, only_memory: bool) -> None:
    texts = [unmeasured(path, 5000) for path in sorted((data / "typing").glob("*.txt"))]
    texts += [unmeasured(path, 0)[-700:] for path in sorted(data.glob("authors/*.history.txt"))]
    random = np.random.default_rng(0)
    if not only_memory:
        plain, caches = foretype.load("chitchat", cache=False).lm, by_name(word_caches())
        fit_on_sittings("caches", plain, {MAIN: plain, **caches}, texts, random)
        for speech in (True, False):
            fit_everyday(speech, texts, random)
    model = foretype.load()
    runs = [*english_runs(model, texts, random), *foreign_runs(model, texts, data, random)]
    fit_memory(runs, random)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--memory" in sys.argv[2:])
