"""One text being typed. It knows no editor, and many documents share one `Predictor`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from foretype.document import accepting, learning
from foretype.document.accepting import Replacement, Spacing
from foretype.document.lines import LinedText
from foretype.document.marks import LINE_ENDS, OTHER, TYPED, Marked
from foretype.document.passage import Passage
from foretype.document.prose import Kind, NonProse, Span
from foretype.document.running_score import MEMORY_SPAN, RunningScore
from foretype.errors import require
from foretype.results import Outlook, Suggestion, Token
from foretype.suggest.given import GivenWords
from foretype.text.tokenizers import tokenizer_named
from foretype.text.word_lists import commit_verbs

if TYPE_CHECKING:
    from foretype.model import Queries
    from foretype.query.context import Context
    from foretype.results.explanations import Explanation
    from foretype.suggest.pipeline import Suggester
    from foretype.text.tokenizers.base import Tokenizer

_WINDOW_STEP = 2_000  # the text given to the model keeps its start, so that caches stay valid
_AROUND = 200  # characters on each side of a word, which show its language
_NOT_BLANK = re.compile(r"\S")


class Document(LinedText):
    """Offsets count the characters of `text`, in which every line ends with `\\n`.

    `scorer` is a `Predictor` or a `Model`. Until there is one, the text can be edited and its
    sentences taken, but nothing is offered or scored. `kind` says which parts are prose, and is
    None if none are. `comment` begins the comment lines of a commit message.
    """

    def __init__(
        self,
        text: str = "",
        scorer: Queries | None = None,
        kind: Kind | None = "text",
        comment: str = "#",
    ) -> None:
        super().__init__()
        self.kind, self.comment = kind, comment
        self._non_prose = NonProse(kind, comment)
        self.marks = ""
        self.version = 0
        self.tokenizer_name = "words"  # for as long as there is no model
        self._scorer: Queries | None = None
        self._context: Context | None = None
        self._suggester: Suggester | None = None
        self._scores: RunningScore | None = None
        self._scored: object = None
        self._extra = GivenWords()
        self._run = (0, 0)  # the latest unbroken run of typing
        self._cursor: int | None = None  # of the latest outlook, until the next edit
        self._request = object()  # a refined outlook is dropped once this has changed
        self.replace(0, 0, Marked.of(text, OTHER))
        if scorer:
            self.use(scorer)

    def use(self, scorer: Queries, confidence: float | None = None) -> None:
        """Takes another scorer. Grey text needs `confidence`, or else the scorer's own."""
        from foretype.suggest import pipeline, sources  # with NumPy, which the app starts without

        suggester = scorer.suggester()
        suggester.threshold = pipeline.checked(confidence, suggester.threshold)
        suggester.sources.append(partial(sources.given_words, self._extra))
        if self.kind == "commit":
            suggester.sources.append(partial(sources.first_words, commit_verbs()))
        self._scorer, self._context, self._suggester = scorer, suggester.context, suggester
        self._request = object()
        self._scores = RunningScore(scorer.text_context())

    @property
    def tokenizer(self) -> Tokenizer:
        return self._context.tokenizer if self._context else tokenizer_named(self.tokenizer_name)

    @property
    def marked(self) -> Marked:
        return Marked(self.text, self.marks)

    @property
    def prose(self) -> str:
        """The text with blanks in place of its code, links and comments."""
        return self._non_prose.masked(self.text)

    def is_prose(self, cursor: int) -> bool:
        return self._non_prose.is_prose(self.text, cursor)

    def non_prose(self, start: int, end: int) -> list[Span]:
        """The code, links and comments that overlap a part of the text."""
        spans = self._non_prose.spans(self.text, start, end)
        return [(a, b) for a, b in spans if a < end and start < b]

    @property
    def extra_words(self) -> list[str]:
        """Words that are offered in this text, and never learned from it."""
        return self._extra.words

    @extra_words.setter
    def extra_words(self, words: Iterable[str]) -> None:
        self._extra.replace(words)

    def mark(self, text: str, offset: int, typed: bool = False) -> Marked:
        """Readies `text` for insertion: its lines will be stored as the line at `offset` is."""
        if isinstance(text, Marked):
            return text
        nearest = self.text.find("\n", offset)
        nearest = self.text.rfind("\n") if nearest < 0 else nearest
        line_end = "\n" if nearest < 0 else LINE_ENDS[self.marks[nearest]]
        return Marked.of(text, TYPED if typed else OTHER, line_end)

    def replace(self, start: int, end: int, text: str, typed: bool = False) -> None:
        """Only `typed` text, which came by hand or from a suggestion, may be learned."""
        require(0 <= start <= end <= len(self.text), f"{start} to {end} is no part of the text.")
        new = self.mark(text, start, typed)
        self._splice(start, end, new)
        self._non_prose.edited(start, end, len(new))
        self.marks = self.marks[:start] + new.marks + self.marks[end:]
        began = min(self._run[0], start) if start <= self._run[1] <= end else start
        self._run = (began if typed or not new else start + len(new), start + len(new))
        self.version += 1
        self._cursor, self._request = None, object()

    def outlook(
        self, cursor: int, k: int = 5, on_refined: Callable[[Outlook], None] | None = None
    ) -> Outlook | None:
        """None with no model, or outside prose.

        A model that refines its list calls `on_refined` from another thread, unless an edit or
        another outlook has come first.
        """
        request = self._request = object()
        self._cursor = cursor
        if self._suggester is None or not self.is_prose(cursor):
            return None
        base, before = self._before(cursor)
        inside = self.text[cursor : cursor + 1].isalnum()
        if inside and self._is_in_a_misspelling(cursor):
            return Outlook(self.corrections(cursor, k), [], 0.0)

        def placed(found: Outlook) -> Outlook:
            return _moved(replace(found, ghost="") if inside else found, base)

        def deliver(refined: Outlook) -> None:
            if on_refined and request is self._request:
                on_refined(placed(refined))

        first = self._suggester.outlook(before, k)
        if on_refined:
            self._suggester.refine(before, k, deliver)
        return placed(first)

    def _is_in_a_misspelling(self, cursor: int) -> bool:
        """Not where the letters before the cursor were just typed, in front of another word."""
        typed_from = self._run[0] if self._run[1] == cursor else cursor
        return any(start < typed_from for start, _ in self.doubtful(cursor, cursor + 1))

    def _before(self, cursor: int) -> tuple[int, str]:
        """The prose that the model is given, with its offset."""
        base = max(cursor - MEMORY_SPAN, 0) // _WINDOW_STEP * _WINDOW_STEP
        return base, self._non_prose.masked_part(self.text, base, cursor)

    def ghost_text(self, cursor: int, confidence: float | None = None) -> str:
        """What to insert at the cursor, or "" unless it is sure enough."""
        following = self.text[cursor : cursor + 1]
        if self._suggester is None or following.isalnum() or not self.is_prose(cursor):
            return ""
        return self._suggester.outlook(self._before(cursor)[1], 5, confidence).ghost

    def extra_outlook(self, cursor: int, k: int = 5) -> Outlook | None:
        """Only the extra words that fit, for a place in code where the model has no say."""
        typed, words = self._extra.completing(self.text[:cursor])
        total, start = sum(prob for _, prob in words), cursor - len(typed)
        offered = [Suggestion(w, start, 0.0, 0, confidence=prob / total) for w, prob in words[:k]]
        return Outlook(offered, [], 0.0) if offered else None

    def doubtful(self, start: int, end: int) -> list[Span]:
        """The likely misspellings that overlap a part of the text."""
        if (context := self._context) is None:
            return []
        words = self._words(start - _AROUND, end + _AROUND)
        with context.current():
            if context.is_foreign(word.text for word, _ in words):
                return []
            return [
                (word.start, word.end)
                for word, leading in words
                if word.start < end and start < word.end
                # A first capital may belong to the sentence.
                if context.is_misspelling(word.text)
                or (leading and word.text.istitle() and context.is_misspelling(word.text.lower()))
                if not self._extra.found_in(word.text)
            ]

    def corrections(self, offset: int, k: int = 5) -> list[Suggestion]:
        """What the word at an offset may stand for. Each replaces it, from `start` to its end."""
        words = [w for w, _ in self._words(offset - _AROUND, offset + _AROUND) if w.start <= offset]
        if self._suggester is None or not words or words[-1].end < offset:
            return []
        base, before = self._before(words[-1].end)
        return _moved(Outlook(self._suggester.corrections(before, k), [], 0.0), base).suggestions

    def _words(self, start: int, end: int) -> list[tuple[Token, bool]]:
        """The words in a part of the prose, and whether each begins its sentence."""
        start, end = max(start, 0), min(end, len(self.text))
        prose = self._non_prose.masked_part(self.text, start, end)
        return [
            (Token(text, a + start, b + start), not place)
            for sentence in self.tokenizer.sentences(prose)
            for place, (text, a, b) in enumerate(t for t in sentence if t.text[0].isalpha())
        ]

    def accept(
        self,
        cursor: int,
        suggestion: Suggestion,
        typed_from: int | None = None,
        one_word: bool = False,
        spacing: Spacing = Spacing.NONE,
    ) -> Replacement:
        """The edit that takes a suggestion, for `replace`. `spacing` is the last edit's."""
        if typed_from is None:
            typed_from = self._run[0] if self._run[1] == cursor else cursor
        return accepting.accept(
            self.text,
            cursor,
            suggestion,
            self.tokenizer,
            typed_from=typed_from,
            spacing=spacing,
            one_word=one_word,
        )

    def type(self, cursor: int, character: str, spacing: Spacing) -> Replacement:
        """The edit that a key makes: a comma takes back the space after an accepted word."""
        return accepting.type_character(self.text, cursor, character, self.tokenizer, spacing)

    @property
    def scores(self) -> RunningScore:
        """It catches up with the text when it is read, so edits cost nothing until then."""
        require(self._scores is not None, "A Document needs a model to score with. Call use().")
        assert self._scores is not None
        if self._scored != (moment := (self._scores, self.version, self._cursor)):
            self._scored, prose, cursor = moment, self.prose, self._cursor
            # The line ends after the cursor don't finish the sentence that is being typed.
            at_end = cursor is not None and not _NOT_BLANK.search(prose, cursor)
            self._scores.update(prose[:cursor] if at_end else prose)
        return self._scores

    def explain(self, offset: int) -> tuple[Token, Explanation] | None:
        """The token that holds the character at `offset`, and where its probability comes from."""
        passage = self._context and Passage.around(self.prose, offset + 1, self._context)
        if passage and self._scorer:
            text, start, end = passage.tokens[passage.token]
            if start <= offset - passage.offset < end:
                token = Token(text, start + passage.offset, end + passage.offset)
                return token, passage.explain(self._scorer)
        return None

    def unlearned(self, cursor: int | None = None, *, ended: bool = False) -> list[Span]:
        """The sentences that were typed and finished. If `ended`, so is the last line."""
        if TYPED not in self.marks:
            return []
        prose = self.prose + "\n" if ended else self.prose
        spans = learning.new_sentences(self.tokenizer, prose, self.marks, cursor)
        return [span for span in spans if self._is_all_prose(*span)]

    def take_unlearned(self, cursor: int | None = None, *, ended: bool = False) -> str:
        """Their text, for `Predictor.learn`. Each is given once."""
        spans = self.unlearned(cursor, ended=ended)
        self.marks = learning.as_learned(self.marks, spans)
        return learning.joined(self.prose, learning.without_credentials(self.text, spans))

    def _is_all_prose(self, start: int, end: int) -> bool:
        text, words = self.text, self._extra.found_in(self.text[start:end])
        # A sentence that seems to lack its capital or its stop may begin or end with code.
        if text[start - 1 : start] == " " and text[start].islower():
            start -= 2
        if text[end : end + 1] == " " and text[end - 1].isalnum():
            end += 2
        # An extra word that the model knows is an ordinary word as well.
        return not self.non_prose(start, end) and all(
            self._context and self._context.vocabulary.id_of(word) >= 0 for word in words
        )


def _moved(found: Outlook, base: int) -> Outlook:
    """An outlook on a part of a text, with offsets in the whole."""
    if not base:
        return found
    return replace(
        found,
        suggestions=[replace(each, start=each.start + base) for each in found.suggestions],
        context=[Token(text, start + base, end + base) for text, start, end in found.context],
    )
