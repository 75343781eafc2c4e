"""Loads a network, after checking that the extra is there to import."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from foretype.neural.fetching import NeuralSource, fetch_network
from foretype.results import Progress, Report, silent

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
