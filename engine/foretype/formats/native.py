"""The model file: a JSON header and raw arrays, opened by memory map. See docs/formats.md."""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from foretype.errors import ModelFileError
from foretype.lm.base import Component, LanguageModel, State
from foretype.ngram.model import NGramModel
from foretype.support.files import write_atomically
from foretype.text.vocabulary import Vocabulary

MAGIC = b"\x89FORETYP"
SUFFIX = ".foretype"
VERSION = 2
_PREFIX = struct.Struct("<8sIIQ")  # magic, version, CRC-32 of the header, length of the header
_ALIGNMENT = 64
_ROW = 4096  # words of 64 bits
_TYPES = frozenset(["|u1", "<u2", "<u4", "<u8", "<i4", "<i8", "<f4", "<f8"])


def _row_sums(data: memoryview) -> int:
    """Format 1's checksum: a CRC of the sums of 32 KiB rows, blind to the order within a row."""
    whole = len(data) // (8 * _ROW) * _ROW
    sums = np.frombuffer(data, "<u8", whole).reshape(-1, _ROW).sum(axis=1)
    return zlib.crc32(data[8 * whole :], zlib.crc32(sums.astype("<u8").tobytes()))


_CHECKSUMS: dict[int, Callable[[memoryview], int]] = {1: _row_sums, 2: xxhash.xxh3_64_intdigest}


def _padding(length: int) -> bytes:
    return bytes(-length % _ALIGNMENT)


def save(
    model: LanguageModel,
    path: str | os.PathLike[str],
    stamp: str | None = None,
    notes: Sequence[tuple[str, bool]] = (),
) -> None:
    """A `stamp` marks a cached model, which is private, and can be rebuilt if a crash spoils it.

    Its `notes` are what the user was told of its text, and whether each is of an unread file.
    """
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

    fields = {"stamp": stamp, "notes": notes, "model": model.state()}
    header = json.dumps(fields, default=describe).encode()
    header += b" " * len(_padding(_PREFIX.size + len(header)))

    def chunks() -> Iterator[bytes | memoryview]:
        yield _PREFIX.pack(MAGIC, VERSION, zlib.crc32(header), len(header)) + header
        for data in arrays:
            yield data
            yield _padding(len(data))

    try:
        cached = stamp is not None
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


def open_model(path: Path, stamp: str | None = None) -> LanguageModel:
    """Opens and checks a model file. With a `stamp`, the file must carry that one."""
    with _mapped(path) as data:
        return _read(data, path, stamp)


def read_stamp(path: Path) -> str | None:
    """A cached model's stamp, without reading its arrays."""
    with _mapped(path) as data:
        stamp: str | None = json.loads(_sections(data, path)[1])["stamp"]
        return stamp


def read_notes(path: Path) -> list[tuple[str, bool]]:
    with _mapped(path) as data:
        return list(json.loads(_sections(data, path)[1]).get("notes", ()))


@contextmanager
def _mapped(path: Path) -> Iterator[memoryview]:
    try:
        with path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        yield data
    except OSError as error:
        raise ModelFileError(f"Can't read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, LookupError, struct.error) as error:
        raise ModelFileError(
            f"{path} is damaged or cut short. Train it again, or restore it from a copy."
        ) from error


def _sections(data: memoryview, path: Path) -> tuple[int, bytes, memoryview]:
    """The format's version, the checked header and the arrays."""
    magic, version, checksum, length = _PREFIX.unpack_from(data)
    if magic != MAGIC:
        raise ModelFileError(f"{path} is damaged, or is not a Foretype model. Train it again.")
    if version not in _CHECKSUMS:
        raise ModelFileError(
            f"{path} has format {version}, and this Foretype reads up to format {VERSION}. "
            "Either it is damaged or it needs a newer Foretype."
        )
    header, body = bytes(data[_PREFIX.size :][:length]), data[_PREFIX.size + length :]
    if zlib.crc32(header) != checksum:
        raise ValueError("the header has changed")
    return version, header, body


def _read(data: memoryview, path: Path, stamp: str | None) -> LanguageModel:
    version, header, body = _sections(data, path)
    if stamp is not None and json.loads(header)["stamp"] != stamp:
        raise ModelFileError(f"{path} is out of date.")
    opened: dict[tuple[int, int], Any] = {}
    used = 0

    def revive(value: dict[str, Any]) -> Any:
        nonlocal used
        if "array" not in value:
            return value
        if value["array"] not in _TYPES:
            raise ValueError("not an array of numbers")
        if (key := (value["offset"], value["checksum"])) not in opened:
            array = np.ndarray(value["shape"], value["array"], body, value["offset"])
            end = value["offset"] + array.nbytes
            padding = _padding(array.nbytes)
            unchanged = _CHECKSUMS[version](body[value["offset"] : end]) == value["checksum"]
            if not unchanged or body[end : end + len(padding)] != padding:
                raise ValueError("an array has changed")
            used = max(used, end + len(padding))
            if not array.size:
                return array
            opened[key] = array
        return opened[key]

    state = json.loads(header, object_hook=revive)["model"]
    if used != len(body):
        raise ValueError("the length has changed")
    return restore(state)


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
