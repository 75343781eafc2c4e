import subprocess
import sys


def test_opening_a_model_needs_no_reader_of_texts():
    script = "import sys, foretype\nforetype.Model, foretype.load\nprint(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "foretype.model" in loaded
    assert not loaded & {"foretype.text.sources", "foretype_corpora.corpus", "numpy.random"}
