"""Builds the English `everyday` from its starter text and the counts in the dependencies."""

from collections import Counter
from dataclasses import replace

import numpy as np

from foretype.formats.sphinx import SphinxTrigram
from foretype.lm.base import Component
from foretype.manners.lists import is_sexual
from foretype.mixture.caches import word_caches
from foretype.mixture.clustering import Neighbours
from foretype.mixture.gate import tuned_gate
from foretype.mixture.model import Mixture, by_name
from foretype.ngram.estimation import from_probabilities
from foretype.ngram.level import NGramTable
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import ArpaBackoff, KneserNey
from foretype.pipeline.everyday import EVERYDAY, has_speech
from foretype.pipeline.everyday.english_words import (
    Pair,
    chat_names,
    choose_words,
    estimated_counts,
    names_in,
    scowl_words,
    with_possessives,
)
from foretype.pipeline.everyday.starter import Starter, backing_off_to
from foretype.pipeline.mixture_training import MEDIUM, WORD, View
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.query.evaluation import encode_stream
from foretype.results import Progress, Report
from foretype.support.arrays import Floats, gather
from foretype.text import sources
from foretype.text.spelling import Exceptions, Speller
from foretype.text.spelling_training import learn_spelling
from foretype.text.stream import Stream
from foretype.text.tokenizers import tokenizer_named
from foretype.text.vocabulary import START_ID, UNKNOWN_ID, UNKNOWN_WORDS, Vocabulary
from foretype.text.word_lists import starter_texts

_LEAST_FOR_A_SPELLING = 3  # uses; a chat has many slips of the shift key
_CLASSES = MEDIUM.target
_CLASS_VIEWS = (
    MEDIUM,
    View("words → class (150)", ((1, _CLASSES), (1, WORD), (2, _CLASSES), (2, WORD)), _CLASSES),
)


def everyday_parts(report: Report, with_speech: bool) -> tuple[Vocabulary, list[Component]]:
    """The chat's trigram, with its spelling mended, then the models of general English.

    Each step is a function, and they run in turn, so that each reuses the memory of the last.
    """
    speech = SphinxTrigram(sources.english_trigram_file()) if with_speech else None
    stream = sources.SourceReader(sources.CHITCHAT, sources.ReadOptions(report=report)).stream(
        tokenizer_named("words")
    )
    report(Progress("Adding general English", 0.0))
    starter = Starter(starter_texts("en"), tokenizer_named("words"))
    text, shares, pairs, names = _chat_and_web(stream, speech, starter)
    report(Progress("Adding general English", 0.5))
    vocabulary = text.vocabulary
    spellers = [starter.speller(vocabulary), _chat_speller(stream, vocabulary, names)]
    vocabulary.speller = Speller.union(vocabulary.tokenizer.language, spellers)
    # A word by itself has its usual form, which the dictionary may have set against the texts.
    alone = vocabulary.speller.forms[0]
    vocabulary.speller.forms[0] = Exceptions(alone.keys[:0], alone.values[:0])
    spoken = speech and speech.model("spoken English", text.vocabulary)
    chat = text.ngram(3, KneserNey(), report=report)
    phrases = starter.ngram(vocabulary)
    unigrams = 0.5 * shares + 0.35 * phrases.unigrams + 0.15 * chat.unigrams
    web = web_counts(vocabulary, unigrams, pairs)
    general = [spoken] if spoken else _class_parts(text, web)
    return vocabulary, [chat, *general, web, backing_off_to(web, phrases)]


def _chat_and_web(
    stream: Stream, speech: SphinxTrigram | None, starter: Starter
) -> tuple[TrainingText, Floats, list[Pair], dict[str, str]]:
    """Both over the vocabulary that is chosen here, and the spellings of SCOWL's names."""
    chat, ids = choose_vocabulary(replace(stream, gaps=None), tokenizer_named("words"))
    dictionary, pairs = dict(sources.english_words()), sources.english_pairs()
    listed, uses = scowl_words(), dict(zip(chat.tokens, np.bincount(ids).tolist(), strict=True))
    dictionary |= estimated_counts(listed, dictionary, pairs)
    names, own_names = names_in(listed, uses), chat_names(chat, listed, uses)
    own_names |= chat_names(starter.vocabulary, listed, starter.uses)
    words, corrections = choose_words(
        uses,
        dictionary | starter.uses,
        {first + second for first, second, _ in pairs},
        dict(zip(speech.words, speech.unigrams.tolist(), strict=True)) if speech else {},
        with_possessives(own_names),
    )
    vocabulary = Vocabulary.of(chat.tokenizer, words, with_possessives(names | own_names))
    vocabulary.polite = True
    mended = vocabulary.find_all([corrections.get(token, token) for token in chat.tokens])
    text = TrainingText("chat", vocabulary, gather(np.maximum(mended, UNKNOWN_ID), ids))
    return text, word_shares(vocabulary, dictionary), without_spam(pairs), names


