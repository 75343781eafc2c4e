"""Builds `everyday` from the text and the counts that come with Foretype's dependencies."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from foretype import sources
from foretype.component import Component
from foretype.counting import Counts
from foretype.estimation import estimate
from foretype.everyday.spelling import choose_words
from foretype.everyday.sphinx import SphinxTrigram
from foretype.lexicon import START_ID, UNKNOWN_ID, Lexicon
from foretype.loading import EVERYDAY
from foretype.mixture import recipe
from foretype.mixture.model import Mixture
from foretype.mixture.tuned import tuned_gate
from foretype.ngram import NGramModel
from foretype.results import Progress, Report
from foretype.smoothing import KneserNey, WittenBell
from foretype.tokenizers import tokenizer_named
from foretype.training import Text
from foretype.vocabulary import choose_vocabulary, translate


def _web_counts(
    lexicon: Lexicon, words: dict[str, int], listed: list[tuple[str, str, int]]
) -> NGramModel:
    """The lists have different scales, so each is scaled until its rarest entry counts once."""
    width = lexicon.size
    ids, counts = lexicon.find_all(list(words)), np.array(list(words.values()))
    unigrams = np.zeros(width, np.int64)
    unigrams[ids[ids > START_ID]] = counts[ids > START_ID] // counts.min()
    firsts, seconds, together = zip(*listed, strict=True)
    first, second = lexicon.find_all(firsts).astype(np.int64), lexicon.find_all(seconds)
    known = (first > START_ID) & (second > START_ID)
    keys, rows = np.unique((first * width + second)[known], return_index=True)
    pairs = np.array(together)[known][rows] // min(together)
    counted = [
        Counts.pack(np.arange(width), width, unigrams, unigrams),
        Counts.pack(keys, width, pairs, pairs),
    ]
    return NGramModel(
        "web counts", lexicon, estimate(counted, WittenBell(), width - 1), WittenBell()
    )


def read_sources(report: Report) -> tuple[Text, list[NGramModel]]:
    """The chat, with its spelling mended, and the two models of general English."""
    tokenizer = tokenizer_named("words")
    chat, ids = choose_vocabulary(
        sources.Reading(sources.CHITCHAT, report=report).stream(tokenizer), tokenizer
    )
    report(Progress("Adding general English", 0.0))
    dictionary, pairs = dict(sources.english_words()), sources.english_pairs()
    sphinx = SphinxTrigram.read(sources.english_trigram_file())
    uses = dict(zip(chat.tokens, np.bincount(ids).tolist(), strict=True))
    words, corrections = choose_words(
        uses,
        dictionary,
        {first + second for first, second, _ in pairs},
        dict(zip(sphinx.words, sphinx.unigrams.tolist(), strict=True)),
    )
    capitals = {
        token: form for token, form in zip(chat.tokens, chat.forms, strict=True) if form != token
    }
    capitals |= {f"{token}'s": f"{form}'s" for token, form in capitals.items()} | capitals
    lexicon = Lexicon.of(tokenizer, words, capitals)
    mended = lexicon.find_all([corrections.get(token, token) for token in chat.tokens])
    report(Progress("Adding general English", 0.4))
    with ThreadPoolExecutor(1) as pool:
        spoken = pool.submit(sphinx.model, "spoken English", lexicon)
        web = _web_counts(lexicon, dictionary, pairs)
        general = [spoken.result(), web]
    return Text("chat", lexicon, translate(ids, np.maximum(mended, UNKNOWN_ID))), general


def everyday_parts(report: Report) -> tuple[list[Component], list[Component]]:
    """The fixed parts, the chat's trigram first, and the caches."""
    chat, general = read_sources(report)
    return [chat.ngram(3, KneserNey(), report=report), *general], recipe.word_caches()


def build_everyday(report: Report) -> Mixture:
    parts, caches = everyday_parts(report)
    assert isinstance(parts[0], NGramModel)
    gate, adapting_gate = tuned_gate("everyday"), tuned_gate("everyday adapting")
    return Mixture(
        EVERYDAY, parts[0].lexicon, parts, gate, caches=caches, adapting_gate=adapting_gate
    )
