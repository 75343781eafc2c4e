"""Ranks the lines or records of some files, selects among them, and writes them out again."""

from __future__ import annotations

import codecs
import csv
import json
import math
import pickle
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, compress, groupby
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TypeVar

import numpy as np

from foretype.errors import SourceError, require
from foretype.lm.base import LanguageModel
from foretype.model import Model
from foretype.query.scoring import Scores, TextTotals, map_batches, score_batches
from foretype.support.arrays import Flags, Floats
from foretype.support.files import any_private
from foretype.text.sources import Shard, ShardBatch, Texts, copy_rows, open_compressed
from foretype.text.vocabulary import END_ID, UNKNOWN_ID, UNKNOWN_WORDS

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_DIFFERENCE = 3.0  # bits; an unknown word is at least so much likelier under `against`
_LETTER = re.compile(r"[^\W\d_](?!>)")  # but not the one in a marker


class Ranks(NamedTuple):
    perplexity: Floats  # of each text of a batch
    words: int  # in all of them
    unknown: int


def filter_perplexity(
    model: Model, texts: Iterable[Any], against: Model | None = None, field: str | None = None
) -> Floats:
    """The figure by which `foretype filter` ranks each text. Lower is better.

    It is the perplexity, but that nonsense and text without words never rank as good. A blank text
    gets NaN. With a model to rank `against`, it is the ratio of the two perplexities, which is 2 to
    the power of Moore and Lewis's difference of cross-entropies.
    """
    loaded = isinstance(model, Model) and isinstance(against, Model | None)
    require(loaded, "Expected a model, such as foretype.load(path).")
    given = Texts(texts, field)
    require(not given.are_token_lists, "Expected texts, not lists of tokens.")
    ranked = _rank_batches(model.lm, against.lm if against else None, given.batches())
    return np.concatenate([ranks.perplexity for ranks in ranked])


def _rank_batches(
    model: LanguageModel, against: LanguageModel | None, batches: Iterable[Sequence[str]]
) -> Iterator[Ranks]:
    """`<unk>` stands for all unknown words together, so it can be likelier than most real words.

    Taken as it is, it would make nonsense the best text of all.
    """
    models = [model] if against is None else [model, against]
    names = [each.vocabulary.tokenizer.name for each in models]
    require(
        names[0] == names[-1],
        f"Models with different tokenizers ({', '.join(names)}) can't be compared. "
        "Give them the same --tokenizer.",
    )
    rarest, words = [_rarest_logprob(each) for each in models], model.vocabulary.word_marks
    # A model of numbers or other symbols has no use for letters.
    needs_letters = any(map(_LETTER.search, model.vocabulary.tokens[END_ID + 1 :]))

    def rank(texts: TextTotals) -> Ranks:
        unknown = texts.ids[0] <= UNKNOWN_ID
        logprobs = texts.columns(model, texts.ids[0]).logprob
        np.minimum(logprobs, rarest[0], out=logprobs, where=unknown)
        if against is not None:
            other = texts.columns(against, texts.ids[1]).logprob
            np.minimum(other, rarest[1], out=other, where=texts.ids[1] <= UNKNOWN_ID)
            other[np.isinf(other)] = rarest[1]  # or one zero there would make a text the best
            logprobs -= other
            np.minimum(logprobs, -_LEAST_DIFFERENCE, out=logprobs, where=unknown)
        unknowns = texts.count(unknown)
        # Known punctuation around nonsense is no reason to trust it, so only words count.
        counted = unknowns + texts.count(words.take(texts.ids[0], mode="clip"))
        share = unknowns / np.maximum(counted, 1)
        surcharge = np.where(share >= 0.5, share, 0) * texts.tokens * np.log2(UNKNOWN_WORDS)
        perplexity = texts.perplexity(texts.of(logprobs) - surcharge)
        return Ranks(perplexity, int(counted.sum()), int(unknowns.sum()))

    for texts, ranks in _with_results(batches, lambda each: map_batches(rank, models, each)):
        if needs_letters:
            wordless = ~np.fromiter(map(_LETTER.search, texts), bool, len(texts))
            ranks.perplexity[wordless] += math.inf  # a blank text stays NaN
        yield ranks


def _rarest_logprob(model: LanguageModel) -> float:
    """The log-probability, with no context, of the least likely token that the model knows."""
    probs = model.next_distribution([]).over(range(END_ID, model.vocabulary.size))
    return float(np.log2(probs.min(where=probs > 0, initial=1)))


