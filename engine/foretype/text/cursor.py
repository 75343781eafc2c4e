"""Reads the end of a text: the sentence so far, and the word being typed."""

from typing import NamedTuple

from foretype.errors import require_text
from foretype.results import Token
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.tokenizers.prose import QUOTES

_PARAGRAPH = 4000  # characters; enough lines to tell whether they are wrapped
_CHARACTERS_PER_TOKEN = 12
_PROBE = "x"


class Cursor(NamedTuple):
    tokens: list[Token]  # the sentence's finished tokens; the last ones only, unless `whole`
    whole: bool
    start: int  # of the half-typed word
    prefix: str

    @property
    def opening(self) -> int:
        """Where the first of the tokens begins."""
        return self.tokens[0].start if self.tokens else self.start

    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


def read_cursor(
    tokenizer: Tokenizer, text: str, context_length: int, complete: bool = True
) -> Cursor:
    """Finds at least `context_length` tokens. Unless `complete`, a last word counts as finished."""
    require_text(text)
    offset = max(len(text) - _PARAGRAPH, text.rfind("\n\n", -_PARAGRAPH), 0)
    # A made-up next word shows whether a sentence has just ended.
    probed = tokenizer.join_lines(text[offset:] + tokenizer.separator + _PROBE)
    size = _CHARACTERS_PER_TOKEN * min(context_length + 2, 16)
    while True:
        skipped = max(len(probed) - size, 0)
        sentences = tokenizer.joined_sentences(probed[skipped:], offset + skipped)
        del sentences[-1][-1]
        start = tokenizer.typed_prefix(text, sentences[-1]) if complete else len(text)
        tokens = [token for token in sentences[-1] if token.end <= start]
        # The cut may have split a piece, so the first tokens after it are not to be trusted.
        whole = not skipped or sum(map(len, sentences)) - len(sentences[-1]) > 2
        if whole:
            return Cursor(tokens, True, start, text[start:])
        if len(tokens) >= context_length + 3:
            return Cursor(tokens[3:], False, start, text[start:])
        size *= 3


def known_gap(tokenizer: Tokenizer, text: str, cursor: Cursor) -> str | None:
    """What goes between a text and any next token, or None if that depends on the token."""
    if not text or text[-1].isspace():
        return ""
    if not cursor.tokens:  # right after a sentence's last mark
        return tokenizer.separator
    words = cursor.words()
    inward = words[-1] in ("»", "›") and "«" not in words and "‹" not in words
    if (inward or words[-1] in QUOTES) and not text[-2:-1].strip():
        return ""  # a quote after a space opens
    return None if tokenizer.prose else tokenizer.separator
