"""Several predictors, threads and programs on one memory."""

import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

import foretype

NEW_WORDS = ["zorblat", "quaggle", "vintrel", "plomber", "drazzle", "yumbrel"]
MODEL = ["We saw the ship and the sea."]

# Each worker has a word of its own, which no one erases, and words that all of them forget.
WORKER = """
import random, sys, foretype

def work(predictor, own, seed):
    dice, written = random.Random(seed), 0
    for step in range(25):
        doomed = dice.choice(["zorblat", "quaggle"])
        text = f"We saw the {own} and the {own} {'sea ' * step}{doomed}."
        action = dice.random()
        if action < 0.8:
            predictor.learn(text) if action < 0.6 else predictor.learn_source([text])
            written += 2
        elif action < 0.9:
            predictor.forget(doomed)
        else:
            foretype.Predictor(predictor.model, sys.argv[1]).close()
        predictor.suggest("We saw the ")
    predictor.forget("zorblat")
    predictor.forget("quaggle")
    predictor.learn("We saw the zorblat and the zorblat, quaggle.")
    assert not predictor.problem, predictor.problem
    return written

from concurrent.futures import ThreadPoolExecutor
model, letter = foretype.train(["We saw the ship and the sea."]), sys.argv[2]
with foretype.Predictor(model, sys.argv[1]) as one, foretype.Predictor(model, sys.argv[1]) as two:
    words = [f"own{letter}{end}" for end in "aeo"]
    with ThreadPoolExecutor(3) as threads:
        for word, written in zip(words, threads.map(work, [one, one, two], words, words)):
            print(word, written)
"""


@pytest.fixture(scope="module")
def model():
    return foretype.train(MODEL)


@pytest.fixture
def path():
    return foretype.paths.memory_file()


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(path.name + "*")).lower()


def stored(path):
    with closing(foretype.Memory(path)) as memory:
        return dict(memory.words())


def offers(predictor, word):
    return [each for each in predictor.suggest(f"We saw the {word[:4]}", 9) if word in each.text]


def erase(path, word=None):
    """As the commands do it."""
    with closing(foretype.Memory(path)) as memory:
        memory.forget(word) if word else memory.clear()


@pytest.mark.parametrize("word", ["asthma", None], ids=["forget", "clear"])
@pytest.mark.parametrize("undone", [False, True])
def test_counts_that_wait_in_ram_bring_nothing_back(story, path, word, undone):
    with foretype.Predictor(story, path) as predictor:
        predictor.learn("My asthma is asthma.")
        predictor.learn("I like zorblatine for asthma.")
        erase(path, word)
        if undone:
            predictor.allow("asthma")
        predictor.learn("I like the zorblatine. I like the zorblatine.")
    assert b"zorblatine" in on_disk(path)
    assert b"asthma" not in on_disk(path)


@pytest.mark.parametrize("word", ["zorblat", None], ids=["forget", "clear"])
def test_a_private_run_stops_offering_what_is_erased(model, path, word):
    with foretype.Predictor(model, path) as predictor:
        predictor.learn("We saw the zorblat. " * 3)
    with foretype.Predictor(model, path, private=True) as private:
        assert offers(private, "zorblat")
        erase(path, word)
        assert not offers(private, "zorblat")


@pytest.mark.parametrize("seed", range(5))
def test_random_sequences_lose_no_count_and_keep_nothing_erased(model, path, seed):
    dice = random.Random(seed)
    written, blocked, ships = Counter(), set(), 0  # since each was last erased
    erased = set(NEW_WORDS)  # and not written since
    with ExitStack() as stack:
        running = [stack.enter_context(foretype.Predictor(model, path)) for _ in range(3)]
        for step in range(60):
            predictor, (one, two) = dice.choice(running), dice.sample(NEW_WORDS, 2)
            text = f"We saw the {one} {two} ship{' sea' * step}."
            action = dice.choices(
                ["type", "import", "forget", "allow", "clear"], [10, 3, 3, 2, 0.7]
            )[0]
            if action == "type":
                document = foretype.Document(scorer=predictor)
                document.replace(0, 0, text, typed=True)
                predictor.learn(document.take_unlearned())
            elif action == "import":
                predictor.learn_source([text, text])  # a word that it has once is left out
            elif action == "forget":
                predictor.forget(one) if dice.random() < 0.5 else erase(path, one)
                blocked.add(one)
                erased.add(one)
                del written[one]
            elif action == "allow":
                assert predictor.allow(one) == (one in blocked)
                blocked.discard(one)
            else:
                foretype.erase()
                written, blocked, erased, ships = Counter(), set(), set(NEW_WORDS), 0
            for _ in range({"type": 1, "import": 2}.get(action, 0)):
                written.update({one, two} - blocked)
                erased -= {one, two}
                ships += 1

            counts, data, reader = stored(path), on_disk(path), dice.choice(running)
            assert counts.get("ship", 0) == ships
            for word in NEW_WORDS:
                # Each predictor may hold one use back in RAM.
                assert written[word] - len(running) <= counts.get(word, 0) <= written[word]
                if not written[word]:
                    assert word.encode() not in data
                if word in erased | blocked:
                    assert not offers(reader, word)
                elif word in counts:
                    assert offers(reader, word)


def test_threads_and_programs_at_once_lose_no_count_and_keep_nothing_forgotten(path):
    commands = [[sys.executable, "-c", WORKER, path, letter] for letter in "lmn"]
    programs = [subprocess.Popen(each, stdout=subprocess.PIPE, text=True) for each in commands]
    lines = [
        line.split() for each in programs for line in each.communicate(timeout=120)[0].splitlines()
    ]
    assert [each.returncode for each in programs] == [0, 0, 0]
    counts = stored(path)
    assert len(lines) == 9
    assert {word: counts[word] for word, _ in lines} == {word: int(n) for word, n in lines}
    assert not [word for word in (b"zorblat", b"quaggle") if word in on_disk(path)]


def test_opening_a_second_predictor_keeps_the_lock_of_an_import(model, path):
    probe = (
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    )
    refusals = []

    def meanwhile(progress):
        if progress.fraction == 0 and not refusals:  # the import's transaction has begun
            foretype.Predictor(model, path).close()
            foretype.Predictor(model, path, private=True).close()
            other = subprocess.run([sys.executable, "-c", probe, path], capture_output=True)
            refusals.append(other.stderr)

    with foretype.Predictor(model, path) as predictor:
        predictor.learn_source(MODEL, report=meanwhile)
    assert b"database is locked" in refusals[0]
    assert stored(path)["ship"] == 1


def test_threads_that_share_a_predictor_get_the_answers_of_one_thread(story, story_text):
    texts = [story_text[:end] for end in range(5, 400, 7)]
    with foretype.Predictor(story) as predictor:
        predictor.learn(story_text)

        def answer(text):
            return predictor.suggest(text), predictor.score(text).logprob

        expected = list(map(answer, texts))
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(answer, texts * 3)) == expected * 3
