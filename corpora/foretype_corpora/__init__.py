"""A name or a path in, text out: the catalogue, the file readers and the splits."""

from foretype_corpora.corpus import Corpus, texts_of
from foretype_corpora.decoding import Decoded, decode
from foretype_corpora.english import english_pairs, english_trigram_file, english_words
from foretype_corpora.errors import CorpusError
from foretype_corpora.named import Entry, catalogue, is_named
from foretype_corpora.obscenity import is_obscene
from foretype_corpora.opening import open_corpus
from foretype_corpora.records import Batch, Records, open_records
from foretype_corpora.splits import split_indices

__all__ = [
    "Batch",
    "Corpus",
    "CorpusError",
    "Decoded",
    "Entry",
    "Records",
    "catalogue",
    "decode",
    "english_pairs",
    "english_trigram_file",
    "english_words",
    "is_named",
    "is_obscene",
    "open_corpus",
    "open_records",
    "split_indices",
    "texts_of",
]
