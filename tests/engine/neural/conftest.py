import json
from pathlib import Path

import pytest

from tiny_network import write_network


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return write_network(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def reference():
    return json.loads((Path(__file__).parents[2] / "fixtures/neural/reference.json").read_text())
