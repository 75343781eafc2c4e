"""How written English opens a sentence. `everyday` is counted from chat and speech, which differ.

These act only until a letter is typed, and change no probability.
"""

from foretype.memory.vocabulary import ids_of
from foretype.suggest.prediction import Candidate, Prediction, Predictions
from foretype.text.cursor import Cursor

# Answers to another speaker, and words that carry on a turn.
_ANSWERS = "yeah yea yep yes no nope oh ah haha lol hmm um uh ok okay well wow hey"
_CONVERSATIONAL = frozenset([*_ANSWERS.split(), "like", "and", "but", "so"])
_SELDOM = 0.1
# The least score for the words that open a letter, and for those that open its later sentences.
_FIRST = {"hi": 0.05, "dear": 0.04, "thanks": 0.03}
_LATER = {"please": 0.03, "thanks": 0.026, "we": 0.026}
_HALVED_AFTER = 500  # learned tokens; the user's own openers then take over
_GREATEST_LIFT = 1000  # so that a model of another language is left alone


def as_openers(
    predictions: Predictions, prediction: Prediction, cursor: Cursor, words: list[Candidate]
) -> list[Candidate]:
    """A word that the user has written loses nothing."""
    vocabulary, probs = predictions.words, prediction.probs
    scores = {each.ids[0]: each.score for each in words}
    for word in scores:
        if vocabulary.token(word) in _CONVERSATIONAL and not (
            vocabulary.is_remembered(word) or word in ids_of(prediction.history)
        ):
            scores[word] *= _SELDOM
    fade = _HALVED_AFTER / (_HALVED_AFTER + vocabulary.remembered_total())
    for token, least in (_LATER if cursor.start else _FIRST).items():
        if (word := vocabulary.closed.find(token)) >= 0 and predictions.offered_token(word):
            prob = probs.item(word)
            scores[word] = max(prob, min(least * fade, prob * _GREATEST_LIFT))
    return [Candidate((word,), probs.item(word), score) for word, score in scores.items() if score]
