"""Ranks the next word, and writes it as the user would."""

from collections.abc import Sequence

from foretype.errors import require
from foretype.query.completing import as_typed
from foretype.query.context import Context, Ranking
from foretype.results import Outlook, Suggestion
from foretype.text.cursor import Cursor
from foretype.text.spelling import with_first_capital
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.tokenizers.prose import QUOTES


def suggest(context: Context, text: str, k: int) -> list[Suggestion]:
    check_count(k)
    with context.current():
        return _suggestions(context.tokenizer, text, context.rank(text, k))


def outlook(context: Context, text: str, k: int) -> Outlook:
    check_count(k)
    with context.current():
        ranking = context.rank(text, k)
        tokens = ranking.cursor.tokens
        return Outlook(
            _suggestions(context.tokenizer, text, ranking),
            tokens[max(len(tokens) + 1 - context.model.order, 0) :],
            ranking.end_prob(),
            ranking.is_complete(),
        )


def check_count(k: int) -> None:
    require(isinstance(k, int) and k >= 1, f"k must be a whole number of 1 or more, not {k!r}.")


def _suggestions(tokenizer: Tokenizer, text: str, ranking: Ranking) -> list[Suggestion]:
    cursor = ranking.cursor
    return [
        Suggestion(written(tokenizer, text, cursor, forms), cursor.start, prob, order, kind)
        for forms, prob, order, kind in ranking.choices
    ]


def written(tokenizer: Tokenizer, text: str, cursor: Cursor, forms: Sequence[str]) -> str:
    """Tokens as they would stand at the cursor, with their capitals and any missing space."""
    if cursor.prefix:
        rest = tokenizer.write(forms[1:], forms[:1]) if len(forms) > 1 else ""
        return as_typed(tokenizer, cursor.prefix, forms[0] + rest)
    before = cursor.words()
    if tokenizer.folds_case and cursor.whole:
        forms = with_first_capital(forms, before)
    if not text or text[-1].isspace():
        return tokenizer.write(forms)
    if not before:  # right after a sentence's last mark
        return tokenizer.separator + tokenizer.write(forms)
    if before[-1] in QUOTES and not text[-2:-1].strip():
        return tokenizer.write(forms)  # a quote after a space opens
    return tokenizer.write(forms, [tokenizer.tidy(word) for word in before])
