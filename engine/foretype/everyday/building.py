"""Builds `everyday` from the text and the counts that come with Foretype's dependencies."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from foretype import sources
from foretype.arrays import gather
from foretype.component import Component
from foretype.counting import Counts
from foretype.estimation import estimate
from foretype.evaluation import encode_stream
from foretype.everyday.edition import has_speech, weights_name
from foretype.everyday.spam import without_spam
from foretype.everyday.spelling import choose_words
from foretype.everyday.sphinx import SphinxTrigram
from foretype.lexicon import START_ID, UNKNOWN_ID, Lexicon
from foretype.loading import EVERYDAY
from foretype.mixture import recipe
from foretype.mixture.clustering import Neighbours
from foretype.mixture.model import Mixture
from foretype.mixture.tuned import tuned_gate
from foretype.ngram import NGramModel
from foretype.results import Progress, Report
from foretype.smoothing import KneserNey, WittenBell
from foretype.tokenizers import tokenizer_named
from foretype.training import Text
from foretype.vocabulary import choose_vocabulary

_UNKNOWN_WORDS = 10_000_000  # that share <unk>; IRSTLM assumes as many
_CHAT_SHARE = 0.3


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


def everyday_parts(report: Report, with_speech: bool) -> tuple[Lexicon, list[Component]]:
    """The chat's trigram, with its spelling mended, then the models of general English."""
    tokenizer = tokenizer_named("words")
    # The speech model's work is all in NumPy, so it gets a thread beside the work in Python.
    with ThreadPoolExecutor(1) as pool:
        reading_speech = pool.submit(_read_speech, with_speech)
        stream = sources.Reading(sources.CHITCHAT, report=report).stream(tokenizer)
        chat, ids = choose_vocabulary(stream, tokenizer)
        report(Progress("Adding general English", 0.0))
        dictionary, pairs = dict(sources.english_words()), sources.english_pairs()
        speech = reading_speech.result()
        words, corrections = choose_words(
            dict(zip(chat.tokens, np.bincount(ids).tolist(), strict=True)),
            dictionary,
            {first + second for first, second, _ in pairs},
            dict(zip(speech.words, speech.unigrams.tolist(), strict=True)) if speech else {},
            _capitals(chat),
        )
        lexicon = Lexicon.of(tokenizer, words, _capitals(chat))
        lexicon.polite = True
        report(Progress("Adding general English", 0.5))
        spoken = [pool.submit(speech.model, "spoken English", lexicon)] if speech else []
        web = _web_counts(lexicon, dictionary, without_spam(pairs))
        mended = lexicon.find_all([corrections.get(token, token) for token in chat.tokens])
        text = Text("chat", lexicon, gather(np.maximum(mended, UNKNOWN_ID), ids))
        trigram = text.ngram(3, KneserNey(), report=report)
        others = [part.result() for part in spoken] or _class_parts(text, trigram, web)
        return lexicon, [trigram, *others, web]


def _class_parts(text: Text, chat: NGramModel, web: NGramModel) -> list[Component]:
    """Without the speech model, word classes carry the chat's grammar over to rarer words."""
    count = recipe.MEDIUM.target
    classes = Neighbours(text.lexicon, text.ids).cluster(count, seed=count)
    unigrams = _CHAT_SHARE * chat.unigrams + (1 - _CHAT_SHARE) * web.unigrams
    part = recipe.MEDIUM.train(text.ids, {count: classes}, unigrams)
    # Within a class, a word is as likely as in general English, and not only as in the chat.
    part.emission = unigrams / np.maximum(np.bincount(classes, unigrams), 1e-12).take(classes)
    return [part]


def _read_speech(present: bool) -> SphinxTrigram | None:
    return SphinxTrigram.read(sources.english_trigram_file()) if present else None


def _capitals(chat: Lexicon) -> dict[str, str]:
    """A name's possessive has its capitals, whether or not the chat used it."""
    forms = dict(zip(chat.tokens, chat.forms, strict=True))
    names = {token: form for token, form in forms.items() if form != token}
    return {f"{token}'s": f"{form}'s" for token, form in names.items()} | names


def chat_ngram(lexicon: Lexicon, order: int, report: Report) -> NGramModel:
    stream = sources.Reading(sources.CHITCHAT, report=report).stream(lexicon.tokenizer)
    return Text("chat", lexicon, encode_stream(lexicon, stream)).ngram(
        order, KneserNey(), 0, report
    )


def build_everyday(report: Report) -> Mixture:
    speech = has_speech()
    lexicon, parts = everyday_parts(report, speech)
    weights = weights_name(speech)
    return Mixture(
        EVERYDAY,
        lexicon,
        parts,
        tuned_gate(weights),
        caches=recipe.word_caches(),
        adapting_gate=tuned_gate(f"{weights} adapting"),
        unknown_words=_UNKNOWN_WORDS,
    )
