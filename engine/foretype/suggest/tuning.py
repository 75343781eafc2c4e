"""The numbers that rank suggestions. `benchmarks/suggesting.py` measures what they save."""

from typing import NamedTuple


class Tuning(NamedTuple):
    # P(what was typed | the word), where it is not simply 1.
    common_word_capitalised: float = 0.1  # inside a sentence, a capital speaks for a name
    name_in_lower_case: float = 0.3
    repeated: float = 0.1  # the caches favour the latest word, but it seldom comes twice running
    after_elision: float = 0.02  # `l'expo` for `l'` and `exposition`
    after_hyphen: float = 1e-4  # a compound that no one has seen
    name_by_chance: float = 1e-3  # `src/` is typed, but no given name is meant

    # Looking past a word costs a distribution, so it waits until the word has this confidence.
    leading: float = 0.4
    leading_when_begun: float = 0.75
    # The chance that the rest of a phrase follows its first word: to be listed, and to go first.
    least_phrase: float = 0.15
    sure_phrase: float = 0.7
    longest_phrase: int = 4  # words
    most_phrases: int = 2

    # A typist's next word is new to everyone at least this often, whatever the model expects.
    new_word: float = 0.03
    # Grey text is drawn from this confidence up, which makes three guesses in four right.
    sure_enough: float = 0.57


TUNING = Tuning()