def _class_parts(text: TrainingText, web: NGramModel) -> list[Component]:
    """Without the speech model, word classes carry the chat's grammar over to rarer words."""
    classes = Neighbours(text.vocabulary, text.ids).cluster(_CLASSES, seed=_CLASSES)
    unigrams = web.unigrams
    parts = [view.train(text.ids, {_CLASSES: classes}, unigrams) for view in _CLASS_VIEWS]
    # Within a class, a word is as likely as in general English, and not only as in the chat.
    emission = unigrams / np.maximum(np.bincount(classes, unigrams), 1e-12).take(classes)
    return [replace(part, emission=emission) for part in parts]


def _chat_speller(stream: Stream, vocabulary: Vocabulary, names: dict[str, str]) -> Speller:
    """The chat's capitals and spacing, less what only shows its writers' keyboards and haste."""
    hasty = [*names, "i", "i'm", "i've", "i'll", "i'd"]
    proper = {token: vocabulary.form(max(vocabulary.find(token), UNKNOWN_ID)) for token in hasty}
    tidied = map(vocabulary.tokenizer.tidy, stream.spellings)
    plain = replace(stream, spellings=[proper.get(each, each) for each in tidied])
    words = np.maximum(vocabulary.ids_of(plain.spellings), UNKNOWN_ID)
    return learn_spelling(plain, vocabulary, words, _LEAST_FOR_A_SPELLING)


def chat_ngram(vocabulary: Vocabulary, order: int, report: Report) -> NGramModel:
    stream = sources.SourceReader(sources.CHITCHAT, sources.ReadOptions(report=report)).stream(
        vocabulary.tokenizer
    )
    return TrainingText("chat", vocabulary, encode_stream(vocabulary, stream)).ngram(
        order, KneserNey(), report=report
    )


def weights_name(speech: bool) -> str:
    """The name in `tuned.json` of the gate for these parts."""
    return "everyday" if speech else "everyday without speech"


def build_english(report: Report) -> Mixture:
    speech = has_speech()
    vocabulary, parts = everyday_parts(report, speech)
    weights = weights_name(speech)
    return Mixture(
        EVERYDAY,
        vocabulary,
        by_name(parts),
        tuned_gate(weights),
        caches=by_name(word_caches()),
        adapting_gate=tuned_gate(f"{weights} adapting"),
        unknown_words=UNKNOWN_WORDS,
    )


_TAINTED = 0.03  # of a word's uses that are beside a sexual word


def without_spam(pairs: list[Pair]) -> list[Pair]:
    """Drops a pair when both its words keep sexual company, as in `hot teens`.

    A pair with only one such word, such as `hot water`, stays.
    """
    uses: Counter[str] = Counter()
    for first, second, count in pairs:
        uses[first] += count
        uses[second] += count
    sexual = set(filter(is_sexual, uses))
    beside: Counter[str] = Counter()
    for first, second, count in pairs:
        if first in sexual or second in sexual:
            beside.update({first: count, second: count})
    tainted = {word for word, count in beside.items() if count > _TAINTED * uses[word]}
    return [pair for pair in pairs if pair[0] not in tainted or pair[1] not in tainted]


# The unlisted pairs after a word are taken to weigh this many of the rarest listed pair, for each
# listed one and for one more.
_UNLISTED = 2


def word_shares(vocabulary: Vocabulary, words: dict[str, int]) -> Floats:
    ids, counts = vocabulary.find_all(list(words)), np.array(list(words.values()))
    unigrams = np.zeros(vocabulary.size)
    unigrams[ids[ids > START_ID]] = counts[ids > START_ID]
    return unigrams / unigrams.sum()


def web_counts(vocabulary: Vocabulary, unigrams: Floats, listed: list[Pair]) -> NGramModel:
    """It backs off: a listed pair's count is so large that it needs no help from its word's."""
    size = vocabulary.size
    firsts, seconds, together = zip(*listed, strict=True)
    first, second = vocabulary.find_all(firsts).astype(np.int64), vocabulary.find_all(seconds)
    known = (first > START_ID) & (second > START_ID)
    keys, rows = np.unique((first * size + second)[known], return_index=True)
    pairs, contexts = np.array(together)[known][rows] / min(together), keys // size
    totals = np.bincount(contexts, pairs + _UNLISTED) + _UNLISTED
    levels = from_probabilities(
        [NGramTable(np.arange(size), size), NGramTable(keys, size)],
        [unigrams, pairs / totals.take(contexts)],
    )
    return NGramModel("web counts", vocabulary, levels, ArpaBackoff())
