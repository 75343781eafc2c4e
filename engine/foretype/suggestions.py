"""Ranks the next word, and writes it as the user would."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from foretype import capitals
from foretype.arrays import best
from foretype.cursor import Cursor, read_cursor
from foretype.errors import require
from foretype.lexicon import END_ID, START_ID, UNKNOWN_ID, Lexicon
from foretype.results import Outlook, Suggestion, Token
from foretype.tokenizers.base import Tokenizer
from foretype.tokenizers.prose import QUOTES

if TYPE_CHECKING:
    from foretype.forecast import Distribution
    from foretype.model import Model


def suggest(model: Model, text: str, k: int) -> list[Suggestion]:
    return _suggestions(model, text, k)[0]


def outlook(model: Model, text: str, k: int) -> Outlook:
    found, cursor, forecast = _suggestions(model, text, k)
    end_prob = float(forecast.over(range(END_ID, END_ID + 1))[0])
    return Outlook(found, context_of(cursor, model.order), end_prob)


def context_of(cursor: Cursor, order: int) -> list[Token]:
    return cursor.tokens[max(len(cursor.tokens) + 1 - order, 0) :]


def check_count(k: int) -> None:
    require(isinstance(k, int) and k >= 1, f"k must be a whole number of 1 or more, not {k!r}.")


def history_at(lexicon: Lexicon, cursor: Cursor) -> list[int]:
    ids = [max(found, UNKNOWN_ID) for found in lexicon.encode(cursor.words())]
    return [START_ID, *ids] if cursor.whole else ids


def _suggestions(model: Model, text: str, k: int) -> tuple[list[Suggestion], Cursor, Distribution]:
    check_count(k)
    lexicon = model.lexicon
    cursor = read_cursor(lexicon.tokenizer, text, model.reach)
    forecast = model.forecast(model.usable(history_at(lexicon, cursor)))
    span = lexicon.span(cursor.prefix)
    spread = forecast.spread(span)
    probs, orders = spread.probs(), spread.orders()
    found = [
        Suggestion(
            written(lexicon.tokenizer, text, cursor, [lexicon.form(span[place])]),
            cursor.start,
            probs.item(place),
            orders.item(place),
        )
        for place in best(probs, k)
    ]
    return found, cursor, forecast


def written(tokenizer: Tokenizer, text: str, cursor: Cursor, forms: Sequence[str]) -> str:
    """Tokens as they would stand at the cursor, with their capitals and any missing space."""
    if cursor.prefix:
        rest = tokenizer.write(forms[1:], forms[:1]) if len(forms) > 1 else ""
        if not tokenizer.folds_case:
            return forms[0] + rest
        return capitals.follow(cursor.prefix, forms[0] + rest)
    before = cursor.words()
    if tokenizer.folds_case and cursor.whole:
        forms = capitals.with_first_capital(forms, before)
    if not text or text[-1].isspace():
        return tokenizer.write(forms)
    if not before:  # right after a sentence's last mark
        return tokenizer.separator + tokenizer.write(forms)
    if before[-1] in QUOTES and not text[-2:-1].strip():
        return tokenizer.write(forms)  # a quote after a space opens
    return tokenizer.write(forms, [tokenizer.tidy(word) for word in before])
