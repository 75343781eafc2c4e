import json
import os
import shutil
import subprocess
import sys
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import foretype
from foretype.neural import fetching

USE = """
import foretype
print(foretype.neural_download("some/tiny", ask_size=True))
show = lambda progress: print(repr(progress))
predictor = foretype.Predictor(foretype.train(["the old ship"]), neural="some/tiny", report=show)
print(predictor.suggest("the old sh")[0].text)
"""


@pytest.fixture
def hub(tiny):
    """A stand-in for the hub on this machine. It lists what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            revision, file = self.path.split("/")[-2:]
            asked.append(file)
            content = (tiny / file).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", "b" * 40 if revision == "main" else revision)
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


def pinned(tiny, code):
    digests = {file.name: sha256(file.read_bytes()).hexdigest() for file in tiny.iterdir()}
    return f"""
import foretype
from foretype.neural.fetching import PINS, Pin, fetch_network, load_network
PINS["some/tiny"] = Pin("a" * 40, 1, {digests})
try:
    print({code})
except foretype.ModelFileError as error:
    print(error)
"""


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-999], lambda data: data[:-999] + bytes(999)]
)
def test_a_pinned_network_is_checked_and_fetched_again(hub, tiny, tmp_path, damage):
    address, asked = hub
    fetch = pinned(tiny, "fetch_network('some/tiny')")
    folder = Path(run(fetch, address, tmp_path).strip())
    assert folder.name == "a" * 40  # though `main` has moved on
    weights = folder / "model.safetensors"
    weights.resolve().chmod(0o600)
    weights.write_bytes(damage(weights.read_bytes()))
    asked.clear()
    refusal = run(pinned(tiny, "load_network('some/tiny')"), address, tmp_path)
    assert "model.safetensors is damaged" in refusal
    assert refusal.endswith("run: foretype download some/tiny\n")
    assert not asked
    run(fetch, address, tmp_path)
    assert set(asked) == {"model.safetensors"}
    assert weights.read_bytes() == (tiny / "model.safetensors").read_bytes()


def test_a_download_that_differs_from_its_pin_is_refused(hub, tiny, tmp_path):
    other = shutil.copytree(tiny, tmp_path / "other")
    (other / "config.json").write_text("{}")
    refusal = run(pinned(other, "load_network('some/tiny')"), hub[0], tmp_path)
    assert "config.json that came for some/tiny is not the file" in refusal


METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": False}
SPACES = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
SPACES_BACK = {"type": "Replace", "pattern": {"String": "▁"}, "content": " "}
STRIP = {"type": "Strip", "content": " ", "start": 1, "stop": 0}


@pytest.mark.parametrize(
    "stages",
    [
        {"pre_tokenizer": METASPACE, "decoder": METASPACE},
        {
            "normalizer": {
                "type": "Sequence",
                "normalizers": [{"type": "Prepend", "prepend": "▁"}, SPACES],
            },
            "decoder": {"type": "Sequence", "decoders": [SPACES_BACK, {"type": "Fuse"}, STRIP]},
        },
    ],
)
def test_a_sentencepiece_tokenizer_is_refused_with_the_reason(story, tiny, tmp_path, stages):
    pieces = ["<unk>", "▁", "a", "b", "c", "▁a", "▁b", "▁c"]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    model = {"type": "BPE", "vocab": vocabulary, "merges": [["▁", letter] for letter in "abc"]}
    file = shutil.copytree(tiny, tmp_path / "copy") / "tokenizer.json"
    file.write_text(json.dumps({"version": "1.0", "model": model, **stages}))
    with pytest.raises(foretype.ModelFileError, match="as SentencePiece does"):
        foretype.Predictor(story, neural=file.parent)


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
