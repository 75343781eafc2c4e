"""Answers "why this number?" from the same calculation that gives the number."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from foretype.errors import require, require_no_table
from foretype.manners.rule import MOST_WITHHELD, OwnWriting, manners_after
from foretype.query.context import Context, check_count
from foretype.query.scoring import marked_tokens, score_tokens
from foretype.results import Token
from foretype.results.explanations import Explanation, Follower
from foretype.support.arrays import Ints, best
from foretype.text.tokenizers.base import START
from foretype.text.vocabulary import END_ID, UNKNOWN_ID

_FOLLOWERS = 10


def explain(context: Context, text: str, index: int | None, before: str = "") -> Explanation:
    with context.current():
        sentences = marked_tokens(context.tokenizer, text)
        which, place = _locate(sentences, index)
        sentence = sentences[which]
        earlier = "\n\n".join([before, text[: sentence[0].start]])
        chain, stream = score_tokens(context, [sentence], earlier)
        ids = stream[: len(stream) - len(sentence) + place + 1]
        if chain.tokens[place].unknown:
            ids[-1] = UNKNOWN_ID
        steps, parts, _ = context.model.breakdown(ids)
        padding = context.model.order - 1
        padded = [START] * padding + [token.token for token in chain.tokens]
        written = f"{before}\n\n{text}"
        alone = _may_show(context, [], written)
        here = _may_show(context, padded[: padding + place], written)
        return Explanation(
            token=chain.tokens[place].token,
            prob=steps[-1].prob if steps else sum(part.weight * part.prob for part in parts),
            method=context.model.method,
            padded=padded,
            position=padding + place,
            context=tuple(padded[place : place + padding]),
            steps=list(steps),
            parts=[replace(part, classmates=[*filter(alone, part.classmates)]) for part in parts],
            chain=chain,
            followers=_followers(context, ids[:-1], _FOLLOWERS, here),
        )


def _locate(sentences: Sequence[Sequence[Token]], index: int | None) -> tuple[int, int]:
    """The sentence of the token at an index, and its place there."""
    total = sum(map(len, sentences))
    require(total, "There is no token to explain. Give some text.")
    place = total - 2 if index is None else index
    require(-total <= place < total, f"There is no token {index}: the text has {total}.")
    place, which = place % total, 0
    while place >= len(sentences[which]):
        place -= len(sentences[which])
        which += 1
    return which, place


def followers(context: Context, tokens: Iterable[object], k: int, polite: bool) -> list[Follower]:
    check_count(k)
    words = _listed(tokens)
    with context.current():
        may_show = _may_show(context, words, context.tokenizer.separator.join(words))
        return _followers(
            context, history_of(context, words), k, may_show if polite else lambda _: True
        )


def history_of(context: Context, tokens: Iterable[object]) -> Ints:
    return context.stream("", context.context_ids(_listed(tokens)))


def _listed(tokens: Iterable[object]) -> list[str]:
    require(not isinstance(tokens, str), "A context is a list of tokens, such as ['I', 'am'].")
    require_no_table(tokens)
    return list(map(str, tokens))


def _may_show(context: Context, before: Sequence[str], text: str) -> Callable[[str], bool]:
    """Whether a word that the user did not ask about may be listed after these tokens."""
    manners = manners_after(OwnWriting(context.vocabulary, text, context.remembered), before)
    return lambda form: manners.allows([form])


def _followers(
    context: Context, history: Ints, k: int, may_show: Callable[[str], bool]
) -> list[Follower]:
    probs = context.model.next_distribution(history).over(range(context.size))
    probs[:END_ID] = 0
    counts = context.counts_after(history)
    withheld = MOST_WITHHELD if context.vocabulary.polite else 0
    shown = (
        word
        for word in best(probs, 2 * k + withheld)
        if not context.is_forgotten(word) and may_show(context.form(word))
    )
    return [
        Follower(
            context.form(word), probs.item(word), None if counts is None else counts.get(word, 0)
        )
        for word in islice(shown, k)
    ]
