"""Chooses the rules by which a source is read."""

from collections.abc import Iterator
from itertools import chain

from foretype.text.language_learning import SAMPLE, learn_language
from foretype.text.language_names import Languages, language_codes, language_named
from foretype.text.sources import SourceReader
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.verse import is_in_stanzas


class LanguageReader(SourceReader):
    """It looks at the start of its text first, though the source may be read only once."""

    _begun: Iterator[str] | None = None
    is_verse = False  # known once the tokenizer is chosen

    def tokenizer(self, chosen: str | None, language: Languages | None) -> Tokenizer:
        """With the record of the language that is named, if any, and what the text adds to it."""
        tokenizer, codes = tokenizer_named(self.tokenizer_name(chosen)), language_codes(language)
        record = language_named(codes)
        sample = self._start() if tokenizer.prose and not self.has_token_lists else ""
        self.is_verse = is_in_stanzas(sample)
        return tokenizer.for_language(learn_language(record, sample))

    def _start(self) -> str:
        texts, read, size = self.texts(), [], 0
        while size < SAMPLE and (text := next(texts, None)) is not None:
            read.append(text)
            size += len(text) + 1
        self._begun = chain(read, texts)
        return "\n".join(text[:SAMPLE] for text in read)[:SAMPLE]

    def texts(self) -> Iterator[str]:
        begun, self._begun = self._begun, None
        return begun or super().texts()
