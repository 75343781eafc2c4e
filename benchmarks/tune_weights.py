"""Fits the weights that ship in `tuned.json`: python benchmarks/tune_weights.py DATA_FOLDER

It uses the typing files after their first 5,000 words, which are kept for measuring. It needs
pocketsphinx, as it fits `everyday` both with and without that part.
"""

import json
import sys
from pathlib import Path

import numpy as np

import foretype
from foretype.mixture.caches import word_caches
from foretype.mixture.fitting import fit_gate
from foretype.mixture.gate import feature_names
from foretype.mixture.model import MAIN, by_name
from foretype.mixture.scores import ComponentScores
from foretype.mixture.tuned import WEIGHTS, tuned_gate
from foretype.personal.replay import first_lines
from foretype.personal.vocabulary import OpenVocabulary, ids_of
from foretype.pipeline.everyday.building import everyday_parts
from foretype.pipeline.everyday.edition import weights_name

# Only words are ever offered, so punctuation has less say in the weights.
PUNCTUATION_SHARE = 0.15
REPEATED_SHARE = 0.02
LINES_A_SITTING = 12


def tuning_texts(data: Path):
    for path in sorted((data / "typing").glob("*.txt")):
        text = path.read_text("utf-8")
        yield list(first_lines([text], 10**9))[len(list(first_lines([text], 5000))) :]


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


def fit_memory(model, texts, random):
    """Memories from empty to a whole novel, with the app started afresh every few lines."""
    novel = [" ".join(tokens) for tokens in foretype.split("gutenberg/austen-persuasion", [1])[0]]
    runs = [(None, lines) for lines in texts]
    runs += [
        (None, with_repeats(each, random)) for lines in texts for each in sittings(lines, 1500)
    ]
    runs += [("gutenberg/austen-emma", lines) for lines in (novel[:250], texts[0][:150])]
    observed = []
    for known, lines in runs:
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


def main(data: Path) -> None:
    texts, random = list(tuning_texts(data)), np.random.default_rng(0)
    plain, caches = foretype.load("chitchat", cache=False).lm, by_name(word_caches())
    fit_on_sittings("caches", plain, {MAIN: plain, **caches}, texts, random)
    for speech in (True, False):
        fit_everyday(speech, texts, random)
    fit_memory(foretype.load(cache=False), texts, random)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
