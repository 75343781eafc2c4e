import shutil
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the real cache, memory and settings."""
    folder = tmp_path / "foretype-home"
    monkeypatch.setenv("FORETYPE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference corpora are not beside the checkout")
    return SHARED_DATA


@pytest.fixture(scope="session")
def nltk_data(shared_data, tmp_path_factory):
    """A private copy, because NLTK refuses data that is group-writable or hard-linked."""
    folder = tmp_path_factory.mktemp("nltk") / "nltk_data"
    shutil.copytree(shared_data / "nltk_data", folder, copy_function=shutil.copyfile)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o700 if path.is_dir() else 0o600)
    return folder
