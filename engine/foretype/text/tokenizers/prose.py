"""What the prose tokenizers share, finding sentences and spacing punctuation, and `nltk`'s."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from foretype.results import Token
from foretype.text.tokenizers.base import END, GAPS, START, Edge, Tokenizer
from foretype.text.tokenizers.wrapping import join_wrapped_lines

TITLES = "mr|mrs|ms|mx|dr|prof|st|sr|jr|rev|gen|col|capt|lt|sgt|gov|sen|messrs|mme|mt|vs|cf"
ABBREVIATIONS = "etc|fig|vol|pp|inc|ltd|corp|approx|dept|jan|feb|aug|sept|oct|nov|dec"

_ODD_SPACES = r"\x1c-\x1f\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff"
_WIDE_STOP = "[。！？]+[」』”）]*"
KEPT_SPACES = "".join(GAPS[2:])
# An odd space or a wide stop. `re` scans much faster for a pattern that begins with one set.
_GAP_OR_CUT = re.compile(rf"[{_ODD_SPACES}。！？](?:(?<=[。！？])([。！？]*[」』”）]*))?")
_OPENERS = "\"'“‘([{«_*`"
_ANY_OPENERS = _OPENERS + "„‚»‹›¿¡"
_CLOSERS = "\"'”’)]}»」』）_*"
_ANY_CLOSERS = _CLOSERS + "“‘«‹›"  # these close a quotation in German, and open one elsewhere
_WORD_EDGES = (Edge.LOOSE, Edge.LOOSE), (Edge.WEAK, Edge.LOOSE)
_LEADS_ON = re.compile(rf"(?i:{TITLES}|e\.g|i\.e)\.")
_MAY_LEAD_ON = re.compile(rf"(?i:{ABBREVIATIONS}|p)\.|(?:[^\W\d_]{{1,2}}\.){{2,}}|.*(?:\.\.|…)")
# A lone small letter is seldom a word, nor is what has no vowel or ends as `evtl.` and `usw.` do.
_SHORTENED = re.compile(r"(?:[^\W\d_i]|[b-df-hj-np-tv-xz]{2,5}|[a-z]{1,4}[bcdfgkmnpstvz][lrw])\.")
_NO_SPACE_BEFORE = frozenset(",.;:!?…)]}%»›”’/、，。！？」』）،؛")
_NO_SPACE_AFTER = frozenset([*"([{«‹“‘$£€#@/¿¡「『（、，。", "``"])
QUOTES = frozenset([*"\"'`_", "__"])  # the same mark opens and closes
_TURNED = str.maketrans("«»‹›", "»«›‹")
_LONGEST_ABBREVIATION = max(map(len, f"{TITLES}|{ABBREVIATIONS}".split("|")))
_PIECES_KEPT = 200_000
_INSIDE_WORDS = frozenset("'’-·״")
_DASHES = ("--", "—")
_JOIN = "\0"  # swallows the space before the next token; no token holds it
_CLITICS = frozenset(["n't", "'s", "'m", "'d", "'ll", "'re", "'ve", "''"])


def is_word(token: str) -> bool:
    return token[:1].isalnum() or (token[:1] == "_" and any(map(str.isalnum, token)))


def _head(piece: str) -> Edge:
    return Edge.WEAK if piece[:1].islower() or piece[:1].isdigit() else Edge.LOOSE


def _cut(found: re.Match[str]) -> str:
    """A no-break or thin space stays at the head of the piece after it, so that it is learned."""
    if found[1] is not None:
        return found[0] + " "
    following = found.string[found.end() : found.end() + 1]
    kept = found[0] in KEPT_SPACES and following.strip("\0") and following.isprintable()
    return " " + found[0] if kept and following != " " else " "


class Prose(Tokenizer):
    prose = True
    piece_pattern = re.compile(rf"[^\x00\t-\r {_ODD_SPACES}。！？]+(?:{_WIDE_STOP})?|{_WIDE_STOP}")

    def __init__(self) -> None:
        super().__init__()
        self._spaced = lru_cache(maxsize=None)(self._space)
        self._counted = lru_cache(maxsize=_PIECES_KEPT)(self._count)

    def unwrapped(self, text: str) -> str:
        return join_wrapped_lines(text, self.language.stops)

    def space_pieces(self, text: str) -> str:
        if text.isascii() and not any(control in text for control in "\x1c\x1d\x1e\x1f"):
            return text
        return _GAP_OR_CUT.sub(_cut, text)

    def counted_line(self, pieces: list[str], line: str) -> list[str]:
        parts: list[tuple[str, ...]] = [(START,)]
        as_last, tail = parts[0], Edge.LOOSE
        for tokens, next_as_last, head, next_tail in map(self._counted, pieces):
            if tail > head:
                parts[-1] = (*as_last, END, START)
            parts.append(tokens)
            as_last, tail = next_as_last, next_tail
        parts[-1] = (*as_last, END)
        return list(chain.from_iterable(parts))

    def _count(self, piece: str) -> tuple[tuple[str, ...], tuple[str, ...], Edge, Edge]:
        """A piece's counted tokens inside a sentence and at its end, and its `edges`."""
        inside = as_last = tuple(map(self.normalise, self.split(piece, False)))
        if self.splits_last_piece_differently:
            as_last = tuple(map(self.normalise, self.split(piece, True)))
        return inside, as_last, *self.edges(piece)

    def edges(self, piece: str) -> tuple[Edge, Edge]:
        if (first := piece[:1]).isalnum() and piece[-1] not in self._may_end:
            return _WORD_EDGES[first.islower() or first.isdigit()]
        longest_special = _LONGEST_ABBREVIATION if piece.isascii() else 1
        if piece[-1:] == "." and len(piece) > longest_special + 1 and piece[:-1].isalpha():
            # The patterns below are slow, and none is for such a word.
            return _WORD_EDGES[first.islower()][0], self._abbreviation_tails.get(piece, Edge.FIRM)
        stops, format_1 = self.language.stops, self.language.format_1
        inner = piece.lstrip(_OPENERS if format_1 else _ANY_OPENERS)
        head = _head(inner)
        if not piece.strip(stops + _CLOSERS) and piece != '"':
            head = Edge.FIRM
        body = inner.rstrip(_CLOSERS if format_1 else _ANY_CLOSERS)
        if not body or body[-1] not in stops or _LEADS_ON.fullmatch(inner):
            return head, Edge.LOOSE
        if body != inner:
            return head, Edge.WEAK
        initial = body[1:] == "." and body[0].isupper() and body != "I."
        if initial and (body.isascii() or not format_1):
            return head if format_1 else Edge.WEAK, Edge.LOOSE  # it may be the end of `z. B.`
        if _MAY_LEAD_ON.fullmatch(body):
            return head, Edge.WEAK
        shortened = not format_1 and _SHORTENED.fullmatch(body) and body.islower()
        return head, self._abbreviation_tails.get(body, Edge.WEAK if shortened else Edge.FIRM)

    @cached_property
    def _may_end(self) -> frozenset[str]:
        return frozenset(self.language.stops + _ANY_CLOSERS)

    @cached_property
    def _abbreviation_tails(self) -> dict[str, Edge]:
        """Each may also begin a sentence, with a capital."""
        language = self.language
        tails = dict.fromkeys(language.abbreviations, Edge.WEAK)
        tails |= dict.fromkeys(language.titles, Edge.LOOSE)
        capitals = {language.with_capital(word): tail for word, tail in tails.items()}
        return {f"{word}.": tail for word, tail in (capitals | tails).items()}

    def typed_prefix(self, text: str, sentence: Sequence[Token]) -> int:
        end = len(text)
        for token in reversed(sentence[-2:]):
            if token.end == end and is_word(token.text) and not token.text.endswith("."):
                return token.start
            if token.end != end or token.text not in _INSIDE_WORDS:
                break
            end = token.start  # `don'` and `well-` are words on their way
        return len(text)

    def attaches(self, token: str) -> bool:
        return token in _CLITICS or (bool(token) and self._attaching.issuperset(token))

    @cached_property
    def _attaching(self) -> frozenset[str]:
        return self._turned(_NO_SPACE_BEFORE).union(self.language.stops)

    @cached_property
    def _joining(self) -> frozenset[str]:
        return self._turned(_NO_SPACE_AFTER)

    def _turned(self, marks: frozenset[str]) -> frozenset[str]:
        """The marks with each guillemet facing as it does in this language."""
        if self.language.guillemets != "»«":
            return marks
        return frozenset(mark.translate(_TURNED) for mark in marks)

    def write(self, tokens: Sequence[str], after: Sequence[str] = ()) -> str:
        if after:
            return self.write([*after, *tokens])[len(self.write(after)) :]
        spaced = list(map(self._spaced, tokens))
        if not QUOTES.isdisjoint(tokens):
            _turn_quotes(tokens, spaced)
        return "".join(spaced).replace(_JOIN + " ", "").replace(_JOIN, "").removeprefix(" ")

    def spacing(self, token: str) -> tuple[bool, bool]:
        dash = token in _DASHES
        return dash or self.attaches(token), dash or token in self._joining

    def shown(self, token: str) -> str:
        return '"' if token in ("``", "''") else token

    def _space(self, token: str) -> str:
        attaches, joins = self.spacing(token)
        return ("" if attaches else " ") + self.shown(token) + (_JOIN if joins else "")


