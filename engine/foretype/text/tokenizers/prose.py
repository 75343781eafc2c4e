"""What the prose tokenizers share: finding sentences, and spacing punctuation."""

import re
from collections.abc import Sequence
from functools import lru_cache

from foretype.results import Token
from foretype.text.tokenizers.base import Edge, Tokenizer
from foretype.text.tokenizers.wrapping import join_wrapped_lines

TITLES = "mr|mrs|ms|mx|dr|prof|st|sr|jr|rev|gen|col|capt|lt|sgt|gov|sen|messrs|mme|mt|vs|cf"
ABBREVIATIONS = "etc|fig|vol|pp|inc|ltd|corp|approx|dept|jan|feb|aug|sept|oct|nov|dec"

_ODD_SPACES = r"\x1c-\x1f\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff"
_WIDE_STOP = "[。！？]+[」』”）]*"
_ODD_CUT = re.compile(rf"[{_ODD_SPACES}]|({_WIDE_STOP})")
_OPENERS = "\"'“‘([{«_*`"
_CLOSERS = "\"'”’)]}»」』）_*"
_STOPS = ".!?…。！？।؟"
_LEADS_ON = re.compile(rf"(?i:{TITLES}|e\.g|i\.e)\.|[A-HJ-Z]\.")
_MAY_LEAD_ON = re.compile(rf"(?i:{ABBREVIATIONS}|p)\.|(?:[^\W\d_]{{1,2}}\.){{2,}}|.*(?:\.\.|…)")
_NO_SPACE_BEFORE = frozenset(",.;:!?…)]}%»”’/、，。！？」』）।؟،")
_NO_SPACE_AFTER = frozenset([*"([{«“‘$£€#@/¿¡「『（、，。", "``"])
QUOTES = frozenset("\"'`")  # the same mark opens and closes
_DASHES = ("--", "—")
_JOIN = "\0"  # swallows the space before the next token; no token holds it
_CLITICS = frozenset(["n't", "'s", "'m", "'d", "'ll", "'re", "'ve", "''"])


def is_word(token: str) -> bool:
    return token[:1].isalnum() or (token[:1] == "_" and any(map(str.isalnum, token)))


def _head(piece: str) -> Edge:
    return Edge.WEAK if piece[:1].islower() or piece[:1].isdigit() else Edge.LOOSE


class Prose(Tokenizer):
    prose = True
    piece_pattern = re.compile(rf"[^\x00\t-\r {_ODD_SPACES}。！？]+(?:{_WIDE_STOP})?|{_WIDE_STOP}")

    def __init__(self) -> None:
        super().__init__()
        self._spaced = lru_cache(maxsize=None)(self._space)

    def join_lines(self, text: str) -> str:
        return join_wrapped_lines(text)

    def space_pieces(self, text: str) -> str:
        if text.isascii() and not any(control in text for control in "\x1c\x1d\x1e\x1f"):
            return text
        return _ODD_CUT.sub(r"\1 ", text)

    def edges(self, piece: str) -> tuple[Edge, Edge]:
        if piece.isalnum():
            return _head(piece), Edge.LOOSE
        inner = piece.lstrip(_OPENERS)
        head = _head(inner)
        if not piece.strip(_STOPS + _CLOSERS) and piece != '"':
            head = Edge.FIRM
        body = inner.rstrip(_CLOSERS)
        if not body or body[-1] not in _STOPS or _LEADS_ON.fullmatch(inner):
            return head, Edge.LOOSE
        return head, Edge.WEAK if body != inner or _MAY_LEAD_ON.fullmatch(body) else Edge.FIRM

    def typed_prefix(self, text: str, sentence: Sequence[Token]) -> int:
        end = len(text)
        for token in reversed(sentence[-2:]):
            if token.end == end and is_word(token.text) and not token.text.endswith("."):
                return token.start
            if token.end != end or token.text not in ("'", "’", "-"):
                break
            end = token.start  # `don'` and `well-` are words on their way
        return len(text)

    def attaches(self, token: str) -> bool:
        return token in _CLITICS or (bool(token) and _NO_SPACE_BEFORE.issuperset(token))

    def write(self, tokens: Sequence[str], after: Sequence[str] = ()) -> str:
        if after:
            return self.write([*after, *tokens])[len(self.write(after)) :]
        spaced = list(map(self._spaced, tokens))
        if not QUOTES.isdisjoint(tokens):
            _turn_quotes(tokens, spaced)
        return "".join(spaced).replace(_JOIN + " ", "").replace(_JOIN, "").removeprefix(" ")

    def _space(self, token: str) -> str:
        closed_up = self.attaches(token) or token in _DASHES
        mark = '"' if token in ("``", "''") else token
        return " " * (not closed_up) + mark + _JOIN * (token in _NO_SPACE_AFTER or token in _DASHES)


def _turn_quotes(tokens: Sequence[str], spaced: list[str]) -> None:
    """A quote opens and closes in turn, unless it makes a plural possessive."""
    opened: set[str] = set()
    for place, token in enumerate(tokens):
        if token in QUOTES:
            if token in opened or (token == "'" and place and tokens[place - 1].endswith("s")):
                opened.discard(token)
                spaced[place] = token
            else:
                opened.add(token)
                spaced[place] += _JOIN