def _with_results(
    items: Iterable[Item], work: Callable[[Iterator[Item]], Iterator[Result]]
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, for work that reads ahead.

    If reading fails, what came before is given first. `tee` would lose that, and would hold on to
    dozens of batches that are done with.
    """
    waiting: deque[Item] = deque()
    failures: list[SourceError] = []

    def read() -> Iterator[Item]:
        try:
            for item in items:
                waiting.append(item)
                yield item
        except SourceError as error:
            failures.append(error)

    yield from ((waiting.popleft(), result) for result in work(read()))
    if failures:
        raise failures[0]


def _texts(parts: Iterable[ShardBatch]) -> Iterator[list[str]]:
    return (part.batch.texts for part in parts)


def score_records(model: Model, parts: Iterable[ShardBatch]) -> Iterator[tuple[ShardBatch, Scores]]:
    return _with_results(parts, lambda each: score_batches(model.lm, _texts(each)))


# Selecting


class Judged(NamedTuple):
    part: ShardBatch
    ranks: Ranks
    keep: Flags


def judge_records(
    model: Model,
    against: Model | None,
    parts: Iterable[ShardBatch],
    limits: tuple[float, float] | None,
) -> Iterator[Judged]:
    """Keeps the records within the lowest and highest perplexity, or with no `limits`, all."""
    other = against.lm if against else None
    for part, ranks in _with_results(parts, lambda at: _rank_batches(model.lm, other, _texts(at))):
        keep = np.full(len(ranks.perplexity), True)
        if limits:
            keep = (ranks.perplexity >= limits[0]) & (ranks.perplexity <= limits[1])
        keep[list(part.batch.bad)] = False
        yield Judged(part, ranks, keep)


def keep_best(judged: Iterable[Judged], share: float) -> Iterator[Judged]:
    """Keeps the best `share` of the kept records that have text; of equal ones, the earlier.

    Nothing can be passed on until all is scored, so the records wait in a temporary file.
    """
    with TemporaryFile() as spool, TemporaryFile() as scores:
        emptied = []
        for part, ranks, keep in judged:
            keep &= ~np.isnan(ranks.perplexity)
            pickle.dump((replace(part.batch, texts=[]), ranks, keep), spool)
            scores.write(ranks.perplexity[keep].data)
            emptied.append((part.shard, part.records))
        limit, ties, total = -math.inf, 0, scores.tell() // np.dtype(float).itemsize
        if count := math.floor(share * total + 0.5):
            scores.flush()
            stored = np.memmap(scores, float)
            stored.partition(count - 1)
            limit = stored[count - 1]
            ties = int(np.count_nonzero(stored[:count] == limit))
        spool.seek(0)
        for shard, records in emptied:
            batch, ranks, eligible = pickle.load(spool)
            keep = eligible & (ranks.perplexity < limit)
            tied = np.flatnonzero(eligible & (ranks.perplexity == limit))[:ties]
            keep[tied], ties = True, ties - len(tied)
            yield Judged(ShardBatch(shard, records, batch), ranks, keep)


@dataclass
class Summary:
    records: int = 0
    kept: int = 0
    bad: int = 0
    words: int = 0
    unknown: int = 0
    worst: float = 0.0  # the highest perplexity among those kept

    def add(self, judged: Judged) -> None:
        part, ranks, keep = judged
        self.records += len(keep)
        self.kept += int(keep.sum())
        self.bad += len(part.batch.bad)
        self.words += ranks.words
        self.unknown += ranks.unknown
        self.worst = float(np.fmax.reduce(ranks.perplexity[keep], initial=self.worst))


# Writing


def with_one_header(parts: Iterable[ShardBatch]) -> Iterator[ShardBatch]:
    """The parts, for one output. A file without records may have any header."""
    headers = set()
    for part in parts:
        if part.batch.raw:
            headers.add(part.records.header.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n"))
        if len(headers) > 1:
            raise SourceError(
                f"{part.records.name} has another header or encoding than the first source, so "
                "their records can't share one output. Give -o FOLDER, and no --rejects."
            )
        yield part


class RecordWriter:
    """Writes the kept records, or the `rejected` ones, as they were stored and under one header."""

    def __init__(
        self, write: Callable[[bytes], object], annotate: str | None, rejected: bool = False
    ) -> None:
        self._write, self._annotate, self._rejected = write, annotate, rejected
        self._header: bytes | None = b""  # until it has been written
        self._line_end = b""  # that the last record lacks; it gets one only if another follows

    def add(self, judged: Judged) -> None:
        part, ranks, keep = judged
        header, records = part.records.header, part.batch.raw
        if self._annotate:
            header, records = _annotated(part, self._annotate, ranks.perplexity.tolist())
        if self._header is not None:
            self._header = header or self._header
        if records:
            self.close()
        if chosen := list(compress(records, (keep != self._rejected).tolist())):
            self._write(b"".join([self._line_end, *chosen]))
            ends = tuple(end.encode(_codec(part)) for end in "\n\r")
            self._line_end = b"" if chosen[-1].endswith(ends) else ends[0]

    def close(self) -> None:
        """Writes the header, if no record has brought it."""
        self._write(self._header or b"")
        self._header = None


def _codec(part: ShardBatch) -> str:
    """A codec that reads the records' line ends and separators, and gives their bytes back."""
    named = codecs.lookup(part.records.encoding or "utf-8").name
    return named if named.startswith(("utf-16", "utf-32")) else "utf-8"


def _annotated(part: ShardBatch, field: str, figures: list[float]) -> tuple[bytes, list[bytes]]:
    """The header and the records, with each one's figure as a last field, cell or column."""
    records, codec = part.records, _codec(part)
    errors = "surrogateescape" if codec == "utf-8" else "surrogatepass"
    separator = records.separator or ("," if records.format == "csv" else "\t")
    header = records.header.decode(codec, errors)

    def cells(rows: str) -> list[str]:
        return [[], *csv.reader(rows.splitlines(keepends=True), delimiter=separator)][-1]

    def extended(raw: bytes, figure: float) -> bytes:
        text = raw.decode(codec, errors)
        body, value = text.rstrip("\r\n"), repr(figure) if math.isfinite(figure) else ""
        if records.format in ("jsonl", "parquet"):
            longer = _with_field(body, field, value or "null")
        else:  # a row may leave out its last cells
            missing = max(len(names) - len(cells(body)), 0) if names else 0
            longer = body + separator * (missing + 1) + value
        return (longer + text[len(body) :]).encode(codec, errors) if body.strip() else raw

    if names := cells(header.removeprefix("\ufeff")):
        require(field not in names, f"{records.name} has a column {field!r}. Choose another name.")
        body = header.rstrip("\r\n")
        header = body + separator + field + header[len(body) :]
    return header.encode(codec, errors), [
        raw if place in part.batch.bad else extended(raw, figure)
        for place, (raw, figure) in enumerate(zip(part.batch.raw, figures, strict=True))
    ]


def _with_field(record: str, field: str, value: str) -> str:
    """A JSON object with one more field. A figure from an earlier run gives way to it."""
    if not (body := record.rstrip()).endswith("}") and value == "null":
        return record  # a blank line, or a stray value among objects
    require(body.endswith("}"), "--annotate needs records that are JSON objects.")
    if f'"{field}"' in body and field in (fields := json.loads(body, strict=False)):
        is_figure = isinstance(fields[field], float | None)
        require(is_figure, f"The records have a field {field!r}. Choose another name.")
        return json.dumps(fields | {field: json.loads(value)})
    body = body[:-1].rstrip()
    return f'{body}{"" if body.endswith("{") else ","}"{field}":{value}}}'


@contextmanager
def _created(path: Path, shards: Sequence[Shard]) -> Iterator[IO[bytes]]:
    """A file for the shards' records, which is private if they are."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600 if any_private(shard.source for shard in shards) else 0o666)
    with path.open("wb") as file:
        yield file


@contextmanager
def file_writer(
    path: Path, shards: Sequence[Shard], annotate: str | None, rejected: bool = False
) -> Iterator[RecordWriter]:
    """A writer to a file, compressed if its name says so."""
    with _created(path, shards) as file, open_compressed(file, path.name, "wb") as stream:
        writer = RecordWriter(stream.write, annotate, rejected)
        yield writer
        writer.close()


def write_shards(judged: Iterable[Judged], folder: Path, annotate: str | None) -> None:
    """Writes what is kept of each shard to a file of its name and format."""
    for shard, own in groupby(judged, lambda each: each.part.shard):
        _write_shard(shard, own, folder / shard.name, annotate)


def _write_shard(shard: Shard, judged: Iterator[Judged], path: Path, annotate: str | None) -> None:
    empty = next(judged)
    if empty.part.records.format != "parquet":
        with file_writer(path, [shard], annotate) as writer:
            for each in chain([empty], judged):
                writer.add(each)
        return
    keep, figures = [], []
    for each in judged:
        keep += each.keep.tolist()
        figures += each.ranks.perplexity.tolist()
    if shard.finished:
        with _created(path, [shard]) as file:
            copy_rows(Path(shard.source), file, keep, (annotate, figures) if annotate else None)
