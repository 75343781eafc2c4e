"""Finds a network's files in a folder or the hub's cache, or downloads them, and loads them."""

from __future__ import annotations

import io
import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from foretype.errors import ModelFileError, require
from foretype.results import Progress, Report, silent

if TYPE_CHECKING:
    from foretype.lm.base import LanguageModel
    from foretype.neural.network import Network

NeuralSource = bool | str | os.PathLike[str]
"""True for the default network, a name on the Hugging Face hub, or a folder."""


class Pin(NamedTuple):
    """One revision of a network on the hub."""

    revision: str
    megabytes: int
    sha256: dict[str, str]  # by file


DEFAULT = "HuggingFaceTB/SmolLM2-135M"
# The mix with the counts was fitted on these weights: run benchmarks/tune_neural.py for others.
PINS = {
    DEFAULT: Pin(
        "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        271,
        {
            "config.json": "1d556eab73b69c7f11f64c557a2f9c6f440bd4c6b89bb2584a6b498c92603843",
            "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
            "model.safetensors": "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
        },
    )
}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")  # data alone, and never code
_LIBRARIES = ("huggingface_hub", "tokenizers")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_LOADED: WeakValueDictionary[Path, Network] = WeakValueDictionary()


@dataclass(frozen=True)
class Download:
    """What a user is to agree to."""

    name: str
    megabytes: int | None  # None if the hub was not asked

    def __str__(self) -> str:
        size = "" if self.megabytes is None else f" ({self.megabytes:,} MB)"
        return f"{self.name}{size} from the Hugging Face hub"

    @property
    def advice(self) -> str:
        """What to tell a user who can't be asked."""
        return f"The neural part needs {self}. To fetch it, run: {_command(self.name)}"


def has_neural_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def neural_download(source: NeuralSource = True, *, ask_size: bool = False) -> Download | None:
    """What using a network would download, or None if it is on this machine.

    Only with `ask_size` is the hub contacted, for the size of a network other than the default.
    """
    if _on_disk(name := _name(source)):
        return None
    return _download_of(name) if ask_size or name in PINS else Download(name, None)


def fetch_network(source: NeuralSource = True, report: Report = silent) -> Path:
    """The folder that holds the network. Only missing or damaged files are downloaded."""
    folder = _on_disk(name := _name(source))
    damaged = _damaged(name, folder) if folder else []
    if folder is None or damaged:
        folder = _download(name, damaged, report)
        if damaged := _damaged(name, folder):
            raise ModelFileError(
                f"The {damaged[0]} that came for {name} is not the file that Foretype expects. "
                f"Check any proxy or mirror (HF_ENDPOINT), then run: {_command(name)}"
            )
    return folder


def load_network(source: NeuralSource, report: Report = silent) -> Network:
    """The network, after any first download. While it is in use, loading it again costs nothing."""
    folder = _on_disk(name := _name(source)) or fetch_network(source, report)
    report(Progress("Loading the neural part", 0.0))
    from foretype.neural.network import Network

    if network := _LOADED.get(folder.resolve()):
        return network
    if damaged := _damaged(name, folder):
        raise ModelFileError(
            f"The network's {damaged[0]} is damaged. To fetch it again, run: {_command(name)}"
        )
    try:
        network = _LOADED[folder.resolve()] = Network(folder)
    except ModelFileError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        # A snapshot holds only links, and the hub's client would link to the same files again.
        advice = (
            f"Delete {folder.parents[1]}, then run: {_command(name)}"
            if _is_on_hub(name)
            else "Copy its files there again."
        )
        raise ModelFileError(
            f"The network in {folder} can't be loaded ({type(error).__name__}: {error}). {advice}"
        ) from error
    return network


def mixed_with(model: LanguageModel, source: NeuralSource, report: Report) -> LanguageModel:
    network = load_network(source, report)
    from foretype.neural.part import with_neural

    return with_neural(model, network)


def _name(source: NeuralSource) -> str:
    require(
        has_neural_extra(),
        "The neural part needs an extra. In Foretype's folder, run: pip install '.[neural]'",
    )
    require(
        source is True or isinstance(source, str | os.PathLike),
        f"neural must be True, a name on the Hugging Face hub or a folder, not {source!r}.",
    )
    if isinstance(source, bool | str):
        return DEFAULT if isinstance(source, bool) else source
    return str(Path(source).expanduser().absolute())  # so that it is not taken for a hub name


def _command(name: str) -> str:
    return "foretype download" if name == DEFAULT else f"foretype download {name}"


def _is_on_hub(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name)) and not Path(name).is_dir()


def _on_disk(name: str) -> Path | None:
    if not _is_on_hub(name):
        folder = Path(name).expanduser()
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise ModelFileError(
                f"There is no {missing[0]} in {folder}. Give a folder that holds "
                f"{', '.join(_FILES)}, or a name on the Hugging Face hub, such as {DEFAULT}."
            )
        return folder
    # The client reads this when it is first imported, which is here.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # The cache's layout is documented, and the client's own look-up is slow to import.
    from huggingface_hub.constants import HF_HUB_CACHE

    cached = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    if name in PINS:
        folder = cached / "snapshots" / PINS[name].revision
    elif (latest := cached / "refs" / "main").is_file():
        folder = cached / "snapshots" / latest.read_text("ascii")
    else:
        return None
    return folder if all((folder / file).is_file() for file in _FILES) else None


def _damaged(name: str, folder: Path) -> list[str]:
    """The files of a pinned network that are not as they were published."""
    from hashlib import file_digest

    def sha256(file: str) -> str:
        with (folder / file).open("rb") as opened:
            return file_digest(opened, "sha256").hexdigest()

    expected = PINS[name].sha256 if name in PINS and _is_on_hub(name) else {}
    return [file for file, digest in expected.items() if sha256(file) != digest]


def _download_of(name: str) -> Download:
    if name in PINS:
        return Download(name, PINS[name].megabytes)
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        found = [get_hf_file_metadata(hf_hub_url(name, file), token=False) for file in _FILES]
    except Exception as error:
        raise _failure(name, error) from error
    return Download(name, round(sum(each.size or 0 for each in found) / 1e6))


def _download(name: str, damaged: list[str], report: Report) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    report(Progress(f"Downloading {_download_of(name)}"))
    revision = PINS[name].revision if name in PINS else None
    cancelled: list[Exception] = []

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, **options: object) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float = 1) -> None:
            super().update(n)
            try:
                report(Progress(f"Downloading {name}", min(self.n / (self.total or 1), 1)))
            except Exception as error:
                cancelled.append(error)
                raise

    try:
        for file in _FILES:
            path = hf_hub_download(
                name,
                file,
                revision=revision,
                token=False,
                force_download=file in damaged,
                tqdm_class=Reporting,
            )
    except Exception as error:
        raise cancelled[0] if cancelled else _failure(name, error) from error
    return Path(path).parent


def _failure(name: str, cause: Exception) -> ModelFileError:
    """One error for the hub's client, which raises those of several libraries."""
    return ModelFileError(
        f"Can't download {name}: {' '.join(str(cause).split())}\n"
        f"Check the name and the connection, or give a folder that holds {', '.join(_FILES)}."
    )
