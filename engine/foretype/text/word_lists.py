"""English word lists, for the rules that a short text gives too little evidence for."""

from functools import cache


@cache
def english_dictionary() -> frozenset[str]:
    import foretype_corpora

    return frozenset(dict(foretype_corpora.english_words()))
