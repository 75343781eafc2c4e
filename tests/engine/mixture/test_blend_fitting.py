import pytest

import foretype

OTHER = "I do not like green eggs and ham. I like the green ship. Sam saw the eggs."
HELD_OUT = ["I like the old ship. Sam saw a zebra. The captain saw green eggs near London."]


def test_no_other_weights_predict_the_held_out_text_better(story):
    other = foretype.train([OTHER], 2)
    fitted = foretype.blend([story, other], tune=iter(HELD_OUT))
    tried = {
        share: foretype.blend([(story, share), (other, 100 - share)]).evaluate(HELD_OUT).perplexity
        for share in range(2, 100, 2)
    }
    assert fitted.evaluate(HELD_OUT).perplexity <= min(tried.values()) * (1 + 1e-5)
    assert fitted.weights[0] == pytest.approx(min(tried, key=tried.get) / 100, abs=0.02)


def test_the_weights_are_the_shares_of_two_languages():
    first, second = (foretype.train([word * 99], 1, "mle") for word in ("a ", "b "))
    fitted = foretype.blend([first, (second, 50)], tune=["a a a b"])
    assert fitted.weights == pytest.approx([0.75, 0.25], abs=1e-3)


def test_a_model_of_no_use_keeps_its_words(story):
    fitted = foretype.blend([story, foretype.train(["zzz " * 999], 1, "mle")], tune=HELD_OUT)
    assert fitted.weights[1] < 1e-3
    assert fitted.prob("zzz") > 0


def test_models_without_weights_weigh_the_same(story):
    assert foretype.blend([story, story]).weights == pytest.approx([0.5, 0.5])
    assert story.weights == [1]
    with pytest.raises(foretype.OptionError, match="load_blend"):
        foretype.blend(["austen", "alice"])
