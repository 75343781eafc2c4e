import os
import shutil
from pathlib import Path

import pytest

_BESIDE_CHECKOUT = Path(__file__).resolve().parents[2] / "shared" / "data"
SHARED_DATA = Path(os.environ.get("FORETYPE_DATA", _BESIDE_CHECKOUT))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the real cache, memory and settings."""
    folder = tmp_path / "foretype-home"
    monkeypatch.setenv("FORETYPE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("no reference corpora: set FORETYPE_DATA to their folder")
    return SHARED_DATA


@pytest.fixture(scope="session")
def nltk_data(shared_data, tmp_path_factory):
    """A private copy, because NLTK refuses data that is group-writable or hard-linked."""
    folder = tmp_path_factory.mktemp("nltk") / "nltk_data"
    shutil.copytree(shared_data / "nltk_data", folder, copy_function=shutil.copyfile)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o700 if path.is_dir() else 0o600)
    return folder


def pytest_addoption(parser):
    parser.addoption(
        "--expected-skips",
        type=Path,
        metavar="FILE",
        help="fail a skipped test unless its reason holds one of this file's lines",
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return fail_unexpected_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_unexpected_skip((yield), collector.config)


def fail_unexpected_skip(report, config):
    listing = config.getoption("--expected-skips")
    if listing and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        lines = (config.invocation_params.dir / listing).read_text("utf-8").splitlines()
        if not any(line in reason for line in lines if line.strip()):
            report.outcome = "failed"
            report.longrepr = f"{reason}\nThis skip is not listed in {listing}."
    return report
