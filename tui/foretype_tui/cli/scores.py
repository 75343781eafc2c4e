"""Shows a scored text, and what to know before trusting its perplexity."""

import math

from foretype.results import Score, TokenScore
from foretype.results.evaluations import Evaluation
from foretype_tui.cli import output, screen
from foretype_tui.display import bar, number, order_found, percent, token_label

_FULL_BAR = 20  # bits


def show_tokens(score: Score, chosen: int | None = None) -> None:
    rows = (_row(token, place == chosen) for place, token in enumerate(score.tokens))
    screen.table(["token", "p", "log₂ p", "surprise", "found"], rows, "<>><<")


def _row(token: TokenScore, chosen: bool) -> list[screen.Cell]:
    marked = token.unknown or token.logprob == -math.inf
    found = "unknown" if token.unknown else order_found(token.order)
    return [
        (token_label(token.token), screen.GOOD if chosen else screen.STRONG),
        percent(2**token.logprob),
        number(token.logprob, 2),
        (bar(-token.logprob / _FULL_BAR, 20), screen.WARNING if marked else screen.ACCENT),
        (found, screen.WARNING if marked else screen.MUTED),
    ]


def note_zero(ngram: tuple[str, ...] | None) -> None:
    if ngram:
        output.note(
            f"The first zero is at {screen.quoted(ngram)}, which training never saw.\n"
            "It makes the perplexity infinite; --smoothing kneser-ney gives no zeros."
        )


def note_overlap(test: Evaluation) -> None:
    if test.seen_sentences:
        output.note(
            f"Also in the training text: {test.seen_sentences:,} of "
            f"{output.counted(test.sentences, 'test sentence')} "
            f"({percent(test.seen_sentences / test.sentences)}).\n"
            "Such sentences make the model look better than it would on new text."
        )
