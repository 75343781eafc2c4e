"""The one path from a text to its list: propose, filter, rank, write, and choose the grey text."""

from bisect import insort
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from foretype.errors import require, require_text, require_whole
from foretype.query.context import Context
from foretype.results import Outlook, Suggestion
from foretype.suggest.position import Candidate, Position, Proposer, falling
from foretype.suggest.prediction import Prediction
from foretype.suggest.regional import RegionalSpelling
from foretype.suggest.sources import last_parts, words
from foretype.suggest.tuning import TUNING
from foretype.text.cursor import read_cursor
from foretype.text.spelling import Contexts
from foretype.text.tokenizers.base import GAPS
from foretype.text.vocabulary import START_ID

_SENTENCE = 60  # tokens of the sentence that are read, at the least, for a typist's caches
_ROUNDING = 1e-9


class _Latest(NamedTuple):
    position: Position
    revision: int  # of the context, when the position was built

    def is_same_word(self, text: str) -> bool:
        """Whether a text differs from the position's only in the letters of its last word."""
        head, first = self.position.head, self.position.cursor.prefix
        if not text.startswith(head):
            return False
        typed = text[len(head) :]
        # Elsewhere a first letter may decide whether a sentence has ended.
        after_word = head[-1:] == self.position.tokenizer.separator and head[-2:-1].isalpha()
        return typed == first or (typed.isalpha() and (after_word or typed[0] == first[:1]))


class Suggester:
    """Suggests for one text at a time, and keeps the position that the next key will need."""

    def __init__(
        self,
        context: Context,
        sources: Sequence[Proposer] = (words, last_parts),
        confidence: float | None = None,
        manners: bool = True,
    ) -> None:
        self.context, self.sources = context, list(sources)
        self._polite = None if manners else False  # None leaves it to the model
        self.threshold = checked(confidence, TUNING.sure_enough)
        self._regional = RegionalSpelling(context)
        self._latest: _Latest | None = None

    @property
    def head(self) -> str:
        """The latest text, up to its half-typed word."""
        return self._latest.position.head if self._latest else ""

    def outlook(self, text: str, k: int, confidence: float | None = None) -> Outlook:
        """The list at the end of a text, at once."""
        require_whole("k", k, 1)
        threshold = checked(confidence, self.threshold)
        with self.context.current():
            return outlook_at(*self.position(text), self.sources, k, threshold)

    def refine(self, text: str, k: int, on_outlook: Callable[[Outlook], None]) -> None:
        """Returns at once. If there is a network, its list follows from another thread."""

    def corrections(self, text: str, k: int) -> list[Suggestion]:
        """What the finished word at the end of a text may stand for, however likely it is."""
        return []

    def position(self, text: str) -> tuple[Position, str]:
        """The position of the last word of a text, and the letters of it that are typed."""
        require_text(text)
        context, earlier = self.context, []
        if (latest := self._latest) and latest.revision == context.revision:
            position = latest.position
            if latest.is_same_word(text):
                return position, text[len(position.head) :]
            earlier = [position.prediction, *position.prediction.further.values()]
        needed = _SENTENCE if context.personal else context.model.context_length
        cursor = read_cursor(context.tokenizer, text, needed)
        sentence = context.encode(cursor.words())
        if cursor.whole:
            sentence.insert(0, START_ID)
        history = context.stream(text[: cursor.opening], sentence)
        twins = self._regional.twins_after(text[: cursor.start])
        same = (each for each in earlier if each.is_at(history, twins))
        prediction = next(same, None) or Prediction(context, history, twins)
        position = Position(prediction, text[: cursor.start], cursor, self._polite)
        self._latest = _Latest(position, context.revision)
        return position, cursor.prefix


def checked(confidence: float | None, default: float) -> float:
    """The confidence from which grey text is drawn."""
    if confidence is None:
        return default
    require(
        isinstance(confidence, int | float) and 0 <= confidence <= 1,
        f"A confidence is a number from 0 to 1, not {confidence!r}.",
    )
    return confidence


