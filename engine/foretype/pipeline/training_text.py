"""A text that is ready to be counted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foretype.errors import require
from foretype.ngram.counting import count_ngrams
from foretype.ngram.estimation import estimate
from foretype.ngram.fingerprint import Fingerprint
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import Smoothing
from foretype.results import Progress, Report, silent
from foretype.support.arrays import Ints, best, count_ids, gather
from foretype.text.case import is_evidence, is_opening
from foretype.text.spelling_training import CAPITAL_WEIGHT, learn_spelling, passages
from foretype.text.stream import Stream
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import FIRST_WORD, START_ID, UNKNOWN_ID, Vocabulary


@dataclass(frozen=True)
class TrainingText:
    name: str
    vocabulary: Vocabulary
    ids: Ints

    def ngram(
        self, order: int, method: Smoothing, prune: Sequence[int] = (), report: Report = silent
    ) -> NGramModel:
        report(Progress("Counting", 0.0))
        fingerprint = Fingerprint.of(self.ids)
        counts = count_ngrams(self.ids, self.vocabulary.size, order)
        report(Progress("Counting", 0.7))
        levels = estimate(counts, method, self.vocabulary.size - 1, prune)
        tokens = int(np.count_nonzero(self.ids != START_ID))
        return NGramModel(self.name, self.vocabulary, levels, method, tokens, fingerprint)


def choose_vocabulary(
    stream: Stream, tokenizer: Tokenizer, min_count: int = 1, size: int | None = None
) -> tuple[Vocabulary, Ints]:
    """The vocabulary, and the stream in its ids, with `<unk>` for the words left out."""
    for name, value in (("min_count", min_count), ("vocab_size", 1 if size is None else size)):
        require(isinstance(value, int) and value >= 1, f"{name} must be 1 or more, not {value!r}.")
    uses = count_ids(stream.ids, len(stream.spellings))
    tokens = tokenizer.normalise_all(stream.spellings)
    forms = _usual_forms(stream, tokens, uses, tokenizer) if tokenizer.folds_case else {}
    vocabulary = Vocabulary.of(
        tokenizer, [tokens[used] for used in np.flatnonzero(uses).tolist()], forms
    )
    ids = np.maximum(vocabulary.find_all(tokens), UNKNOWN_ID)
    if min_count > 1 or size is not None:
        counts = np.bincount(ids, uses, vocabulary.size).astype(float)
        counts[:FIRST_WORD] = counts[counts < min_count] = 0
        kept = best(counts, size or vocabulary.size)
        require(kept, f"No word occurs {min_count} times. Lower --min-count.")
        vocabulary = Vocabulary.of(tokenizer, [vocabulary.tokens[place] for place in kept], forms)
        ids = np.maximum(vocabulary.find_all(tokens), UNKNOWN_ID)
    if stream.gaps is not None:
        sample = replace(stream, ids=passages(stream.ids))
        vocabulary.speller = learn_spelling(sample, vocabulary, ids)
    return vocabulary, gather(ids, stream.ids)


def _usual_forms(
    stream: Stream, tokens: list[str], uses: Ints, tokenizer: Tokenizer
) -> dict[str, str]:
    opens = np.fromiter(map(is_opening, tokens), bool, len(tokens))
    opens[START_ID] = True
    leading = count_ids(stream.ids[1:][gather(opens, stream.ids[:-1])], len(tokens))
    votes: dict[str, float] = {}
    forms: dict[str, str] = {}
    plain: dict[str, int] = {}
    for spelling, token, total, led in zip(
        stream.spellings, tokens, uses.tolist(), leading.tolist(), strict=True
    ):
        if spelling == token or (form := tokenizer.tidy(spelling)) == token:
            plain[token] = plain.get(token, 0) + total
        elif count := total if led and is_evidence(form, leading=True) else total - led:
            votes[form] = votes.get(form, 0) + count * CAPITAL_WEIGHT
            rival = forms.setdefault(token, form)
            if (votes[form], form) > (votes[rival], rival):
                forms[token] = form
    return {token: form for token, form in forms.items() if votes[form] > plain.get(token, 0)}
