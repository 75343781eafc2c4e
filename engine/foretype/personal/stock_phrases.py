"""The user's stock phrases, as a source of suggestions."""

from collections.abc import Iterator, Sequence

from foretype.memory.store import UserStore
from foretype.suggest.casing import keeps
from foretype.suggest.position import Candidate, Position, falling
from foretype.suggest.tuning import TUNING
from foretype.text.vocabulary import END_ID, last_sentence

_LATELY = 1000  # characters, or about one mail
_JUST_ABOVE = 1.001


def stock_phrases(
    store: UserStore, position: Position, typed: str, found: Sequence[Candidate], k: int
) -> list[Candidate]:
    """The rest of each phrase that the text may have begun, best first."""
    return sorted(_endings(store, position, typed, found, k), key=falling)


def _endings(
    store: UserStore, position: Position, typed: str, found: Sequence[Candidate], k: int
) -> Iterator[Candidate]:
    text, language = position.head + typed, position.tokenizer.language
    for rest, count, begun in store.phrases.endings(text, position.cursor._replace(prefix=typed)):
        if not (keeps(typed, rest, language) and store.is_allowed(position.head[begun:] + rest)):
            continue
        if begun == len(text) and _is_out_of_place(rest, text):
            continue
        word, chance = _next_word(store, position, rest, count)
        prob = position.prediction.prob(word)
        # A whole line of the phrase says more than any n-gram.
        if above := (text[begun:] + rest[0]).rpartition("\n")[0].strip():
            prob, chance = 1.0, count / max(store.phrases.uses(above), count)
        elif len(rest.split()) == 1 and "\n" not in rest:
            continue  # the word is on offer by itself
        if chance < (TUNING.least_stock_phrase if k > 1 else TUNING.sure_stock_phrase):
            continue
        weight = prob * chance
        is_sure = chance >= TUNING.sure_stock_phrase
        score = prob * len(rest.split()) * _JUST_ABOVE if is_sure else weight
        # What has been begun is always listed, if the list has room for a choice.
        if begun < len(text) and len(found) >= k > 1:
            score = max(score, found[k - 1].score * _JUST_ABOVE)
        ids, part = (word,) if word >= 0 else (), 0.0 if above else weight
        yield Candidate(ids, weight, weight, score, "phrase", rest, verbatim=True, included=part)


def _is_out_of_place(phrase: str, text: str) -> bool:
    """Whether a phrase has just been written, or is a greeting or sign-off inside a line."""
    first, line_end, _ = phrase.partition("\n")
    opens_a_line = text.endswith("\n") or not (text or line_end)  # no text opens with a sign-off
    return first in text[-_LATELY:] or (not opens_a_line and bool(line_end or first[-1:] == ","))


def _next_word(store: UserStore, position: Position, rest: str, count: int) -> tuple[int, float]:
    """The id of a phrase's next token, and the chance that the rest follows it."""
    tokenizer = position.tokenizer
    first = tokenizer.split(rest.split()[0], False)[0]
    word = END_ID if rest[0] == "\n" else position.context.find(tokenizer.normalise(first))
    before = last_sentence(position.prediction.history[-2:].tolist())
    return word, count / max(store.counts.times(before, word), count) if word >= 0 else 0.0
