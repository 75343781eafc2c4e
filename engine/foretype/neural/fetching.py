"""Finds a network's files in a folder or the hub's cache, or downloads them, and loads them."""

from __future__ import annotations

import io
import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from foretype.errors import ModelFileError, require
from foretype.results import Progress, Report, silent

NeuralSource = bool | str | os.PathLike[str]
"""True for the default network, a name on the Hugging Face hub, or a folder."""

DEFAULT = "HuggingFaceTB/SmolLM2-135M"
_DEFAULT_MEGABYTES = 271
_FILES = ("config.json", "tokenizer.json", "model.safetensors")  # data alone, and never code
_LIBRARIES = ("huggingface_hub", "tokenizers")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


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
        """For where there is no one to ask."""
        command = "foretype download" + f" {self.name}" * (self.name != DEFAULT)
        return f"The neural part needs {self}. To fetch it, run: {command}"


def has_neural_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def neural_download(source: NeuralSource = True, *, ask_size: bool = False) -> Download | None:
    """What using a network would download, or None if it is on this machine.

    Only with `ask_size` is the hub contacted, for the size of a network other than the default.
    """
    if _on_disk(name := _name(source)):
        return None
    if name == DEFAULT or not ask_size:
        return Download(name, _DEFAULT_MEGABYTES if name == DEFAULT else None)
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        found = [get_hf_file_metadata(hf_hub_url(name, file), token=False) for file in _FILES]
    except Exception as error:
        raise _failure(name, error) from error
    return Download(name, round(sum(each.size or 0 for each in found) / 1e6))


def fetch_network(source: NeuralSource = True, report: Report = silent) -> Path:
    """The folder that holds the network. Once there is one, the hub is not contacted."""
    if folder := _on_disk(name := _name(source)):
        return folder
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    report(Progress(f"Downloading {neural_download(source, ask_size=True)}"))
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
        paths = [hf_hub_download(name, file, token=False, tqdm_class=Reporting) for file in _FILES]
    except Exception as error:
        raise cancelled[0] if cancelled else _failure(name, error) from error
    return Path(paths[-1]).parent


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


def _on_disk(name: str) -> Path | None:
    folder = Path(name).expanduser()
    if folder.is_dir() or not _HUB_NAME.fullmatch(name):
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
    if not (latest := cached / "refs" / "main").is_file():
        return None
    folder = cached / "snapshots" / latest.read_text("ascii")
    return folder if all((folder / file).is_file() for file in _FILES) else None


def _failure(name: str, cause: Exception) -> ModelFileError:
    """The hub's client raises errors of several libraries, with no common base."""
    return ModelFileError(
        f"Can't download {name}: {' '.join(str(cause).split())}\n"
        f"Check the name and the connection, or give a folder that holds {', '.join(_FILES)}."
    )


if TYPE_CHECKING:
    from foretype.lm.base import LanguageModel
    from foretype.neural.network import Network

_LOADED: WeakValueDictionary[Path, Network] = WeakValueDictionary()


def load_network(source: NeuralSource, report: Report = silent) -> Network:
    """While something still uses a network, loading it again costs nothing."""
    folder = fetch_network(source, report).resolve()
    report(Progress("Loading the neural part", 0.0))
    from foretype.neural.network import Network

    network = _LOADED[folder] = _LOADED.get(folder) or Network(folder)
    return network


def mixed_with(model: LanguageModel, source: NeuralSource, report: Report) -> LanguageModel:
    network = load_network(source, report)
    from foretype.neural.part import with_neural

    return with_neural(model, network)
