import io
from collections import namedtuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import foretype

TEXTS = ["I am Sam", None, "Sam I am", "I do not like green eggs and ham"]
COLUMNS = {"id": [1, 2, 3, 4], "body": TEXTS}
FRAME = pd.DataFrame(COLUMNS, index=[9, 7, 5, 3])
PLAIN = [text or "" for text in TEXTS]


def dataset():
    from datasets import Dataset  # slow to import

    return Dataset.from_dict(COLUMNS)


TABLES = {
    "dict": lambda: COLUMNS,
    "pandas": lambda: FRAME,
    "pandas with NA": lambda: FRAME.convert_dtypes(),
    "pandas in chunks": lambda: iter([FRAME[:2], FRAME[2:]]),
    "arrow": lambda: pa.table(COLUMNS),
    "arrow in batches": lambda: pa.table(COLUMNS).to_reader(3),
    "records": lambda: FRAME.to_dict("records"),
    "named tuples": lambda: FRAME.itertuples(),
    "dataset": dataset,
    "streamed dataset": lambda: dataset().to_iterable_dataset(),
}


@pytest.fixture(scope="module")
def model():
    return foretype.train(PLAIN, 2)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_gives_its_fields_text(model, table):
    assert foretype.train(table(), 2, field="body").score("I am") == model.score("I am")
    assert model.evaluate(table(), field="body") == model.evaluate(PLAIN)
    scores = model.score_many(table(), field="body")
    assert scores.logprob == pytest.approx(list(map(model.logprob, PLAIN)))


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("field", [None, "text"])
def test_a_table_without_the_field_is_refused_with_its_columns(model, table, field):
    for call in (foretype.train, model.evaluate, model.score_many):
        with pytest.raises(foretype.SourceError, match=r"field= one of .*'id', 'body'"):
            call(table(), field=field)


def test_the_only_column_or_the_one_named_text_needs_no_field(model):
    for table in ({"body": TEXTS}, FRAME.rename(columns={"body": "text"})):
        assert model.score_many(table).tokens.tolist() == [4, 0, 4, 9]


@pytest.mark.parametrize(
    "column",
    [
        TEXTS,
        FRAME["body"],
        FRAME["body"].astype("category"),
        np.array(TEXTS, object),
        pa.array(TEXTS),
        pa.chunked_array([TEXTS[:1], TEXTS[1:]]),
        [text and text.split() for text in TEXTS],
        [text and np.array(["<s>", "<s>", *text.split(), "</s>"]) for text in TEXTS],
        pa.array([text and text.split() for text in TEXTS]),
    ],
)
def test_a_column_gets_a_score_for_each_row(model, column):
    frame = pd.DataFrame(scores := model.score_many(column))
    assert frame.equals(pd.DataFrame(scores.to_dict()))
    assert frame["logprob"].tolist() == pytest.approx([model.score(t).logprob for t in PLAIN])
    assert frame["perplexity"].isna().tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    ("source", "field", "cause"),
    [
        ({"text": "one record"}, None, "column of texts, not str"),
        ({"text": {"a": "I am", "b": "Sam"}}, None, "column of texts, not dict"),
        ({"a": "I am", "b": "Sam"}, None, "several columns"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), None, "not DataFrame"),
        (FRAME, "id", "not int"),
        (FRAME.to_numpy(), "body", "no field 'body'"),
        ([(1, "I am Sam")], "body", "no field 'body'"),
        ([{"text": ["I am Sam", "Sam I am"]}], "text", "list of texts"),
        (io.StringIO("id,body\n1,I am Sam\n"), "body", "open file"),
        (io.BytesIO(b"I am Sam"), None, "not bytes"),
        ([[{"role": "user", "content": "Hi"}]], None, "token, not dict"),
        ([[["I", "am"], ["Sam"]]], None, "token, not list"),
        (FRAME[["body"]].dropna().to_numpy(), None, "table's rows"),
        (list(enumerate(PLAIN[2:])), None, "table's rows"),
        ([{"body": "I am"}, {"id": "a1"}], None, "no column 'body'"),
        ([("Good value",), ("Good value",), ("Bad",)], None, "table's rows"),
        ([(1, "Good"), (2, "Bad")], None, "table's rows"),
        (np.array("I am Sam"), None, "not ndarray"),
        ([np.array("I am Sam")], None, "not ndarray"),
        ([{"I", "am"}], None, "not set"),
        ([namedtuple("Row", "a b")("I am", "Sam")], None, "several columns"),
    ],
)
def test_what_is_not_text_is_refused_by_name(source, field, cause):
    with pytest.raises(foretype.SourceError, match=cause):
        foretype.train(source, field=field)


