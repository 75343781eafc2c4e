"""Word lists for the rules. They are apart from `sources`, which is slow to import."""

from functools import cache

import foretype_corpora

is_obscene = foretype_corpora.is_obscene
starter_texts = foretype_corpora.starter_texts


def offensive_entries(language: str) -> list[str]:
    return foretype_corpora.offensive_entries(language)


@cache
def english_dictionary() -> frozenset[str]:
    return frozenset(dict(foretype_corpora.english_words()))
