"""Fits the weights that ship in `tuned.json`: python benchmarks/tune_weights.py DATA [GATES...]

GATES are among caches, english, languages and memory; without any, it fits them all. It leaves out
the texts that are kept for measuring: the authors' later mail, the first 5,000 words of each typing
file and the first 2,500 in each language. It needs the languages extra, and pocketsphinx, as it
fits English both with and without that part.
"""

import json
import sys
from pathlib import Path

import numpy as np

import foretype
from foretype.mixture.caches import word_caches
from foretype.mixture.gate import WEIGHTS, ComponentScores, feature_names, fit_gate, tuned_gate
from foretype.mixture.model import MAIN, by_name
from foretype.personal.replay import first_lines
from foretype.pipeline.everyday.english import english_parts, gate_name
from foretype.pipeline.everyday.languages import GATE, language_parts
from foretype.pipeline.everyday.word_lists import word_list
from foretype.results import silent
from foretype.text.word_lists import starter_texts

# Only words are ever offered, so punctuation has less say in the weights.
PUNCTUATION_SHARE = 0.15
REPEATED_SHARE = 0.02
LINES_A_SITTING = 12
LATEST_LINES = 400  # of an author's history; the lines before them are the memory
random = np.random.default_rng(0)


def lines_of(path: Path, measured_words: int = 0):
    text = path.read_text("utf-8")
    measured = list(first_lines([text], measured_words)) if measured_words else []
    return list(first_lines([text], 10**9))[len(measured) :]


def sittings(lines, words):
    numbers = np.cumsum([len(line.split()) for line in lines]) // words
    return [
        [line for line, at in zip(lines, numbers, strict=True) if at == n] for n in set(numbers)
    ]


def with_repeats(lines):
    """People repeat their own greetings and formulas, which a sample of many writers lacks."""
    stock = [lines[at] for at in random.integers(0, len(lines), 6)]
    return [
        stock[random.integers(6)] if random.random() < REPEATED_SHARE else line for line in lines
    ]


def observe(parts, context, ids, start=0):
    scores = ComponentScores.of(parts.values(), ids, context.vocabulary.size, start)
    wordlike = np.array([context.token(word)[0].isalnum() for word in ids[start:].tolist()])
    judged = wordlike | (random.random(len(wordlike)) < PUNCTUATION_SHARE)
    return scores.at(judged & (scores.probs.sum(axis=0) > 0) & (ids[start:] > 1))


def observe_sittings(parts, texts):
    """Long sittings and short ones, each with empty caches. The first part is a model."""
    predictor = foretype.Predictor(foretype.Model(next(iter(parts.values()))))
    for lines in texts:
        for sitting in [*sittings(lines, 5000), *map(with_repeats, sittings(lines, 400)[::3])]:
            context = predictor.context()
            yield observe(parts, context, context.read("\n\n".join(sitting)).ids)


def store(name, parts, observed):
    """A gate that must suit any model can't use that model's features."""
    scores = ComponentScores.joined(list(observed))
    named = feature_names(parts)
    varying = [each for each, row in zip(named, scores.features, strict=True) if row.std() > 1e-3]
    features = [each for each in varying if not each.startswith(f"{MAIN}:")]
    gate = fit_gate(parts, scores, features)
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


def fit_default(name, cases):
    """A gate with the caches and one without, from pairs of a model's parts and its texts."""
    for gate, caches in ((name, {}), (f"{name} adapting", by_name(word_caches()))):
        observed = (each for own, texts in cases for each in observe_sittings(own | caches, texts))
        store(gate, cases[0][0] | caches, observed)


def histories(data):
    return [lines_of(path) for path in sorted(data.glob("authors/*.history.txt"))]


def typing_texts(data):
    return [lines_of(path, 5000) for path in sorted(data.glob("typing/*.txt"))]


def english_texts(data):
    return typing_texts(data) + [lines[-800:] for lines in histories(data)]


def fit_caches(data):
    parts = {MAIN: foretype.load("chitchat", cache=False).lm, **by_name(word_caches())}
    store("caches", parts, observe_sittings(parts, english_texts(data)))


def fit_english(data):
    for speech in (True, False):
        _, parts = english_parts(speech, False, silent)
        fit_default(gate_name(speech), [(by_name(parts), english_texts(data))])


def fit_languages(data):
    """On news, and on the messages that are held out of the starter text, one in four."""
    cases = []
    for path in sorted(data.glob("languages/*.txt")):
        paragraphs = "\n\n".join(starter_texts(path.stem)).split("\n\n")
        held = [at // 5 % 4 == 0 for at in range(len(paragraphs))]
        kept = "\n\n".join(each for each, out in zip(paragraphs, held, strict=True) if not out)
        letters = [each for each, out in zip(paragraphs, held, strict=True) if out]
        _, (words, *others) = language_parts(path.stem, word_list(path.stem), [kept])
        cases.append(
            ({"word list": words, **by_name(others)}, [lines_of(path, 2500)[:250], letters])
        )
    fit_default(GATE, cases)


def memory_runs(data):
    """Each run is a model, the lines in the memory, and the lines to type."""
    model, texts = foretype.load(), typing_texts(data)
    for lines in histories(data):
        yield model, [], lines[-LATEST_LINES:]
        yield model, lines[:-LATEST_LINES], lines[-LATEST_LINES:]
    for lines in texts:
        yield model, [], with_repeats(lines[:300])
    emma, persuasion = (
        [" ".join(tokens) for tokens in foretype.split(f"gutenberg/austen-{name}", [1])[0]]
        for name in ("emma", "persuasion")
    )
    yield model, emma, persuasion[:100] + texts[0][:80]
    yield model.reestimate(1, "witten-bell"), emma, persuasion[250:320]
    # Other languages, under the English model and under their own.
    korean = random.permutation((data / "korean.txt").read_text("utf-8").splitlines()).tolist()
    for known in (korean[1000:], korean[1000:4000] + texts[0][:500]):
        yield model, known, korean[:200] + texts[1][:50]
    for path in sorted(data.glob("languages/*.txt")):
        lines = lines_of(path, 2500)
        yield foretype.load(language=path.stem), lines[300:], lines[:80]
        yield foretype.load(language=path.stem), [], lines[:100]
        yield model, lines[100:] + texts[0][:300], lines[:50]


def fit_memory(data):
    """Memories from empty to a whole novel, with the app started afresh every few lines."""
    observed = []
    for model, known, lines in memory_runs(data):
        predictor = foretype.Predictor(model)
        if known:
            predictor.learn_source(known)
        parts = predictor.personal.mixture.parts
        for number, line in enumerate(lines):
            earlier = lines[number - number % LINES_A_SITTING : number + 1]
            context = predictor.context()
            ids = context.read("\n\n".join(earlier)).ids
            observed.append(observe(parts, context, ids, len(ids) - len(context.read(line).ids)))
            predictor.learn(line)
    store("memory", parts, observed)


FITS = {
    "caches": fit_caches,
    "english": fit_english,
    "languages": fit_languages,
    "memory": fit_memory,
}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or FITS:
        FITS[chosen](Path(sys.argv[1]))
