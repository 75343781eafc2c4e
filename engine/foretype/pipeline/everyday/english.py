"""Builds the English `everyday` from its starter text and the counts in the dependencies."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from foretype.formats.sphinx import SphinxTrigram
from foretype.lm.base import Component
from foretype.manners.lists import is_sexual
from foretype.mixture.clustering import Neighbours
from foretype.mixture.model import Mixture
from foretype.ngram.estimation import from_probabilities
from foretype.ngram.level import NGramTable
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import ArpaBackoff, KneserNey
from foretype.pipeline.everyday import EVERYDAY, has_speech
from foretype.pipeline.everyday.english_words import (
    british_spellings,
    choose_words,
    listed_names,
    names_in_text,
    with_possessives,
)
from foretype.pipeline.everyday.starter import Starter, backing_off_to, tuned_mixture
from foretype.pipeline.mixture_training import MEDIUM, WORD, View
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.query.scoring import encode_stream
from foretype.results import Progress, Report
from foretype.support.arrays import Floats, gather
from foretype.text import sources, word_lists
from foretype.text.language import ENGLISH
from foretype.text.spelling import Speller
from foretype.text.spelling_training import learn_spelling
from foretype.text.stream import Stream
from foretype.text.tokenizers import tokenizer_named
from foretype.text.vocabulary import START_ID, UNKNOWN_ID, Vocabulary

Pair = tuple[str, str, int]  # two words, and how often they stand together

_LEAST_FOR_A_SPELLING = 3  # uses; a chat has many slips of the shift key
_UNIGRAM_SHARES = np.array([0.58, 0.24, 0.18])  # the web, the starter text and the chat
_OTHER_REGION = 0.05  # the share of a word's count that its spelling in the other region keeps
_TAINTED = 0.03  # of a word's uses that are beside a sexual word
# The unlisted pairs after a word are taken to weigh this many of the rarest listed pair, for each
# listed one and for one more.
_UNLISTED = 2
_CLASSES = MEDIUM.target
_CLASS_VIEWS = (
    MEDIUM,
    View("words → class (150)", ((1, _CLASSES), (1, WORD), (2, _CLASSES), (2, WORD)), _CLASSES),
)


def build_english(british: bool, report: Report) -> Mixture:
    speech = has_speech()
    return tuned_mixture(EVERYDAY, *english_parts(speech, british, report), gate_name(speech))


def gate_name(speech: bool) -> str:
    """The name in `tuned.json` of the gate for these parts."""
    return "everyday" if speech else "everyday without speech"


def english_parts(
    with_speech: bool, british: bool, report: Report
) -> tuple[Vocabulary, list[Component]]:
    """The chat's trigram, the models of general English, and the starter text's n-gram.

    Each step is a function, and they run in turn, so that each reuses the memory of the last.
    """
    speech = SphinxTrigram(sources.english_trigram_file()) if with_speech else None
    text, starter, shares, pairs = _read(speech, british, report)
    report(Progress("Adding general English", 0.5))
    vocabulary = text.vocabulary
    chat, phrases = text.ngram(3, KneserNey(), report=report), starter.ngram(vocabulary)
    unigrams = _UNIGRAM_SHARES @ np.array([shares, phrases.unigrams, chat.unigrams])
    web = _web_counts(vocabulary, unigrams, pairs)
    general: list[Component] = (
        [backing_off_to(web, speech.model("spoken English", vocabulary, unigrams))]
        if speech
        else _class_parts(text, web.unigrams)
    )
    return vocabulary, [chat, *general, web, backing_off_to(web, phrases)]


def _read(
    speech: SphinxTrigram | None, british: bool, report: Report
) -> tuple[TrainingText, Starter, Floats, list[Pair]]:
    """The chat, the starter text, and the web's shares and pairs, over the words chosen here.

    The texts are American, so for a `british` model the two spellings of a word change places.
    """
    stream, tokenizer = _chat(report), tokenizer_named("words")
    report(Progress("Adding general English", 0.0))
    chat, ids = choose_vocabulary(replace(stream, gaps=None), tokenizer)
    uses = dict(zip(chat.tokens, np.bincount(ids).tolist(), strict=True))
    listed, pairs = word_lists.american_words(), sources.english_pairs()
    counts = dict(sources.english_words())
    twins = british_spellings(listed, counts)
    swapped = twins | {other: word for word, other in twins.items()} if british else {}
    for word, other in twins.items():
        count = max(counts.get(word, 0), counts[other])
        counts[swapped.get(word, word)] = count
        counts[swapped.get(other, other)] = round(_OTHER_REGION * count)
    starter = Starter(_respelled(word_lists.starter_texts(ENGLISH), swapped), tokenizer)

    names = listed_names(listed, uses)
    counts = dict.fromkeys(names, min(counts.values())) | counts
    words = choose_words(
        counts.keys() | starter.uses.keys(),
        listed,
        uses,
        dict(zip(speech.words, speech.unigrams.tolist(), strict=True)) if speech else {},
        {first + second for first, second, _ in pairs},
    )
    capitals = names | names_in_text(dict(zip(chat.tokens, chat.forms, strict=True)), uses, listed)
    capitals |= names_in_text(starter.forms, starter.uses, listed)
    vocabulary = Vocabulary.of(tokenizer, words, with_possessives(capitals))
    vocabulary.polite = True
    vocabulary.speller = starter.speller(vocabulary, _chat_speller(stream, vocabulary, names))
    meant = {word.replace("'", ""): word for word in sorted(words) if uses.get(word, 0) > 1}
    mended = [token if token in words else meant.get(token, token) for token in chat.tokens]
    if british:
        mended = [swapped.get(word, word) for word in mended]
        if speech:
            speech.words = [swapped.get(word, word) for word in speech.words]
    else:
        vocabulary.note_twins(twins)
    # The web has both spellings, and all its pairs go to the model's own.
    own = twins if british else {other: word for word, other in twins.items()}
    pairs = [(own.get(a, a), own.get(b, b), count) for a, b, count in pairs]
    ids = gather(np.maximum(vocabulary.find_all(mended), UNKNOWN_ID), ids)
    text = TrainingText("chat", vocabulary, ids)
    return text, starter, _shares(vocabulary, counts), without_spam(pairs)


def _chat(report: Report) -> Stream:
    reader = sources.SourceReader(sources.CHITCHAT, sources.ReadOptions(report=report))
    return reader.stream(tokenizer_named("words"))


def _respelled(texts: list[str], spellings: Mapping[str, str]) -> list[str]:
    if not spellings:
        return texts
    return [re.sub(r"\w+", lambda word: spellings.get(word[0], word[0]), text) for text in texts]


def _chat_speller(stream: Stream, vocabulary: Vocabulary, names: dict[str, str]) -> Speller:
    """The chat's capitals and spacing, less what only shows its writers' keyboards and haste."""
    hasty = [*names, "i", "i'm", "i've", "i'll", "i'd"]
    proper = {token: vocabulary.form(max(vocabulary.find(token), UNKNOWN_ID)) for token in hasty}
    tidied = map(vocabulary.tokenizer.tidy, stream.spellings)
    plain = replace(stream, spellings=[proper.get(each, each) for each in tidied])
    words = np.maximum(vocabulary.ids_of(plain.spellings), UNKNOWN_ID)
    return learn_spelling(plain, vocabulary, words, _LEAST_FOR_A_SPELLING)


def _shares(vocabulary: Vocabulary, counts: Mapping[str, int]) -> Floats:
    ids, shares = vocabulary.find_all(list(counts)), np.zeros(vocabulary.size)
    shares[ids[ids > START_ID]] = np.array(list(counts.values()))[ids > START_ID]
    return shares / float(shares.sum())


def without_spam(pairs: list[Pair]) -> list[Pair]:
    """The web's pairs, less those whose two words both keep sexual company, as in `hot teens`.

    A pair with only one such word, such as `hot water`, stays.
    """
    uses: Counter[str] = Counter()
    beside: Counter[str] = Counter()
    sexual = set(filter(is_sexual, {word for pair in pairs for word in pair[:2]}))
    for first, second, count in pairs:
        for word in first, second:
            uses[word] += count
            if first in sexual or second in sexual:
                beside[word] += count
    tainted = {word for word, count in beside.items() if count > _TAINTED * uses[word]}
    return [pair for pair in pairs if pair[0] not in tainted or pair[1] not in tainted]


def _web_counts(vocabulary: Vocabulary, unigrams: Floats, listed: list[Pair]) -> NGramModel:
    """A bigram that backs off, as a listed pair's count is too large to need its word's help."""
    size = vocabulary.size
    firsts, seconds, together = zip(*listed, strict=True)
    first, second = vocabulary.find_all(firsts).astype(np.int64), vocabulary.find_all(seconds)
    known = (first > START_ID) & (second > START_ID)
    keys, rows = np.unique((first * size + second)[known], return_inverse=True)
    pairs, contexts = np.bincount(rows, np.array(together)[known]) / min(together), keys // size
    totals = np.bincount(contexts, pairs + _UNLISTED) + _UNLISTED
    levels = from_probabilities(
        [NGramTable(np.arange(size), size), NGramTable(keys, size)],
        [unigrams, pairs / totals.take(contexts)],
    )
    return NGramModel("web counts", vocabulary, levels, ArpaBackoff())


def _class_parts(text: TrainingText, unigrams: Floats) -> list[Component]:
    """Class n-grams, which stand in for the speech model: they lend grammar to rarer words."""
    classes = {_CLASSES: Neighbours(text.vocabulary, text.ids).cluster(_CLASSES, seed=_CLASSES)}
    return [view.train(text.ids, classes, unigrams).emitting(unigrams) for view in _CLASS_VIEWS]


def chat_ngram(vocabulary: Vocabulary, order: int, report: Report) -> NGramModel:
    text = TrainingText("chat", vocabulary, encode_stream(vocabulary, _chat(report)))
    return text.ngram(order, KneserNey(), report=report)
