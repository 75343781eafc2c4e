"""The one path from a text to its list: propose, filter, rank, write, and choose the grey text."""

from bisect import insort
from collections.abc import Callable, Sequence

import numpy as np

from foretype.errors import require, require_text
from foretype.query.context import Context, check_count
from foretype.results import Outlook, Suggestion
from foretype.suggest.position import Candidate, Position, Source, falling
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


class Suggester:
    """Suggests for one text at a time, and keeps the position that the next key will need."""

    def __init__(
        self,
        context: Context,
        sources: Sequence[Source] = (words, last_parts),
        confidence: float | None = None,
        polite: bool = True,
    ) -> None:
        self.context, self.sources, self._polite = context, list(sources), None if polite else False
        self.confidence = checked(confidence, TUNING.sure_enough)
        self._regional = RegionalSpelling(context)
        self._latest: tuple[Position, str, int] | None = None  # with the letters and the revision

    @property
    def head(self) -> str:
        """The latest text, up to its half-typed word."""
        return self._latest[0].head if self._latest else ""

    def outlook(self, text: str, k: int, confidence: float | None = None) -> Outlook:
        """The list at the end of a text, at once."""
        check_count(k)
        threshold = checked(confidence, self.confidence)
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
        if (latest := self._latest) and latest[2] == context.revision:
            position, head = latest[0], latest[0].head
            typed = text[len(head) :]
            # Another letter of the same word changes nothing else.
            after_word = head[-1:] == context.tokenizer.separator and head[-2:-1].isalpha()
            begun = head if after_word else latest[1] and head + latest[1][0]
            if text == head + latest[1] or (begun and typed.isalpha() and text.startswith(begun)):
                return position, typed
            earlier = [position.prediction, *position.prediction.further.values()]
        needed = _SENTENCE if context.personal else context.model.context_length
        cursor = read_cursor(context.tokenizer, text, needed)
        opening = cursor.tokens[0].start if cursor.tokens else cursor.start
        sentence = context.encode(cursor.words())
        if cursor.whole:
            sentence.insert(0, START_ID)
        history = context.stream(text[:opening], sentence)
        twins = self._regional.twins_after(text[: cursor.start])
        same = (each for each in earlier if each.is_at(history, twins))
        prediction = next(same, None) or Prediction(context, history, twins)
        position = Position(prediction, text[: cursor.start], cursor, self._polite)
        self._latest = position, cursor.prefix, context.revision
        return position, cursor.prefix


def checked(confidence: float | None, default: float) -> float:
    if confidence is None:
        return default
    require(
        isinstance(confidence, int | float) and 0 <= confidence <= 1,
        f"A confidence is a number from 0 to 1, not {confidence!r}.",
    )
    return confidence


def outlook_at(
    position: Position, typed: str, sources: Sequence[Source], k: int, threshold: float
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
        place, ghost = _ghost(position.head, typed, found, threshold, complete)
        if place:
            found.insert(0, found.pop(place))
    tokens = position.cursor.tokens
    context = tokens[max(len(tokens) + 1 - position.context.model.order, 0) :]
    return Outlook(found, context, position.prediction.end, complete, ghost)


def ranked(position: Position, typed: str, sources: Sequence[Source], k: int) -> list[Candidate]:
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
