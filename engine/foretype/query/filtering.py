"""The perplexity by which `filter` ranks texts. It differs from `score`'s only for unknown words.

A model's `<unk>` stands for all unknown words together, so it can be likelier than most real words.
Taken as it is, it would make nonsense the best text of all.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.query.bulk import TextTotals, map_encoded
from foretype.support.arrays import Floats
from foretype.text.batches import EncodedTexts
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, UNKNOWN_ID, UNKNOWN_WORDS

_LEAST_DIFFERENCE = 3.0  # bits; an unknown word is at least so much likelier under `against`


def filter_perplexities(
    model: LanguageModel, batches: Iterable[Sequence[str]], against: LanguageModel | None = None
) -> Iterator[Floats]:
    """Lower is better, and a text with no tokens gets NaN.

    Given a model to rank `against`, it is the ratio of the two perplexities, which is 2 to the
    power of Moore and Lewis's difference of cross-entropies.
    """
    models = [model] if against is None else [model, against]
    names = [each.vocabulary.tokenizer.name for each in models]
    require(
        names[0] == names[-1],
        f"Models with different tokenizers ({', '.join(names)}) can't be compared. "
        "Give them the same --tokenizer.",
    )
    rarest = [_rarest_logprob(each) for each in models]
    words = np.fromiter(map(is_word, model.vocabulary.tokens), bool)

    def rank(texts: EncodedTexts) -> Floats:
        totals = TextTotals(texts)
        unknown = texts.ids[0] <= UNKNOWN_ID
        logprobs = totals.token_logprobs(model, texts.ids[0])
        np.minimum(logprobs, rarest[0], out=logprobs, where=unknown)
        if against is not None:
            other = totals.token_logprobs(against, texts.ids[1])
            np.minimum(other, rarest[1], out=other, where=texts.ids[1] <= UNKNOWN_ID)
            other[np.isinf(other)] = rarest[1]  # or one zero there would make a text the best
            logprobs -= other
            np.minimum(logprobs, -_LEAST_DIFFERENCE, out=logprobs, where=unknown)
        unknowns = totals.count(unknown)
        # Known punctuation around nonsense is no reason to trust it, so only words count.
        known = totals.count(words.take(texts.ids[0], mode="clip"))
        share = unknowns / np.maximum(unknowns + known, 1)
        surcharge = (share >= 0.5) * share * totals.tokens * np.log2(UNKNOWN_WORDS)
        return totals.perplexity(totals.of(logprobs) - surcharge)

    return map_encoded(rank, models, batches)


def _rarest_logprob(model: LanguageModel) -> float:
    """Of the least likely token that the model knows, with no context."""
    probs = model.next_distribution([]).over(range(END_ID, model.vocabulary.size))
    return float(np.log2(probs.min(where=probs > 0, initial=1)))