def _turn_quotes(tokens: Sequence[str], spaced: list[str]) -> None:
    places = [place for place, token in enumerate(tokens) if token in QUOTES]
    quotes = ((0, tokens[place - 1] if place else "", tokens[place]) for place in places)
    for place, closes in zip(places, closing_quotes(quotes), strict=True):
        spaced[place] = tokens[place] if closes else spaced[place] + _JOIN


def closing_quotes(quotes: Iterable[tuple[int, str, str]]) -> Iterator[bool]:
    """A quote opens and closes in turn, unless it makes a plural possessive.

    Each is given as the number of its sentence, the token before it, and itself.
    """
    opened: dict[str, int | None] = {}
    for sentence, before, quote in quotes:
        closes = opened.get(quote) == sentence or (quote == "'" and before.endswith("s"))
        opened[quote] = None if closes else sentence
        yield closes


# Words that NLTK leaves whole, perhaps before a comma: all but the contractions it cuts in two.
_PLAIN = re.compile(r"(?!(?i:cannot|gimme|gonna|gotta|lemme|wanna)\b)([^\W_]+)([,;]?)")


class NltkRules(Prose):
    """The rules of `word_tokenize`, on sentences that are found without a download."""

    name = "nltk"
    splits_last_piece_differently = True

    def split(self, piece: str, last: bool) -> list[str]:
        if plain := _PLAIN.fullmatch(piece):
            return [token for token in plain.groups() if token]
        from nltk.tokenize import NLTKWordTokenizer

        # NLTK cuts off a full stop only at the end of its input, so the piece gets neighbours.
        tokens: list[str] = NLTKWordTokenizer().tokenize(f"x {piece}" if last else f"x {piece} x")
        return tokens[1:] if last else tokens[1:-1]
