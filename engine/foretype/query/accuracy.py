"""How often the next token is the first suggestion, and among the first five."""

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.results import Progress, Report
from foretype.support.arrays import Floats, Ints, best, distinct, in_parallel
from foretype.text.vocabulary import END_ID, FIRST_WORD, START_ID, sentence_blocks

_TOP = 5
_BLOCK = 1 << 15
_FLOORS = (0.06, 0.02, 0.005, 0.001)  # probabilities; each is tried on what is still undecided
_ROUNDING = 1e-12


def top_accuracy(model: LanguageModel, ids: Ints, report: Report) -> tuple[float, float]:
    model = model.with_fallback
    leaders: dict[tuple[int, ...], list[int]] = {}
    blocks = sentence_blocks(ids, _BLOCK)
    top1 = top5 = 0
    settled = in_parallel(lambda block: _ranks_in_bulk(model, ids[block]), blocks)
    for block, (ranks, unsettled) in zip(blocks, settled, strict=True):
        report(Progress("Ranking next words", block.start / len(ids)))
        for done, position in enumerate((unsettled + block.start).tolist(), 1):
            if done % 2000 == 0:
                report(Progress("Ranking next words", position / len(ids)))
            history = ids[max(position - model.context_length, 0) : position].tolist()
            if (found := leaders.get(key := tuple(history))) is None:
                words = range(FIRST_WORD, model.vocabulary.size)
                found = best(model.next_distribution(history).over(words), _TOP)
                if model.context_length < model.order:  # or else histories seldom repeat
                    leaders[key] = found
            if (place := ids.item(position) - FIRST_WORD) in found:
                ranks[position - block.start] = found.index(place)
        top1 += int(np.count_nonzero(ranks == 0))
        top5 += int(np.count_nonzero(ranks < _TOP))
    guessed = int(np.count_nonzero((ids != START_ID) & (ids != END_ID)))
    return top1 / guessed, top5 / guessed


def _ranks_in_bulk(model: LanguageModel, ids: Ints) -> tuple[Ints, Ints]:
    """How many words outrank each token, up to five, and the positions where that is undecided.

    Only the words that may be above a floor are scored. A position is settled once five of them
    beat its token, or once the token itself is above the floor, as then none was overlooked.
    """
    ranks = np.full(len(ids), _TOP)
    positions = np.flatnonzero(ids >= FIRST_WORD)
    if model.context_length >= model.order:
        return ranks, positions  # its windows would be too long to score one for each word
    probs = model.token_probs(ids).prob
    for floor in _FLOORS:
        if not len(positions):
            break
        own = probs.take(positions)
        found = model.likely_words(ids, positions, np.maximum(own, floor) * (1 - 10 * _ROUNDING))
        if found is None:
            break
        pairs = distinct(found.rows * model.vocabulary.size + found.words)
        rows, words = np.divmod(pairs, model.vocabulary.size)
        others = (words >= FIRST_WORD) & (words != ids.take(positions).take(rows))
        rows, words = rows[others], words[others]
        at = positions.take(rows)
        margins = _probs_in_place(model, ids, at, words) / own.take(rows).clip(1e-300) - 1
        # Of equally likely words, the earlier is suggested first.
        ahead = np.where(words < ids.take(at), margins > -_ROUNDING, margins > _ROUNDING)
        counts = np.bincount(rows[ahead], minlength=len(positions))
        ranks[positions[own >= floor]] = counts[own >= floor]
        positions = positions[(own < floor) & (counts < _TOP)]
    return ranks, positions


def _probs_in_place(model: LanguageModel, ids: Ints, positions: Ints, words: Ints) -> Floats:
    """The probability that each word would have at a position of the stream."""
    windows = ids.take(positions[:, None] + np.arange(-model.context_length, 1), mode="clip")
    windows[:, -1] = words
    return model.token_probs(windows.ravel()).prob.reshape(windows.shape)[:, -1]
