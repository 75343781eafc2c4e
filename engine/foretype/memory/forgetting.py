"""What forgetting a word or a phrase reaches."""

from collections.abc import Sequence

from foretype.errors import require, require_text
from foretype.text.language import fold
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.prose import is_word


def fold_any(text: str) -> str:
    """One memory serves every language, so it can't know whether `I` stood for `i` or `ı`."""
    return fold(text).replace("ı", "i")


def phrase_grams(tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """What the memory can hold of a phrase: itself, or the triples of a longer one."""
    return [tuple(tokens[start : start + 3]) for start in range(max(len(tokens) - 2, 1))]


def word_parts(token: str) -> list[str]:
    """The words inside a possessive, a compound or a mail address that a forgotten word may be."""
    if token.isalpha():
        return []
    stem = token.removesuffix("'s")
    spaced = stem.translate({ord(mark): " " for mark in "-@._"})
    return [stem, *(part for part in spaced.split() if len(part) > 2)]


def underscored(word: str) -> list[str]:
    """In format 1, marks of emphasis were part of a word, and so of a forgotten one's hash."""
    return [f"_{word}_", f"_{word}", f"{word}_", f"__{word}__"]


def forgotten_tokens(word: str) -> list[str]:
    require_text(word)
    tokenizer = tokenizer_named("words")
    word = word.encode(errors="replace").decode()
    tokens = [token.text for sentence in tokenizer.sentences(word) for token in sentence]
    while any(map(is_word, tokens)) and not (is_word(tokens[0]) and is_word(tokens[-1])):
        del tokens[0 if is_word(tokens[-1]) else -1]
    require(tokens, "Give a word to forget.")
    return tokenizer.normalise_all(tokens)


def runs_in(text: str) -> set[str]:
    """Each word, inner word, pair and triple of a text, as a forgotten one is spelled."""
    tokenizer = tokenizer_named("words")
    written = [token.text for sentence in tokenizer.sentences(text) for token in sentence]
    tokens = [fold(token) for token in tokenizer.normalise_all(written)]
    runs = {" ".join(tokens[at : at + n]) for at in range(len(tokens)) for n in (1, 2, 3)}
    return runs.union(*map(word_parts, tokens))


def is_reached(text: str, forgotten: Sequence[str]) -> bool:
    grams = (fold_any(" ".join(gram)) for gram in phrase_grams(forgotten))
    return not {*map(fold_any, runs_in(text))}.isdisjoint(grams)
