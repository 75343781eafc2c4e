"""Divides a text's sentences into parts for training, tuning and testing."""

from collections.abc import Sequence

from foretype.results import Report, silent
from foretype.text.language_names import Languages
from foretype.text.language_reading import LanguageReader
from foretype.text.sources import Source, split_indices
from foretype.text.stream import Stream


def split(
    source: Source,
    ratio: Sequence[float] = (80, 10, 10),
    *,
    striped: bool = False,
    tokenizer: str | None = None,
    language: Languages | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> tuple[list[list[str]], ...]:
    """A source's sentences as token lists, divided in a ratio: in runs, or `striped`."""
    reader = LanguageReader(source, encoding, field, report)
    rules = reader.tokenizer(tokenizer, language)
    parts = split_stream(reader.stream(rules), ratio, striped)
    counted = rules.normalise_all(parts[0].spellings)
    return tuple(Stream(part.ids, counted).token_lists() for part in parts)


def split_stream(stream: Stream, ratio: Sequence[float], striped: bool) -> list[Stream]:
    parts = split_indices(len(stream.sentence_starts()), ratio, striped)
    return [stream.select(part) for part in parts]