def outlook_at(
    position: Position, typed: str, sources: Sequence[Proposer], k: int, threshold: float
) -> Outlook:
    """The list for some letters at a position, with the grey text as its first row."""
    candidates = ranked(position, typed, sources, k)
    found = written(position, typed, candidates, k)
    as_typed = position.context.find(position.tokenizer.normalise(typed)) if typed else -1
    if position.is_misspelling(as_typed):
        as_typed = -1
    rivals = (each.weight for each in candidates if each.ids[:1] != (as_typed,))
    complete = position.prediction.prob(as_typed) * (1 + _ROUNDING) > max(rivals, default=0.0) or (
        not found and position.casing.is_acronym(typed)
    )
    ghost = ""
    if not position.manners.guarded:
        if found and position.guesses_a_fact(found[0], typed):
            threshold **= TUNING.for_a_fact
        place, ghost = _ghost(position.head, typed, found, threshold, complete)
        if place:
            found.insert(0, found.pop(place))
    tokens = position.cursor.tokens
    # A part of a mixture may see further back than its main model.
    order = max([position.context.model.order, *(each.order for each in found)])
    context = tokens[max(len(tokens) + 1 - order, 0) :]
    return Outlook(found, context, position.prediction.end, complete, ghost)


def ranked(position: Position, typed: str, sources: Sequence[Proposer], k: int) -> list[Candidate]:
    """What the sources propose and the position allows, best first."""
    found: list[Candidate] = []
    for source in sources:
        own: list[Candidate] = []
        for each in source(position, typed, found, k):
            if len(own) >= k and max(each.score, each.included) <= own[k - 1].score:
                break
            if position.allows(each, typed):
                insort(own, each, key=falling)
        if own:
            found = sorted(found + own, key=falling)
    return found


def written(
    position: Position, typed: str, candidates: Sequence[Candidate], k: int
) -> list[Suggestion]:
    """The first k that differ, each as it would stand at the cursor, with any missing space."""
    # P(the letters typed | context) sums over all that the typist may mean: the word as it stands,
    # its completions whether they are offered or not, an unknown word, and what else was proposed.
    added = sum([each.weight - each.included for each in candidates])
    total = position.matches(typed).total + added
    found: dict[str, Suggestion] = {}
    phrases, casing = 0, position.casing
    for each in candidates:
        if each.kind == "phrase" and phrases == TUNING.most_phrases:
            continue
        own = typed[each.kept :]
        text = each.text or _spelled(position, each.ids, own)
        if not each.verbatim:
            text = casing.write(text, own)
        if not typed and not each.kept and text[0] != "\n":
            text = _gap_before(position, each) + text
        whole = typed[: max(each.kept, 0)] + text
        if (key := whole.lower() if position.tokenizer.folds_case else whole) in found:
            continue
        order = position.prediction.order(each.ids[0]) if each.ids else 0
        confidence = min(each.weight / total, 1.0) if total > 0 else 0.0
        start = len(position.head) + each.kept
        found[key] = Suggestion(text, start, each.prob, order, each.kind, False, confidence)
        if len(found) == k:
            break
        if each.kind == "phrase":
            phrases += 1
    return list(found.values())


def _ghost(
    head: str, typed: str, found: Sequence[Suggestion], threshold: float, complete: bool
) -> tuple[int, str]:
    """The longest beginning of the first row that is sure enough: its place, and what it adds."""
    best = 0, ""
    for place, each in enumerate(found):
        if each.confidence < threshold or each.kind == "correction":
            continue
        letters = head[each.start :] + typed[max(each.start - len(head), 0) :]
        if each.text.startswith(letters) and (not place or _goes_on(each.text, found[0].text)):
            rest = each.text[len(letters) :]
            # One character is not worth a look, and a finished word is not drawn as unfinished.
            is_longer = len(rest.strip()) > max(len(best[1].strip()), 1)
            if is_longer and not (complete and rest[0].strip()):
                best = place, rest
    return best


def _goes_on(beginning: str, text: str) -> bool:
    return text.startswith(beginning) and not text[len(beginning)].isalnum()


def _spelled(position: Position, words: Sequence[int], typed: str) -> str:
    shown = position.tokenizer.shown
    if len(words) == 1:
        return shown(position.casing.form(words[0], typed))
    forms = position.casing.forms(words, typed)
    gaps = ["", *_gaps(position, forms)[1:]]
    return "".join(gap + shown(form) for gap, form in zip(gaps, forms, strict=True))


def _gap_before(position: Position, candidate: Candidate) -> str:
    if position.gap is not None:
        return position.gap
    return _gaps(position, position.tokens_of(candidate)[:1])[0]


def _gaps(position: Position, forms: Sequence[str]) -> list[str]:
    """The gap before each of some tokens that follow the position, as the corpus has it."""
    before, tokenizer = position.cursor.words(), position.tokenizer
    tokens = tokenizer.normalise_all([*before, *forms])
    places = np.arange(len(tokens))
    gaps = position.vocabulary.speller.gaps_in(Contexts(tokenizer, tokens, places, places == 0))
    return [GAPS[gap] for gap in gaps[len(before) :].tolist()]
