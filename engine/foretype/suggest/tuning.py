"""The numbers that rank suggestions. `benchmarks/savings.py` measures what they save."""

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
    least_stock_phrase: float = 0.05  # the user's own phrases are counted, and so trusted more
    sure_stock_phrase: float = 0.5
    longest_phrase: int = 4  # words
    most_phrases: int = 2

    # A typist's next word is new to everyone at least this often, whatever the model expects.
    new_word: float = 0.04
    # One such word of six letters has this probability, and each further letter lowers it.
    new_spelling: float = 2e-11
    new_letter: float = 0.4
    new_name: float = 100  # a capital makes it so much likelier
    derived: float = 100  # and being a known word inflected, extended or clipped: `schemas`, `env`
    short_word: float = 2.5  # and each letter under six, as terms are coined short
    compound: float = 0.02  # P(a new compound) / (P(its first word) × P(its second))

    little: float = 5e-5  # letters whose words are together less likely may be misspelled
    by_accident: float = 0.3  # less for each letter past four: few slips begin a long word
    clear: float = 0.5  # with this share of the best reading, even a harsh word is offered
    by_ear: float = 1e-3  # otherwise, a word that sounds like them is listed from this confidence
    space_dropped: float = 0.02
    likely_pair: float = 1e-3  # a second word less likely than this was hardly run into the first
    worth: tuple[float, ...] = (300, 300, 100, 30, 10)  # of the best corrections, by rank
    to_lead: float = 20  # what the best is worth against a completion, for the first row
    most_corrections: int = 12
    far_behind: float = 2e-5  # a correction so much less likely than the best is left out
    # The odds against a new word at which a correction is listed, at which a word in a text is
    # doubtful, and at which one that the user has written is no longer offered.
    to_correct: float = 3e-4
    to_correct_a_name: float = 0.03
    to_doubt: float = 3
    to_withhold: float = 20
    other_start: float = 0.1  # of the odds for those two, as few misspell a first letter

    # Grey text is drawn from this confidence up, which makes three guesses in four right.
    sure_enough: float = 0.57
    for_a_fact: float = 0.25  # its exponent for a name or a number, where a wrong guess is worse


TUNING = Tuning()


def spelling_prob(letters: str) -> float:
    """P(a word that no one knows, spelled so)."""
    return TUNING.new_spelling * TUNING.new_letter ** (len(letters) - 6)
