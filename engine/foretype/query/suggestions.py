"""Ranks the next word, and writes it as the user would."""

from collections.abc import Sequence

import numpy as np

from foretype.errors import require
from foretype.query.completing import as_typed
from foretype.query.context import Context, Ranking
from foretype.query.lower_case import in_typists_case
from foretype.query.names import with_names_continued
from foretype.results import Outlook, Suggestion
from foretype.text.cursor import Cursor
from foretype.text.habits import Habits
from foretype.text.language import fold
from foretype.text.spelling import Contexts
from foretype.text.tokenizers.base import GAPS
from foretype.text.tokenizers.prose import QUOTES
from foretype.text.vocabulary import Vocabulary


def suggest(context: Context, text: str, k: int) -> list[Suggestion]:
    check_count(k)
    with context.current():
        return _suggestions(context, text, context.rank(text, k), k)


def outlook(context: Context, text: str, k: int) -> Outlook:
    check_count(k)
    with context.current():
        ranking = context.rank(text, k)
        tokens = ranking.cursor.tokens
        return Outlook(
            _suggestions(context, text, ranking, k),
            tokens[max(len(tokens) + 1 - context.model.order, 0) :],
            ranking.end_prob(),
            ranking.is_complete(),
        )


def check_count(k: int) -> None:
    require(isinstance(k, int) and k >= 1, f"k must be a whole number of 1 or more, not {k!r}.")


def _suggestions(context: Context, text: str, ranking: Ranking, k: int) -> list[Suggestion]:
    cursor = ranking.cursor
    found = _placed(context.vocabulary, text, cursor, with_names_continued(context, ranking))
    head, mark, rest = cursor.prefix.replace("’", "'").partition("'")
    tokenizer = context.tokenizer
    if len(found) < k and tokenizer.folds_case and tokenizer.language.elides(head + mark, rest):
        # `l'expo` is completed as `expo` would be in its place.
        inner = context.rank(text[: cursor.start] + rest, k)
        start = len(text) - len(inner.cursor.prefix)
        cursor = cursor._replace(whole=False, start=start, prefix=text[start:])
        offered = {fold(each.text[start - each.start :]) for each in found}
        found += [
            each
            for each in _placed(context.vocabulary, text, cursor, inner)
            if each.kind == "word" and fold(each.text) not in offered
        ]
    return with_whole_phrases(found, ranking)[:k]


def with_whole_phrases(found: list[Suggestion], ranking: Ranking) -> list[Suggestion]:
    for place, phrase in ranking.whole_phrases:
        found = [each for each in found if each.text != phrase.text]
        found.insert(place, phrase)
    return found


def _placed(
    vocabulary: Vocabulary, text: str, cursor: Cursor, ranking: Ranking
) -> list[Suggestion]:
    texts = write_choices(vocabulary, text, cursor, [choice[0] for choice in ranking.choices])
    return [
        Suggestion(shown, cursor.start, prob, order, kind)
        for shown, (_, prob, order, kind) in zip(texts, ranking.choices, strict=True)
    ]


def write_choices(
    vocabulary: Vocabulary, text: str, cursor: Cursor, choices: Sequence[Sequence[str]]
) -> list[str]:
    """Each choice of forms as it would stand at the cursor, with any missing space."""
    tokenizer = vocabulary.tokenizer
    habits = Habits.at(text, cursor) if tokenizer.folds_case else None
    gap = "" if cursor.prefix else known_gap(vocabulary, text, cursor)
    texts = []
    for forms, gaps in zip(choices, _gaps(vocabulary, cursor, choices, gap is None), strict=True):
        shown = tokenizer.shown(forms[0])
        if habits and shown[0].isupper():
            shown = in_typists_case(vocabulary, text, cursor, shown)
        for place in range(1, len(forms)):
            shown += gaps[place] + tokenizer.shown(forms[place])
        if habits:
            shown = habits.applied(shown, tokenizer.language)
        else:
            shown = as_typed(tokenizer, cursor.prefix, shown)
        texts.append((gaps[0] if gap is None else gap) + shown)
    return texts


def known_gap(vocabulary: Vocabulary, text: str, cursor: Cursor) -> str | None:
    """What goes between a text and any next token, or None if that depends on the token."""
    if not text or text[-1].isspace():
        return ""
    if not cursor.tokens:  # right after a sentence's last mark
        return vocabulary.tokenizer.separator
    if cursor.tokens[-1].text in QUOTES and not text[-2:-1].strip():
        return ""  # a quote after a space opens
    return None if vocabulary.tokenizer.prose else vocabulary.tokenizer.separator


def _gaps(
    vocabulary: Vocabulary, cursor: Cursor, choices: Sequence[Sequence[str]], first_too: bool
) -> list[list[str]]:
    """The gap before each token of each choice."""
    if not choices or not (first_too or any(len(forms) > 1 for forms in choices)):
        return [[""]] * len(choices)
    tokenizer, before = vocabulary.tokenizer, cursor.words()
    tokens = tokenizer.normalise_all([*before, *(form for forms in choices for form in forms)])
    ids: list[int] = []
    starts, used = [], len(before)
    for forms in choices:
        starts.append(len(ids))
        ids += [*range(len(before)), *range(used, used := used + len(forms))]
    first = np.zeros(len(ids), bool)
    first[starts] = True
    gaps = vocabulary.speller.gaps_in(Contexts(tokenizer, tokens, np.array(ids), first)).tolist()
    return [
        [GAPS[gap] for gap in gaps[start + len(before) :][: len(forms)]]
        for start, forms in zip(starts, choices, strict=True)
    ]
