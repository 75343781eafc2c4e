"""What a tokenizer does. The base class is the `whitespace` tokenizer.

Text is first cut at spaces into *pieces*, and every rule looks at one piece, or at two neighbours.
So training applies the rules once per distinct piece, and typing applies the same rules in turn.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Self

from foretype.results import Token
from foretype.text.language import Language, any_language

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
# What may stand before a token. Model files hold places in this, so it can only be added to.
GAPS = ("", " ", "\xa0", "\u202f", "\u2009")

SOFT_HYPHEN = "\xad"  # also fills the place of what a word is read without

_PIECE = re.compile(r"[^\x00\t-\r ]+")
_LINE = re.compile(r"[^\r\n]+")
# The markers at a line's start and, for the line reversed, at its end. To KenLM, `<s>a` is a word.
_MARKERS, _TOUCHING_MARKERS = (
    [re.compile(rf"(?:[\0\t-\r ]*+{marker}{after})+[\0\t-\r ]*") for marker in (START, END[::-1])]
    for after in (r"(?![^\0\t-\r ])", "")
)


class Edge(IntEnum):
    """How firmly one side of a piece holds on to its sentence.

    A sentence ends between two pieces when the tail of the first exceeds the head of the second.
    """

    LOOSE = 0  # a tail that ends nothing; a head that can start a sentence
    WEAK = 1  # a tail such as `etc.` or `!"`; a head in lower case, or a number
    FIRM = 2  # a tail such as `.`; a head such as `)`, which never starts a sentence


class Tokenizer:
    name = "whitespace"
    separator = " "
    prose = False  # finds sentences within lines, and writes punctuation as people do
    folds_case = False
    splits_last_piece_differently = False
    piece_pattern = _PIECE

    def __init__(self) -> None:
        self._analyse = lru_cache(maxsize=50_000)(self._analyse_piece)

    @cached_property
    def language(self) -> Language:
        return any_language()

    def for_language(self, language: Language) -> Self:
        tokenizer = type(self)()
        tokenizer.language = language
        return tokenizer

    def join_lines(self, text: str) -> str:
        """The text with blanks for the line ends that end no sentence, so that offsets stay.

        `<s>` and `</s>` at a line's two ends are blanked too, since every sentence gets its own. A
        paragraph that has them was not wrapped.
        """
        if "s>" not in text:
            return self.unwrapped(text)
        text = text.replace(f"{END} {START}", f"{END}\n{START}")  # padded sentences in a row
        return "\n\n".join(
            self.unwrapped(paragraph) if bare == paragraph else bare
            for paragraph in text.split("\n\n")
            for bare in (_LINE.sub(self._without_markers, paragraph),)
        )

    def unwrapped(self, text: str) -> str:
        """The text with a space for each line end that only wrapping explains."""
        return text

    def _without_markers(self, found: re.Match[str]) -> str:
        """A line may come padded, with one marker at each end or with n−1."""
        line, blank = found[0], self.separator or "\0"
        opening, closing = _TOUCHING_MARKERS if self.prose or not self.separator else _MARKERS
        start = run.end() if (run := opening.match(line)) else 0
        end = len(line) - (run.end() if (run := closing.match(line[start:][::-1])) else 0)
        return line[start:end].rjust(end, blank).ljust(len(line), blank)

    def space_pieces(self, text: str) -> str:
        """The text as the bulk reader needs it, which cuts only at ASCII spaces."""
        return text

    def split(self, piece: str, last: bool) -> list[str]:
        """The tokens of a piece; `last` says that it ends its sentence."""
        return [piece]

    def edges(self, piece: str) -> tuple[Edge, Edge]:
        """The piece's head and tail."""
        return Edge.LOOSE, Edge.LOOSE

    def tidy(self, token: str) -> str:
        """The token in its own case, with one spelling for what looks the same."""
        return unicodedata.normalize("NFC", token)

    def normalise(self, token: str) -> str:
        """The spelling under which a token is counted."""
        return self.language.lower(self.tidy(token)) if self.folds_case else self.tidy(token)

    def normalise_all(self, tokens: list[str]) -> list[str]:
        if not self.folds_case and unicodedata.is_normalized("NFC", " ".join(tokens)):
            return tokens
        return list(map(self.normalise, tokens))

    def typed_prefix(self, text: str, sentence: Sequence[Token]) -> int:
        """Where the half-typed word at the end of `text` starts; `len(text)` if there is none."""
        return sentence[-1].start if sentence and sentence[-1].end == len(text) else len(text)

    def attaches(self, token: str) -> bool:
        """Whether a token takes no space before it."""
        return False

    def spacing(self, token: str) -> tuple[bool, bool]:
        """Whether a token closes up to the one before it, and to the one after it."""
        return False, False

    def shown(self, token: str) -> str:
        return token

    def write(self, tokens: Sequence[str], after: Sequence[str] = ()) -> str:
        """Tokens as text by rule alone, to follow the tokens `after` in their sentence."""
        return self.separator.join(["", *tokens] if after else tokens)

    def sentences(self, text: str) -> list[list[Token]]:
        """The sentences of a text, each token with its place."""
        return self.joined_sentences(self.join_lines(text))

    def joined_sentences(self, joined: str, offset: int = 0) -> list[list[Token]]:
        """`sentences`, for a text that has been through `join_lines`."""
        found = []
        for line in _LINE.finditer(joined):
            for pieces in self._sentence_pieces(joined, *line.span()):
                tokens = [
                    Token(token, at + start, at + end)
                    for piece in pieces
                    for at in (offset + piece.start(),)
                    for token, start, end in self._analyse(
                        piece[0], self.splits_last_piece_differently and piece is pieces[-1]
                    )[0]
                ]
                if tokens:
                    found.append(tokens)
        return found

    def counted_tokens(self, text: str) -> list[str]:
        """The tokens of `sentences` as they are counted, in one list with the markers."""
        tokens: list[str] = []
        for line in self.join_lines(text).replace("\r", "\n").split("\n"):
            # `split` is four times faster, and only what isn't printable sets the two apart.
            plain = self.separator and line.isascii() and line.isprintable()
            if pieces := line.split() if plain else self.piece_pattern.findall(line):
                tokens += self.counted_line(pieces, line)
        return tokens

    def counted_line(self, pieces: list[str], line: str) -> list[str]:
        """`counted_tokens` for the pieces of one line."""
        tokens = pieces if line.isascii() else self.normalise_all(pieces)
        return [START, *(map(as_text, tokens) if "s>" in line else tokens), END]

    def _sentence_pieces(self, text: str, start: int, end: int) -> Iterator[list[re.Match[str]]]:
        pieces: list[re.Match[str]] = []
        tail = Edge.LOOSE
        for piece in self.piece_pattern.finditer(text, start, end):
            _, head, next_tail = self._analyse(piece[0], False)
            if tail > head:
                yield pieces
                pieces = []
            pieces.append(piece)
            tail = next_tail
        yield pieces

    def _analyse_piece(self, piece: str, last: bool) -> tuple[list[Token], Edge, Edge]:
        tokens, start = [], 0
        for token in self.split(piece, last):
            while piece.startswith(SOFT_HYPHEN, start) and not token.startswith(SOFT_HYPHEN):
                start += 1  # it stands for a format character, which is no token
            # A token may have been respelled: composed from a letter and accents, or NLTK's quotes.
            spellings = token, unicodedata.normalize("NFD", token), "''"
            end = start + len(next((s for s in spellings if piece.startswith(s, start)), "."))
            tokens.append(Token(token, min(start, len(piece) - 1), min(end, len(piece))))
            start = end
        return tokens, *self.edges(piece)


class Characters(Tokenizer):
    """A line is a sentence, and each character in it is a token."""

    name = "characters"
    separator = ""
    # A piece runs on over whatever could combine with what stands before it.
    piece_pattern = re.compile(r"[^\x00\r\n][^\x00-\u02ff]*")

    def space_pieces(self, text: str) -> str:
        return self.tidy(text)

    def split(self, piece: str, last: bool) -> list[str]:
        return list(self.tidy(piece))

    def counted_line(self, pieces: list[str], line: str) -> list[str]:
        return [START, *self.tidy(line).replace("\0", ""), END]

    def typed_prefix(self, text: str, sentence: Sequence[Token]) -> int:
        return len(text)


def as_text(token: str) -> str:
    """A marker inside a sentence is ordinary text, and needs a spelling of its own."""
    return "\\" + token if token in (START, END) else token
