"""The model file: a JSON header and raw arrays, opened by memory map. See docs/formats.md."""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from foretype.errors import ModelFileError
from foretype.lm.base import Component, LanguageModel, State
from foretype.ngram.model import NGramModel
from foretype.support.files import any_private, write_atomically
from foretype.text.vocabulary import Vocabulary

MAGIC = b"\x89FORETYP"
SUFFIX = ".foretype"
VERSION = 3  # raise it for any new field, or an earlier release calls the file damaged
_PREFIX = struct.Struct("<8sIIQ")  # magic, version, CRC-32 of the header, length of the header
_ALIGNMENT = 64
_ROW = 4096  # words of 64 bits
_TYPES = frozenset(["|u1", "<u2", "<u4", "<u8", "<i4", "<i8", "<f4", "<f8"])


def _row_sums(data: memoryview) -> int:
    """Format 1's checksum: a CRC of the sums of 32 KiB rows, blind to the order within a row."""
    whole = len(data) // (8 * _ROW) * _ROW
    sums = np.frombuffer(data, "<u8", whole).reshape(-1, _ROW).sum(axis=1)
    return zlib.crc32(data[8 * whole :], zlib.crc32(sums.astype("<u8").tobytes()))


_xxh3 = xxhash.xxh3_64_intdigest
_CHECKSUMS: dict[int, Callable[[memoryview], int]] = {1: _row_sums, 2: _xxh3, 3: _xxh3}


def _padding(length: int) -> bytes:
    return bytes(-length % _ALIGNMENT)


def save(
    model: LanguageModel, path: str | os.PathLike[str], cache_entry: State | None = None
) -> None:
    """Writes a model file. One with a `cache_entry` is private, and need not survive a crash."""
    arrays: list[memoryview] = []
    described: dict[int, dict[str, Any]] = {}
    offset = 0

    def describe(array: Any) -> dict[str, Any]:
        nonlocal offset
        if id(array) not in described:
            little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            data = little.reshape(-1).view(np.uint8).data
            arrays.append(data)
            described[id(array)] = {
                "array": little.dtype.str,
                "shape": little.shape,
                "offset": offset,
                "checksum": _CHECKSUMS[VERSION](data),
            }
            offset += len(data) + len(_padding(len(data)))
        return described[id(array)]

    fields = {"cache": cache_entry, "model": model.state()}
    header = json.dumps(fields, default=describe).encode()
    header += b" " * len(_padding(_PREFIX.size + len(header)))

    def chunks() -> Iterator[bytes | memoryview]:
        yield _PREFIX.pack(MAGIC, VERSION, zlib.crc32(header), len(header)) + header
        for data in arrays:
            yield data
            yield _padding(len(data))

    try:
        cached = cache_entry is not None
        write_atomically(
            path,
            chunks(),
            private=cached,
            owner_only=model.vocabulary.private,
            durable=not cached,
            mapped=True,
        )
    except OSError as error:
        raise ModelFileError(f"Can't write {path}: {error.strerror}.") from error


class ModelFile:
    """A mapped file whose header has been checked. Its arrays are checked when they are read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._reading(), path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            magic, self._version, checksum, length = _PREFIX.unpack_from(data)
            if magic != MAGIC:
                raise ModelFileError(
                    f"{path} is damaged, or is not a Foretype model. Train it again."
                )
            if self._version not in _CHECKSUMS:
                raise ModelFileError(
                    f"{path} has format {self._version}, and this Foretype reads up to format "
                    f"{VERSION}. Either it is damaged or it needs a newer Foretype."
                )
            self._header = bytes(data[_PREFIX.size :][:length])
            self._arrays = data[_PREFIX.size + length :]
            if zlib.crc32(self._header) != checksum:
                raise ValueError("the header has changed")
            self.cache_entry: State | None = json.loads(self._header).get("cache")
        # The header has every array's checksum, so it stands for the whole file.
        self.identity = xxhash.xxh3_128_hexdigest(self._header)

    def read(self) -> LanguageModel:
        opened: dict[tuple[int, int], Any] = {}
        used = 0

        def revive(value: dict[str, Any]) -> Any:
            nonlocal used
            if "array" not in value:
                return value
            if value["array"] not in _TYPES:
                raise ValueError("not an array of numbers")
            start, checksum = key = value["offset"], value["checksum"]
            if key not in opened:
                array = np.ndarray(value["shape"], value["array"], self._arrays, start)
                end, padding = start + array.nbytes, _padding(array.nbytes)
                unchanged = _CHECKSUMS[self._version](self._arrays[start:end]) == checksum
                if not unchanged or self._arrays[end : end + len(padding)] != padding:
                    raise ValueError("an array has changed")
                used = max(used, end + len(padding))
                if not array.size:
                    return array
                opened[key] = array
            return opened[key]

        with self._reading():
            state = json.loads(self._header, object_hook=revive)["model"]
            if used != len(self._arrays):
                raise ValueError("the length has changed")
            return restore(state)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelFileError(f"Can't read {self.path}: {error.strerror}.") from error
        except (ValueError, TypeError, LookupError, struct.error) as error:
            raise ModelFileError(
                f"{self.path} is damaged or cut short. Train it again, or restore it from a copy."
            ) from error


@dataclass(frozen=True)
class FileReference:
    """What a model is pickled as, so that all the processes that get it share one memory map."""

    path: str
    identity: str

    def file(self) -> ModelFile:
        file = ModelFile(Path(self.path))
        if file.identity != self.identity:
            raise ModelFileError(f"{self.path} has changed since this model was opened from it.")
        return file

    def model(self) -> LanguageModel:
        self.file()  # also where this process has read it before
        return _read_once(self)


@lru_cache(maxsize=4)
def _read_once(reference: FileReference) -> LanguageModel:
    """A pool unpickles its model for every task, and reading one passes over all its arrays."""
    model = reference.file().read()
    model.vocabulary.private = any_private([reference.path])
    return model


def restore(state: State) -> LanguageModel:
    vocabulary = Vocabulary.restore(state["lexicon"])
    return (NGramModel.restore if state["kind"] == "ngram" else _mixture)(state, vocabulary)


def _mixture(state: State, vocabulary: Vocabulary) -> LanguageModel:
    """A plain model opens without these imports."""
    from foretype.mixture.blending import Blend, VocabularyAdapter
    from foretype.mixture.caches import Cache, ClassCache
    from foretype.mixture.factored import Factored
    from foretype.mixture.gate import Gate
    from foretype.mixture.languages import LanguagePart, Multilingual
    from foretype.mixture.model import Mixture

    kind = {"mixture": Mixture, "blend": Blend, "multilingual": Multilingual}[state["kind"]]
    size = vocabulary.size
    readers: dict[str, Callable[[State], Component]] = {
        "ngram": lambda part: NGramModel.restore(part, vocabulary),
        "widened": lambda part: VocabularyAdapter(restore(part["model"]), part["places"], size),
        "language": lambda part: LanguagePart(
            restore(part["model"]), part["places"], size, part["evidence"], part["row"]
        ),
        "factored": Factored.restore,
        "cache": Cache.restore,
        "class cache": ClassCache.restore,
    }
    parts, caches = (
        {f"{key} {n}": readers[part["kind"]](part) for n, part in enumerate(state[key])}
        for key in ("parts", "caches")
    )
    gate = Gate.restore(state["gate"], parts)
    adapting = state["adapting_gate"] and Gate.restore(state["adapting_gate"], parts | caches)
    unknown_words = state.get("unknown_words", 1)  # format 1 has none
    return kind(state["name"], vocabulary, parts, gate, caches, adapting, unknown_words)
