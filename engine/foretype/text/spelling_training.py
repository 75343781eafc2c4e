"""Learns from a training text how each token is written in its context."""

from collections import defaultdict
from itertools import count
from operator import itemgetter

import numpy as np

from foretype.support.arrays import Flags, Floats, Ints, distinct
from foretype.text.case import heading_score, is_evidence
from foretype.text.language import Language
from foretype.text.spelling import (
    WIDEST,
    Contexts,
    Exceptions,
    Speller,
    compact,
    gap_keys,
    outvoted,
)
from foretype.text.stream import Stream
from foretype.text.tokenizers.words import without_soft_hyphens
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, Vocabulary, sentence_blocks

# People drop capitals far more often than they add them, so a capital counts for more.
CAPITAL_WEIGHT = 1.5
_ENOUGH = 150_000  # tokens; a text with twice as many or more is sampled down to about this
_SPARSEST = 24  # but at least one passage in this many
_PASSAGE = 4096  # tokens
_LEAST_FOR_A_PAIR = 2  # uses; one could be a slip, and a pair reaches many sentences


def passages(ids: Ints) -> Ints:
    """Enough of a stream to learn spelling from, spread evenly over it."""
    step = min(len(ids) // _ENOUGH, _SPARSEST)
    if step < 2:
        return ids
    return np.concatenate([ids[block] for block in sentence_blocks(ids, _PASSAGE)[::step]])


def learn_spelling(stream: Stream, vocabulary: Vocabulary, words: Ints, least: int = 1) -> Speller:
    """`words` has the id of each of the stream's spellings. An exception needs `least` uses."""
    inner = (stream.ids != START_ID) & (stream.ids != END_ID)
    first = (np.roll(stream.ids, 1) == START_ID)[inner]
    used, ids = compact(stream.ids[inner])
    words = words[used]
    tokens = [vocabulary.tokens[word] for word in words.tolist()]
    # A word that was left out of the vocabulary must not be stored as a spelling of <unk>.
    spellings = [stream.spellings[place] for place in used]
    for place in (words == UNKNOWN_ID).nonzero()[0].tolist():
        spellings[place] = tokens[place]
    contexts = Contexts(vocabulary.tokenizer, tokens, ids, first)
    usual = vocabulary.forms[words].tolist()
    speller = _learn_forms(vocabulary.tokenizer.language, contexts, spellings, usual, least)
    actual = contexts.gaps_by_rule if stream.gaps is None else stream.gaps[used].take(ids)
    speller.gaps = _learn_gaps(contexts, actual, least)
    return speller


def _learn_gaps(contexts: Contexts, actual: Ints, least: int) -> list[Exceptions]:
    expected, tables = contexts.gaps_by_rule.copy(), []
    actual[contexts.first] = 0
    for width, keys in enumerate(gap_keys(contexts)):
        # Whatever a few words did, two words in general keep the space between them.
        votes = np.ones(len(keys)) if width else 1.0 - contexts.between_words
        places = outvoted(keys, actual, expected, votes, least)
        tables.append(Exceptions.of(keys[places], actual[places]))
        tables[-1].correct(keys, expected)
    return tables


def _learn_forms(
    language: Language, contexts: Contexts, spellings: list[str], usual: list[str], least: int
) -> Speller:
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    inside, leading = np.zeros((2, len(spellings)), np.int32)
    weights = np.full(len(spellings), CAPITAL_WEIGHT)
    for place, (spelling, form) in enumerate(zip(spellings, usual, strict=True)):
        if spelling != form and (spelling := without_soft_hyphens(spelling)) != form:
            inside[place] = leading[place] = numbers[spelling]
            if (plain := language.lower(spelling)) == spelling:
                weights[place] = CAPITAL_WEIGHT if form == language.lower(form) else 1
            elif form.islower():
                weights[place] = 0  # the whole text chose the usual form, and these lost
                if not is_evidence(spelling, leading=True):
                    leading[place] = 0 if plain == form else numbers[plain]
    ids = contexts.ids
    actual = np.where(contexts.first, leading.take(ids), inside.take(ids))
    # Capitals in a heading or at a sentence's start say nothing of a word in general.
    capital = np.fromiter(map(str.isupper, map(itemgetter(0), spellings)), bool).take(ids)
    heading = _in_headings(spellings, contexts)
    votes: Floats = weights.take(ids) * ~(capital & (heading | contexts.first))
    expected, tables = np.zeros(len(ids), np.int32), []
    for width, keys in enumerate(contexts.keys):
        needed = max(least, _LEAST_FOR_A_PAIR) if width == 1 else least
        places = outvoted(keys, actual, expected, votes, needed)
        from_heading = heading[places] & capital[places] & (width > 1)
        tables.append(Exceptions.of(keys[places], 2 * actual[places] + from_heading))
        if width < WIDEST:
            Exceptions(tables[-1].keys, tables[-1].values >> 1).correct(keys, expected)
            votes = np.ones(len(ids))
    return Speller(language, _keep_used_variants(["", *numbers], tables), tables)


def _in_headings(spellings: list[str], contexts: Contexts) -> Flags:
    """Marks the tokens of the sentences that are headings."""
    starts = contexts.first.nonzero()[0]
    scores = np.fromiter(map(heading_score, spellings), np.int64)
    headings: Flags = np.add.reduceat(scores.take(contexts.ids), starts) >= 0
    return headings.repeat(np.diff(starts, append=len(contexts.ids)))


def _keep_used_variants(variants: list[str], tables: list[Exceptions]) -> list[str]:
    """Also renumbers the tables' values to match."""
    used = distinct(np.concatenate([[0], *(table.values >> 1 for table in tables)]))
    for table in tables:
        table.values = 2 * used.searchsorted(table.values >> 1).astype(np.int32) + table.values % 2
    return [variants[place] for place in used.tolist()]
