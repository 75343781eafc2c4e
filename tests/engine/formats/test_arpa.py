import gzip
import math
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import foretype
from engine.oracle import METHODS, corpus, histories, lines, total

TRAIN, TEST = corpus(1, 300, 80), corpus(2, 25, 100)
LMPLZ = shutil.which("lmplz", path=Path(__file__).parents[3] / ".bench" / "kenlm" / "bin")
SMALL = """\\data\\
ngram 1=5
ngram 2=3

\\1-grams:
-99\t<s>\t-0.3
-0.7\t</s>
-1.2\t<unk>\t0
-0.4\ta\t-0.2
-0.6\tb\t0

\\2-grams:
-0.2\t<s> a
-0.3\ta b
-0.1\tb </s>

\\end\\
"""


def by_back_off(text, sentences):
    """Base-10 log-probabilities, straight from the format's definition."""
    entries, order = {}, 0
    for line in text.splitlines():
        fields = line.split()
        if line.endswith("-grams:"):
            order = int(line[1])
        elif order and len(fields) > order:
            entries[tuple(fields[1 : order + 1])] = (
                float(fields[0]),
                sum(map(float, fields[order + 1 :])),
            )
    entries.setdefault(("<unk>",), (-100, 0))

    def logprob(gram):
        if gram in entries:
            return entries[gram][0]
        return entries.get(gram[:-1], (0, 0))[1] + logprob(gram[1:])

    return [
        logprob(tuple(w if (w,) in entries else "<unk>" for w in [*context, token][-order:]))
        for context, token in histories(sentences)
    ]


def logs(model, text):
    return [token.logprob * math.log10(2) for token in model.score(text).tokens]


def by_kenlm(path, sentences):
    theirs = pytest.importorskip("kenlm").Model(str(path))
    return [score for each in sentences for score, _, _ in theirs.full_scores(" ".join(each))]


@pytest.mark.parametrize("order", [1, 2, 3, 5, 8])
@pytest.mark.parametrize("method", METHODS[1:])
def test_an_export_scores_the_same(method, order, tmp_path):
    model, path = foretype.train(TRAIN, order, method), tmp_path / "m.arpa"
    model.export(path)
    sentences = TEST + TRAIN[:9]
    wanted = pytest.approx(logs(model, lines(sentences)), abs=1e-4)
    assert by_back_off(path.read_text(), sentences) == wanted
    assert logs(foretype.load(path), lines(sentences)) == wanted


@pytest.mark.parametrize(
    "options",
    [
        *({"smoothing": name} for name in METHODS[1:]),
        {"order": 1},
        {"order": 5, "prune": 1},
        {"min_count": 3},
    ],
    ids=str,
)
def test_kenlm_scores_an_export_the_same(options, tmp_path):
    model = foretype.train(TRAIN, **options)
    model.export(tmp_path / "m.arpa")
    assert by_kenlm(tmp_path / "m.arpa", TEST) == pytest.approx(logs(model, lines(TEST)), abs=1e-4)


@pytest.mark.parametrize(
    ("source", "tokenizer", "text"),
    [
        (
            [["a\vb", "c\xa0d", "<U+0020>", "e f", "\\end\\"]] * 2,
            "whitespace",
            "c\xa0d <U+0020> \\end\\",
        ),
        (["a b\tc\vd\xa0e"], "characters", "a b\vd\xa0e\t"),
    ],
    ids=["tokens", "characters"],
)
def test_tokens_that_hold_spaces(source, tokenizer, text, tmp_path):
    model, path = foretype.train(source, tokenizer=tokenizer), tmp_path / "m.arpa"
    model.export(path)
    again = foretype.load(path, tokenizer=tokenizer)
    assert again.vocabulary == model.vocabulary
    assert logs(again, text) == pytest.approx(logs(model, text), abs=1e-4)
    spelled = [
        "".join(f"<U+{ord(c):04X}>" if c in " \t\v<" else c for c in token.token)
        for token in model.score(text).tokens[:-1]
    ]
    assert by_kenlm(path, [spelled]) == pytest.approx(logs(model, text), abs=1e-4)


@pytest.mark.parametrize("smoothing", ["mle", "mixture"])
def test_what_arpa_cannot_express_is_refused(smoothing, tmp_path):
    with pytest.raises(foretype.OptionError, match=smoothing):
        foretype.train(TRAIN[:20], 2, smoothing).export(tmp_path / "m.arpa")
    assert not (tmp_path / "m.arpa").exists()


def test_a_weight_is_read_as_python_reads_it(tmp_path):
    dice = random.Random(1)
    weights = ["0", "-0", "-5", "-5.", "-.5", "-99", "-12.25", "-1e-3", "-1.5E+1", "-inf", "+0.0"]
    weights += [f"{-dice.random() * 11:.{places}f}" for places in range(40) for _ in range(5)]
    listed = "".join(f"{weight}\tw{n}\n" for n, weight in enumerate(weights))
    text = f"\\data\\\nngram 1={len(weights) + 2}\n\\1-grams:\n-1 <s>\n-1 </s>\n{listed}\\end\\\n"
    (tmp_path / "m.arpa").write_text(text)
    model = foretype.load(tmp_path / "m.arpa")
    for n, weight in enumerate(weights):
        assert model.prob(f"w{n}") == pytest.approx(10 ** float(weight), rel=1e-13, abs=0)


