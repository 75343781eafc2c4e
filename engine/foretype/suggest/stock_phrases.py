"""Places the user's stock phrases among the words on offer."""

from collections.abc import Sequence

from foretype.memory.store import UserStore
from foretype.memory.vocabulary import OpenVocabulary, ids_of
from foretype.query.completing import keeps
from foretype.query.suggestions import write_choices
from foretype.results import Suggestion
from foretype.suggest.prediction import Candidate, Prediction
from foretype.text.cursor import Cursor
from foretype.text.vocabulary import END_ID, last_sentence

_MOST = 2
_LEAST_CHANCE = 0.05  # that a phrase is meant, once its next word is
_SURE = 0.5  # then it goes before that word
_LATELY = 1000  # characters, or about one mail
_ORDER = 3  # of the memory's longest n-grams


def stock_phrases(
    store: UserStore,
    words: OpenVocabulary,
    prediction: Prediction,
    text: str,
    cursor: Cursor,
    listed: Sequence[Candidate],
    k: int,
) -> list[tuple[int, Suggestion]]:
    """Each with its place in the list, to be inserted in turn."""
    found: dict[str, tuple[int, float]] = {}
    for rest, count, begun in store.phrases.endings(text, cursor):
        fits = rest not in found and keeps(cursor.prefix, rest, words.closed.tokenizer.language)
        if not fits or not store.is_allowed(text[begun : cursor.start] + rest):
            continue
        if begun == len(text) and _is_out_of_place(rest, text):
            continue
        prob, chance = _chances(store, words, prediction, rest, count)
        if above := text[begun:].rpartition("\n")[0].strip():  # it says more than any n-gram
            prob, chance = 1.0, count / max(store.phrases.uses(above), count)
        elif len(rest.split()) == 1 and "\n" not in rest:
            continue  # the word is on offer by itself
        if chance < _LEAST_CHANCE or (k == 1 and chance < _SURE):
            continue
        score = prob * (len(rest.split()) if chance >= _SURE else chance)
        place = sum(each.score > score and each.kind == "word" for each in listed)
        # What has been begun is always listed, if the list has room for a choice.
        if begun < len(text) and k > 1:
            place = min(place, k - 1)
        if begun == len(text):  # a suggestion begins with a space where one is missing
            rest = write_choices(words.closed, text, cursor, [["x"]])[0][:-1] + rest
        found[rest] = place, prob * chance
    best = sorted(found.items(), key=lambda item: (item[1][0], -item[1][1]))[:_MOST]
    return [
        (place, Suggestion(rest, cursor.start, prob, _ORDER, "phrase"))
        for rest, (place, prob) in reversed(best)
    ]


def _is_out_of_place(phrase: str, text: str) -> bool:
    """Unless begun, no phrase comes again at once, and a greeting or sign-off opens a line."""
    first, line_end, _ = phrase.partition("\n")
    opens_a_line = text.endswith("\n") or not (text or line_end)  # no text opens with a sign-off
    return first in text[-_LATELY:] or (not opens_a_line and bool(line_end or first[-1:] == ","))


def _chances(
    store: UserStore, words: OpenVocabulary, prediction: Prediction, rest: str, count: int
) -> tuple[float, float]:
    """The probability of a phrase's next token, and the chance that the rest follows it."""
    tokenizer = words.closed.tokenizer
    first = tokenizer.split(rest.split()[0], False)[0]
    word = END_ID if rest[0] == "\n" else words.find(tokenizer.normalise(first))
    if not 0 <= word < len(prediction.probs):
        return 0.0, 0.0
    uses = store.counts.times(last_sentence(ids_of(prediction.history[-2:]).tolist()), word)
    return prediction.probs.item(word), count / max(uses, count)
