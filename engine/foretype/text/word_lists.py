"""Word lists for the rules. They are apart from `sources`, which is slow to import."""

from collections import Counter
from functools import cache

import foretype_corpora

is_obscene = foretype_corpora.is_obscene
starter_texts = foretype_corpora.starter_texts


def american_words() -> set[str]:
    return foretype_corpora.american_words()


@cache
def english_dictionary() -> frozenset[str]:
    return frozenset(dict(foretype_corpora.english_words()))


@cache
def commit_verbs() -> dict[str, float]:
    """The words that a commit's subject begins with, and the share of each, the commonest first."""
    verbs = Counter(subject.split()[0].lower() for subject in foretype_corpora.commit_subjects())
    return {verb: count / verbs.total() for verb, count in verbs.most_common()}