@pytest.mark.parametrize("weight", ["-", "-0,4", "-0.4!", "-0.123456789x", "-0.4.", "-0.:", "--1"])
def test_a_weight_that_is_no_number_is_refused(weight, tmp_path):
    (tmp_path / "m.arpa").write_text(SMALL.replace("-0.4", weight))
    with pytest.raises(foretype.ModelFileError, match="not a number"):
        foretype.load(tmp_path / "m.arpa")


@pytest.mark.parametrize("compress", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        SMALL.replace("\t", " "),
        SMALL.replace("1=5", " 1=     5"),
        SMALL.replace("1=5", "1=4").replace("-1.2\t<unk>\t0\n", ""),
        SMALL.replace("\t0\n", "\n"),
        SMALL.replace("\n", "\r\n"),
        "Made by some toolkit\n\n" + SMALL.rstrip(),
        "\ufeff" + SMALL.replace("-0.2\t<s>", "-2E-1\t<s>"),
        "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-0.3 </s>\n-0.3 a\n\n\\end\\\n",
    ],
    ids=["clean", "spaces", "padded", "no unk", "no weights", "crlf", "preamble", "bom", "order 1"],
)
def test_dialects(text, compress, tmp_path):
    path = tmp_path / "model"
    path.write_bytes(compress(text.encode()))
    sentences = [["a", "b"], ["b", "a", "a", "new"]]
    assert logs(foretype.load(path), lines(sentences)) == pytest.approx(
        by_back_off(text, sentences), abs=1e-5
    )


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz"])
def test_a_loaded_model_does_what_any_other_does(suffix, tmp_path):
    original = foretype.train(TRAIN)
    original.export(tmp_path / f"m.arpa{suffix}")
    foretype.load(tmp_path / f"m.arpa{suffix}").save(tmp_path / "m.foretype")
    model = foretype.load(tmp_path / "m.foretype")
    assert total(model, ["w0", "w1"]) == pytest.approx(1, abs=1e-5)
    assert [s.prob for s in model.suggest("w0 w")] == pytest.approx(
        [s.prob for s in original.suggest("w0 w")], rel=1e-5
    )
    assert model.explain("w0 w1 w70").prob == pytest.approx(
        original.prob("w70", ["w0", "w1"]), rel=1e-5
    )
    assert all(sentence.text for sentence in model.generate(count=70, seed=1))
    assert "w9" in model.generate(seed=1, include=["w9"])[0].text.split()
    assert foretype.Predictor(model).suggest("w0 ")
    with pytest.raises(foretype.OptionError, match="counts"):
        model.reestimate(smoothing="katz")


@pytest.mark.skipif(not LMPLZ, reason="lmplz is not built")
@pytest.mark.parametrize("pruning", [[], ["--prune", "0", "0", "1"]], ids=["whole", "pruned"])
def test_from_lmplz(pruning, tmp_path):
    command = [LMPLZ, "-o", "4", "-S", "40M", "-T", tmp_path, "--discount_fallback", *pruning]
    made = subprocess.run(command, input=lines(TRAIN), capture_output=True, text=True, check=True)
    (tmp_path / "k.arpa").write_text(made.stdout)
    found = logs(foretype.load(tmp_path / "k.arpa"), lines(TEST))
    assert found == pytest.approx(by_back_off(made.stdout, TEST), abs=1e-5)


@pytest.mark.skipif(not shutil.which("irstlm"), reason="IRSTLM is not installed")
@pytest.mark.parametrize("method", ["wb", "sb"])
def test_from_irstlm(method, tmp_path):
    (tmp_path / "in.txt").write_text(lines(["<s>", *sentence, "</s>"] for sentence in TRAIN))
    command = ["irstlm", "tlm", "-tr=in.txt", "-n=3", f"-lm={method}", "-o=i.arpa"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    model = foretype.load(tmp_path / "i.arpa")
    wanted = by_back_off((tmp_path / "i.arpa").read_text(), TEST)
    assert logs(model, lines(TEST)) == pytest.approx(wanted, abs=1e-5)
    assert all(sentence.text for sentence in model.generate(count=5, seed=1))


@pytest.mark.parametrize("compress", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_every_truncation_is_refused(compress, tmp_path):
    data, path = compress(SMALL.rstrip().encode()), tmp_path / "m.arpa"
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(foretype.ModelFileError, match=r"m\.arpa"):
            foretype.load(path)


def test_a_mangled_file_is_refused_or_works(tmp_path):
    dice, path = random.Random(1), tmp_path / "m.arpa"
    foretype.train(corpus(1, 3, 3, 3)).export(path)
    sound = path.read_bytes()
    junk = [
        b"",
        b"\n",
        b"\t",
        b"\0",
        b"\xff",
        b"9",
        b"-",
        b"e9",
        b"nan",
        b"inf",
        b"<s>",
        b"\\",
        b"w1",
    ]
    refused = 0
    for _ in range(1200):
        at, rows = dice.randrange(len(sound)), sound.split(b"\n")
        first, second = dice.sample(range(len(rows)), 2)
        rows[first], rows[second] = rows[second], dice.choice([rows[first], rows[second]])
        spliced = sound[:at] + dice.choice(junk) + sound[at + dice.choice([0, 1, 1, 9]) :]
        path.write_bytes(data := dice.choice([spliced, b"\n".join(rows)]))
        try:
            model = foretype.load(path)
        except foretype.ModelFileError:
            refused += 1
            continue
        assert not math.isnan(model.score("w0 w1 new").logprob), data
        assert all(math.isfinite(each.prob) for each in model.suggest("w0 ")), data
        assert len(model.generate(seed=1)) == 1
    assert refused > 600
