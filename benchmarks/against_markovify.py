"""Raw prose to a model, and sentences as text, beside markovify."""

import markovify

import foretype
import inputs
from timing import Row, agree, in_turns

SENTENCES = 10_000


def rows(order: int):
    prose = inputs.brown_prose()

    def theirs() -> markovify.Text:
        return markovify.Text(prose.read_text("utf-8"), state_size=order - 1, well_formed=False)

    times = in_turns(theirs, lambda: foretype.train(prose, order), 5)
    yield Row(f"prose → model: Brown, order {order}", "markovify", *times)

    peer, model = theirs().compile(), foretype.train(prose, order)

    def their_sentences() -> list[str]:
        return [peer.make_sentence(test_output=False) for _ in range(SENTENCES)]

    def our_sentences() -> list[str]:
        return [sentence.text for sentence in model.generate(count=SENTENCES)]

    # The two cut sentences differently, and ours are drawn again when a quote is left open.
    words = [len(" ".join(make()).split()) / SENTENCES for make in (their_sentences, our_sentences)]
    agree("words a sentence", *words, tolerance=0.25)
    note = "{:.1f} and {:.1f} words a sentence; ours is scaled to as many words".format(*words)
    their_times, our_times = in_turns(their_sentences, our_sentences, 7)
    times = their_times, [each * words[0] / words[1] for each in our_times]
    yield Row(f"10,000 sentences: Brown, order {order}", "markovify, compiled", *times, note=note)
