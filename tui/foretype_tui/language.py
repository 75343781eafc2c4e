"""The `language` setting, which is that of the default model."""

from collections.abc import Mapping, Sequence
from typing import Any

from foretype_tui.settings import load_settings


def with_language(specs: Sequence[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options for loading these models. A text or a model file has a language of its own."""
    if "language" in options or all(spec.partition(":")[0] != "everyday" for spec in specs):
        return dict(options)
    language = load_settings().language
    return {**options, "language": language} if language else dict(options)