def test_texts_are_not_taken_for_tokens(model):
    with pytest.raises(foretype.Error, match="Expected a token, not the text 'I am Sam'"):
        model.logprob(PLAIN[:1])
    with pytest.raises(foretype.Error, match="Expected a token"):
        model.score_many([PLAIN[:1]])
    with pytest.raises(foretype.Error, match="not DataFrame"):
        model.logprob(FRAME)
    trips = foretype.train([["New York", "Oslo"], ["Oslo"]], 2, "mle")
    assert trips.logprob(["New York", "Oslo"]) == -1


def test_a_lazy_query_is_refused_by_name(model):
    with pytest.raises(foretype.SourceError, match="not LazyFrame"):
        model.score_many(pytest.importorskip("polars").LazyFrame(COLUMNS), field="body")


def test_a_prepared_text_keeps_its_markers():
    model = foretype.train(["<s> I am <unk> </s> <s> Sam I am </s>"], 2, "mle")
    assert set(model.vocabulary) == {"i", "am", "sam", "<unk>", "</s>"}
    assert model.prob("<unk>", ["am"]) == model.prob("I", ["<s>"]) == 1 / 2
    assert model.logprob("I am <UNK>") == model.score_many(["I am <unk>"]).logprob[0] == -2


def test_symbols_of_several_words_are_still_tokens():
    songs = ["Let It Be", "Here Comes the Sun", "Help"]
    assert foretype.train([songs, songs[::-1]], 2, "mle").prob("Help", [songs[1]]) == 1 / 2


def test_a_tables_names_are_not_taken_for_words(model):
    for call in (
        model.table,
        model.followers,
        lambda table: model.prob("am", table),
        lambda table: model.generate(avoid=table),
        foretype.Predictor(model).add_words,
    ):
        with pytest.raises(foretype.Error, match="not a whole DataFrame"):
            call(FRAME)


SAM = "<s> I am Sam </s>\n<s> Sam I am </s>\n<s> I do not like green eggs and ham </s>\n"


@pytest.mark.parametrize("tokenizer", ["words", "nltk", "whitespace"])
@pytest.mark.parametrize("text", [SAM, SAM.replace("\n", " \r\n"), SAM.replace("<s>", "<s> <s>")])
def test_markers_at_a_lines_ends_are_the_markers(tokenizer, text):
    model = foretype.train([text], 2, "mle", tokenizer)
    assert model.prob("I", ["<s>"]) == 2 / 3
    score = model.score("<s> I am Sam </s>")
    assert [(each.token, each.start) for each in score.tokens[:3]] == [
        ("I", 4),
        ("am", 6),
        ("Sam", 9),
    ]
    assert 2**score.logprob == pytest.approx(2 / 3 * 2 / 3 * 1 / 2 * 1 / 2)
    assert model.logprob("<s> I am Sam </s>") == pytest.approx(score.logprob)
    assert model.suggest("<s> I ")[0].text == "am"


def test_markers_may_touch_prose_or_letters_but_not_what_kenlm_reads():
    def tokens(tokenizer):
        return set(foretype.train(["<s>ab</s>"], tokenizer=tokenizer).vocabulary[2:])

    assert (tokens("words"), tokens("characters")) == ({"ab"}, {"a", "b"})
    assert tokens("whitespace") == {"<s>ab</s>"}


def test_marked_lines_are_not_joined_as_wrapped_ones():
    line = "<s> The ship sailed at dawn. The captain and the cook stood on the </s>\n"
    assert foretype.train([line * 6]).evaluate([line * 6]).sentences == 12


def test_the_vocabulary_holds_what_can_be_predicted(model):
    found = [word in model.vocabulary for word in ("sam", "</s>", "Sam", "<s>", ["sam"])]
    assert found == [True, True, False, False, False]
