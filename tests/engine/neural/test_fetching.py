import json
import os
import shutil
import subprocess
import sys
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import foretype
from foretype.neural import fetching

USE = """
import foretype
print(foretype.neural_download("some/tiny", ask_size=True))
predictor = foretype.Predictor(foretype.train(["the old ship"]), neural="some/tiny", report=print)
print(predictor.suggest("the old sh")[0].text)
"""


@pytest.fixture
def hub(tiny):
    """A stand-in for the hub on this machine. It lists what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path.rpartition("/")[2])
            content = (tiny / asked[-1]).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def run(code, address, home):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    env = kept | {"HF_ENDPOINT": address, "HF_HOME": str(home), "NO_PROXY": "127.0.0.1"}
    return subprocess.check_output([sys.executable, "-c", code], env=env, text=True)


def test_the_hub_is_not_contacted_to_say_that_a_network_is_missing(hub, tmp_path):
    address, asked = hub
    code = "import foretype; print(foretype.neural_download('some/tiny').advice)"
    assert "run: foretype download some/tiny" in run(code, address, tmp_path)
    assert not asked


def test_a_download_shows_its_progress_and_is_never_repeated(hub, tmp_path):
    address, asked = hub
    first = run(USE, address, tmp_path)
    assert first.startswith("some/tiny (0 MB) from the Hugging Face hub")
    assert "Downloading some/tiny', fraction=1" in first
    assert set(asked) == {"config.json", "tokenizer.json", "model.safetensors"}
    asked.clear()
    second = run(USE, address, tmp_path).splitlines()
    assert (second[0], second[-1][:4], asked) == ("None", "ship", [])


def test_a_missing_extra_names_the_command(story, monkeypatch):
    monkeypatch.setattr(fetching, "find_spec", lambda name: None)
    with pytest.raises(foretype.OptionError, match=r"pip install '\.\[neural\]'"):
        foretype.Predictor(story, neural=True)


def test_pickled_weights_are_not_loaded(story, tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "copy")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(foretype.ModelFileError, match=r"no model\.safetensors"):
        foretype.Predictor(story, neural=folder)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_file_gets_a_message(story, tiny, tmp_path, name):
    file = shutil.copytree(tiny, tmp_path / "copy") / name
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(foretype.ModelFileError, match="can't be loaded"):
        foretype.Predictor(story, neural=file.parent)


@pytest.mark.parametrize("change", [{"model_type": "gpt2"}, {"rope_scaling": {"factor": 2}}])
def test_another_architecture_is_refused(story, tiny, tmp_path, change):
    file = shutil.copytree(tiny, tmp_path / "copy") / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(foretype.ModelFileError, match=next(iter(change))):
        foretype.Predictor(story, neural=file.parent)
