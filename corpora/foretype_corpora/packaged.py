"""Data files that come with a dependency."""

from pathlib import Path

from foretype_corpora.errors import CorpusError


def packaged_file(package: str, name: str) -> Path:
    """Find a package's file without paying for the package's import."""
    from importlib.util import find_spec

    spec = find_spec(package)
    if spec and spec.origin and (path := Path(spec.origin).parent / name).is_file():
        return path
    raise CorpusError(f"The {package} package or its {name} is missing. Reinstall Foretype.")
