import subprocess
import sys

import numpy as np
import pytest

import foretype
from engine.oracle import SAM
from foretype.support import capacity

TRAIN = """
import re, sys, foretype
model = foretype.train(sys.argv[1], 5, sys.argv[2], "whitespace")
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(model.tokens, len(model.vocabulary), 1024 * int(peak))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
@pytest.mark.parametrize("method", ["kneser-ney", "katz"])
def test_training_stays_within_the_memory_that_is_checked_for(method, tmp_path):
    random_words = np.random.default_rng(0).integers(0, 50_000, (20_000, 50))
    np.savetxt(tmp_path / "text.txt", random_words, "w%d")
    printed = subprocess.check_output([sys.executable, "-c", TRAIN, tmp_path / "text.txt", method])
    tokens, types, peak = map(int, printed.split())
    assert peak < capacity.memory_needed(tokens, types, 5)


def test_a_text_that_may_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(capacity, "memory_limit", lambda: 64 << 20)
    assert foretype.train(SAM, 5).order == 5
    with pytest.raises(foretype.SourceError, match="lower --order"):
        foretype.train(SAM * 10_000, 5)
