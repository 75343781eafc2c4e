"""Ranks the next word, and writes it as the user would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from foretype import capitals
from foretype.arrays import Floats, best
from foretype.completing import as_typed, completes, is_acronym
from foretype.cursor import Cursor, read_cursor
from foretype.errors import require
from foretype.lexicon import END_ID, START_ID, UNKNOWN_ID, Lexicon
from foretype.manners.offering import manners_at
from foretype.manners.rule import CONTEXT_WORDS, MOST_WITHHELD
from foretype.results import Outlook, Suggestion, Token
from foretype.tokenizers.base import Tokenizer
from foretype.tokenizers.prose import QUOTES

if TYPE_CHECKING:
    from foretype.forecast import Distribution
    from foretype.model import Model

_ROUNDING = 1e-9


def suggest(model: Model, text: str, k: int) -> list[Suggestion]:
    return _suggestions(model, text, k)[0]


def outlook(model: Model, text: str, k: int) -> Outlook:
    found, cursor, forecast = _suggestions(model, text, k)
    end_prob = float(forecast.over(range(END_ID, END_ID + 1))[0])
    typed = model.lexicon.id_of(cursor.prefix) if cursor.prefix else -1
    prob = float(forecast.over(range(typed, typed + 1))[0]) if typed > END_ID else 0.0
    complete = prob > 0 and all(each.prob <= prob * (1 + _ROUNDING) for each in found)
    complete |= not found and is_acronym(model.lexicon, cursor)
    return Outlook(found, context_of(cursor, model.order), end_prob, complete)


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
    cursor = read_cursor(lexicon.tokenizer, text, max(model.reach, CONTEXT_WORDS * lexicon.polite))
    manners = manners_at(lexicon, text, cursor)
    forecast = model.forecast(model.usable(history_at(lexicon, cursor)))
    span = lexicon.span(cursor.prefix)
    spread = forecast.spread(span)
    probs, orders = spread.probs(), spread.orders()

    def is_offered(place: int) -> bool:
        word = span[place]
        polite = not manners or manners.allows(lexicon.token(word))
        return polite and completes(lexicon, cursor, lexicon.form(word))

    found = [
        Suggestion(
            written(lexicon.tokenizer, text, cursor, [lexicon.form(span[place])]),
            cursor.start,
            probs.item(place),
            orders.item(place),
        )
        for place in best_offered(probs, k, is_offered, lexicon.polite)
    ]
    return found, cursor, forecast


def best_offered(
    probs: Floats, k: int, is_offered: Callable[[int], bool], polite: bool
) -> list[int]:
    """The places of the k greatest probabilities, among those that may be offered."""
    wanted = k
    while True:
        places = best(probs, wanted)
        offered = [place for place in places if is_offered(place)]
        if len(offered) >= k or len(places) < wanted or (polite and wanted > k + MOST_WITHHELD):
            return offered[:k]
        wanted *= 3


def written(tokenizer: Tokenizer, text: str, cursor: Cursor, forms: Sequence[str]) -> str:
    """Tokens as they would stand at the cursor, with their capitals and any missing space."""
    if cursor.prefix:
        rest = tokenizer.write(forms[1:], forms[:1]) if len(forms) > 1 else ""
        return as_typed(tokenizer, cursor.prefix, forms[0] + rest)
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
