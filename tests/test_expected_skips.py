import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("code", "passes"),
    [
        ("def test_it(): pytest.skip('no printer here')", True),
        ("def test_it(): pytest.skip('no scanner here')", False),
        ("@pytest.mark.skip(reason='no scanner here')\ndef test_it(): ...", False),
        ("pytest.skip('no scanner here', allow_module_level=True)", False),
    ],
    ids=["listed", "in a test", "by a mark", "a whole file"],
)
def test_only_a_listed_skip_passes(code, passes, tmp_path):
    folder = tmp_path / "project" / "tests"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), folder)
    (folder / "test_it.py").write_text(f"import pytest\n{code}\n")
    (folder / "skips").write_text("no printer\n\n")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--expected-skips=skips"],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode == 0) == passes, run.stdout
    assert ("not listed" in run.stdout) != passes
