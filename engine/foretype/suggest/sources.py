"""The sources of candidates: words, the ends of compounds, phrases, and words that were given.

Corrections have a module of their own. Stock phrases and the network's guesses are in `personal`.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from foretype.manners.rule import MOST_WITHHELD
from foretype.suggest.given import GivenWords
from foretype.suggest.position import Candidate, Position
from foretype.suggest.tuning import TUNING
from foretype.support.arrays import best

_LONGEST_ABBREVIATION = 100  # characters
_LAST_PART = re.compile(r"(.*-|[^'’]*['’])(.+)")


def words(
    position: Position, typed: str, found: Sequence[Candidate], k: int
) -> Iterator[Candidate]:
    """The words that begin with the letters typed, by falling probability."""
    matches = position.matches(typed)
    done, wanted = 0, 2 * k + 5
    while done < k + MOST_WITHHELD or not position.vocabulary.polite:
        places = best(matches.probs, wanted)
        for place in places[done:]:
            word, prob = matches.word(place), matches.probs.item(place)
            weight = prob * fit(position, typed, word)
            yield Candidate((word,), prob, weight, weight, included=prob)
        if len(places) < wanted:
            return
        done, wanted = wanted, 4 * wanted


def fit(position: Position, typed: str, word: int) -> float:
    """How well a word suits the capitals that a typist has typed, and the word before."""
    if not (position.context.personal and position.tokenizer.prose):
        return 1.0
    if word == position.previous:
        return TUNING.repeated
    if not typed or position.casing.opens_sentence:
        return 1.0
    form = position.casing.form(word, typed)
    if typed[0].isupper():
        return TUNING.common_word_capitalised if form.islower() else 1.0
    return TUNING.name_in_lower_case if form[0].isupper() else 1.0


def last_parts(
    position: Position, typed: str, found: Sequence[Candidate], k: int
) -> Iterator[Candidate]:
    """Words for what follows an elision or a hyphen: `l'expo` is completed as `expo` would be."""
    if not (position.tokenizer.folds_case and (parts := _LAST_PART.fullmatch(typed))):
        return
    head, part = parts.groups()
    hyphenated = head.endswith("-")
    if hyphenated or position.tokenizer.language.elides(head.replace("’", "'"), part):
        chance = TUNING.after_hyphen if hyphenated else TUNING.after_elision
        for each in words(position, part, found, k):
            weight = each.weight * chance
            yield replace(each, weight=weight, score=weight, kept=len(head), included=0.0)


def phrases(
    position: Position, typed: str, found: Sequence[Candidate], k: int
) -> Iterator[Candidate]:
    """The likeliest way on from a leading word, while it could beat the word that it displaces."""
    leading = TUNING.leading_when_begun if typed else TUNING.leading
    if not found or (first := found[0]).kept or position.manners.guarded:
        return
    if first.prob < leading * position.matches(typed).total:
        return
    displaced = found[k - 1].score if len(found) >= k > 1 else 0.0
    prediction, ids, chance = position.prediction, first.ids, 1.0
    while len(ids) < TUNING.longest_phrase and first.score * chance > displaced:
        prediction = prediction.after(ids[-1])
        word = prediction.likeliest
        chance *= prediction.prob(word)
        if chance < TUNING.least_phrase or word in ids:  # a cache has seen the phrase itself
            return
        ids += (word,)
        if chance > TUNING.sure_phrase or k > 1:
            yield continued(first, len(ids), chance, ids=ids)
        if chance < TUNING.leading:
            return


def continued(
    first: Candidate, length: int, chance: float, ids: tuple[int, ...] = (), text: str = ""
) -> Candidate:
    """A phrase of `length` words, whose rest follows its first word with some chance.

    A sure phrase goes before that word, and any other is worth only what it adds.
    """
    score = first.score * (length if chance > TUNING.sure_phrase else chance)
    weight = first.weight * chance
    return Candidate(ids, first.prob * chance, weight, score, "phrase", text, included=weight)


def given_words(
    given: GivenWords, position: Position, typed: str, found: Sequence[Candidate], k: int
) -> Iterator[Candidate]:
    """The words that one document expects, such as the names in a diff."""
    name, completions = given.completing(position.head + typed)
    kept = len(typed) - len(name)
    for word, prob in completions:
        weight = prob / TUNING.name_by_chance if kept else prob
        yield Candidate((), 0.0, weight, weight, text=word, kept=kept, verbatim=True)


def first_words(
    probs: Mapping[str, float], position: Position, typed: str, found: Sequence[Candidate], k: int
) -> Iterator[Candidate]:
    """The words that one kind of text begins with, such as a commit's verbs, likeliest first."""
    if position.head.strip():
        return
    span = position.matches(typed).span
    for token, prob in probs.items():
        if (word := position.vocabulary.find(token)) in span:
            yield Candidate((word,), position.prediction.prob(word), prob, prob)


def abbreviations(
    expansions: Mapping[str, str],
    position: Position,
    typed: str,
    found: Sequence[Candidate],
    k: int,
) -> Iterator[Candidate]:
    """The phrase for a short form that the user has defined, once that is typed in full."""
    end = position.head[-_LONGEST_ABBREVIATION:] + typed
    for short in (*(end[word.start() :] for word in re.finditer(r"\S+", end)), typed):
        if text := expansions.get(short) or expansions.get(short.lower()):
            kept = len(typed) - len(short)
            yield Candidate((), 1.0, 1.0, math.inf, "correction", text, kept, verbatim=True)
            return
