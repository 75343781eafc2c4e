"""Carries a capital on through a name of several words, as from `United` to `Nations`."""

from foretype.query.context import Context, Ranking
from foretype.text.case import capitalise, is_opening

# A word belongs to the name if the context makes it this likely, and this many times likelier.
_LIKELY, _LIFT = 0.02, 100


def with_names_continued(context: Context, ranking: Ranking) -> Ranking:
    """Only after an ordinary word that the user gave a capital inside a sentence."""
    vocabulary, (tokens, _, _, prefix) = context.vocabulary, ranking.cursor
    if prefix or len(tokens) < 2 or not vocabulary.speller.forms:
        return ranking
    last = tokens[-1].text
    if not last.istitle() or is_opening(tokens[-2].text):
        return ranking
    if (word := vocabulary.id_of(last)) < 0 or not vocabulary.form(word).islower():
        return ranking
    unigrams = context.model.with_fallback.next_distribution([])
    choices = []
    for forms, prob, order, kind in ranking.choices:
        word = vocabulary.id_of(forms[0])
        if prob > _LIKELY and word >= 0 and prob > _LIFT * unigrams.over(range(word, word + 1))[0]:
            forms = [capitalise(forms[0], vocabulary.tokenizer.language), *forms[1:]]
        choices.append((forms, prob, order, kind))
    return ranking._replace(choices=choices)
