"""What to offer for a typo: a wrong letter, a dropped apostrophe, or a dropped space."""

from foretype.suggest.prediction import Candidate, Prediction, Predictions
from foretype.suggest.typos import PrefixIndex
from foretype.support.arrays import best
from foretype.text.cursor import Cursor

_SHORTEST_TYPO = 3  # letters; a shorter prefix is one typo from too much
_LITTLE = 1e-5  # a prefix whose best match is less likely than this may hold a typo
_APOSTROPHE_DROPPED, _SPACE_DROPPED, _WRONG_ACCENT = 0.2, 0.02, 0.02
_FINISHED = 5  # a typo is most often noticed at a word's end, so `teh` is `the` before `them`
_LIKELY_PAIR = 1e-3  # a second word less likely than this was hardly run into the first


class Corrector:
    def __init__(self, predictions: Predictions, prefixes: PrefixIndex) -> None:
        self._predictions, self._words, self._prefixes = predictions, predictions.words, prefixes

    def may_be_a_typo(self, prefix: str, completions: list[Candidate]) -> bool:
        return (
            len(prefix) >= _SHORTEST_TYPO
            and all(each.prob < _LITTLE for each in completions)
            and prefix.isalpha()
            and self._words.closed.id_of(prefix) < 0
        )

    def with_apostrophe(self, prediction: Prediction, prefix: str) -> list[Candidate]:
        """`dont` and `im` are typos however much else they match."""
        vocabulary, typed = self._words.closed, prefix.lower()
        if len(typed) < 2 or not vocabulary.tokenizer.folds_case or vocabulary.find(typed) >= 0:
            return []
        words = {vocabulary.find(f"{typed[:cut]}'{typed[cut:]}") for cut in (-1, -2)}
        return [
            Candidate((word,), prob, prob * _APOSTROPHE_DROPPED, "correction")
            for word in words
            if word >= 0
            and (prob := prediction.probs.item(word)) > _LITTLE
            and self._predictions.offered_token(word)
        ]

    def with_space(self, prediction: Prediction, prefix: str) -> list[Candidate]:
        """`alot` for `a lot`. Only the likeliest cut is tried, as each costs a distribution."""
        vocabulary, probs = self._words.closed, prediction.probs
        cuts = [
            (first, second)
            for cut in range(1, len(prefix) - 1)
            if (first := vocabulary.id_of(prefix[:cut])) >= 0
            and (second := vocabulary.id_of(prefix[cut:])) >= 0
        ]
        if not cuts:
            return []
        first, second = pair = max(cuts, key=lambda cut: probs.item(cut[0]) * probs.item(cut[1]))
        tokens = [self._predictions.offered_token(word) for word in pair]
        if not all(tokens) or self._predictions.is_blocked(" ".join(tokens)):
            return []
        chance = self._predictions.after(prediction, first).probs.item(second)
        prob = probs.item(first) * chance
        found = Candidate(pair, prob, prob * _SPACE_DROPPED * _FINISHED, "correction")
        return [found] if prob and chance > _LIKELY_PAIR else []

    def respelled(self, prediction: Prediction, cursor: Cursor) -> list[Candidate]:
        fold, predictions = self._words.closed.fold, self._predictions
        typed = fold(cursor.prefix)
        meant = self._prefixes.meant_by(typed) | {typed: _WRONG_ACCENT}
        typos = []
        for each, span in self._prefixes.spans(meant).items():
            probs = prediction.probs[span.start : span.stop]
            places = best(probs, 3) if len(span) > 3 else range(len(span))
            typos += [(meant[each], span.start + place) for place in places]
            if fold(self._words.token(span.start)) == each:
                typos.append((meant[each] * _FINISHED, span.start))
        for word in predictions.own_words(prediction, typed[0]):
            folded = fold(self._words.token(word))
            typos += [(meant.get(folded[: len(typed) + more], 0.0), word) for more in (-1, 0, 1)]
            typos.append((meant.get(folded, 0.0) * _FINISHED, word))
        return [
            Candidate((word,), prob, prob * chance, "correction")
            for word, chance in {word: chance for chance, word in sorted(typos)}.items()
            if (prob := prediction.probs.item(word)) * chance
            and predictions.offered_token(word)
            and not predictions.completes(prediction, cursor, word)
        ]
