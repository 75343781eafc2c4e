"""Draws sentences, and draws again for those that fall short of a request."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from foretype.errors import GenerationError
from foretype.sampling.drawing import LEAST_IN_BULK, SentenceSampler, loop_length
from foretype.sampling.drawn import Drawn
from foretype.sampling.including import contains
from foretype.sampling.prompt import Prompt, Written
from foretype.sampling.request import Fault, Request
from foretype.sampling.sampler import Sampler
from foretype.sampling.style import Style
from foretype.sampling.unseen import Prefix
from foretype.support.arrays import Flags, Ints

# After so many sentences or tokens in a row are turned down, a requirement is relaxed.
_MOST_REJECTED, _MOST_REJECTED_TOKENS = 400, 15_000
_MOST_REJECTED_FOR_STYLE = 60
_MOST_REJECTED_UNSEEN = 4000  # without replacement, each draw in vain narrows the search
_COST_IN_BULK = 1 / 30  # of a sentence, against one that is drawn alone
_MOST_SPARE = 5000  # sentences that one round draws beyond those wanted


class RejectionSampler:
    """`seen` holds the texts that may not come again, or is None if they may."""

    def __init__(
        self,
        sampler: Sampler,
        prompt: Prompt,
        style: Style,
        request: Request,
        targets: list[list[int]],
        seen: set[str] | None,
        max_characters: int | None,
    ) -> None:
        self._sampler, self._prompt, self._request = sampler, prompt, request
        self._targets, self._seen, self._max_characters = targets, seen, max_characters
        self._style = style
        plain = request.plain and sampler.unshaped and seen is None
        self._minds_marks = not plain and not sampler.options.smoothed
        self._minds_quotes = self._minds_marks and not style.misplaces_a_quote(prompt.text)
        given = len(prompt.history) - 1
        self._least = max((request.min_length or 0) - given, 0 if given else 1)
        self._most = None if request.max_length is None else request.max_length - given
        needed = sum(map(len, targets))
        if self._most is not None and self._most < needed:
            raise GenerationError(
                f"The prompt and the words to include take {given + needed} tokens, "
                f"and the greatest length is {request.max_length}. Raise it."
            )
        # Each token takes a character or more.
        limits = [limit for limit in (self._most, max_characters) if limit is not None]
        self._source = SentenceSampler(sampler, prompt.history, targets, min(limits, default=None))
        self._minds_style = not sampler.options.certain
        self._faults: Counter[Fault] = Counter()  # since the last sentence that was kept

    def make(self, count: int) -> list[Written]:
        made: list[Written] = []
        tried = 0
        rejected = rejected_tokens = 0.0
        while wanted := count - len(made):
            amount = self._amount(wanted, tried, len(made))
            cost = _COST_IN_BULK if amount >= LEAST_IN_BULK and self._source.in_bulk else 1
            drawn = self._source.draw(amount)
            tried += amount
            if kept := self._accepted(drawn, wanted):
                made += kept
                rejected = rejected_tokens = 0
                self._faults.clear()
                continue
            rejected += amount * cost
            rejected_tokens += len(drawn.words) * cost
            most = _MOST_REJECTED_UNSEEN if self._source.unseen else _MOST_REJECTED
            stuck = (
                self._source.exhausted
                or rejected > (10 if self._sampler.options.certain else most)
                or rejected_tokens > _MOST_REJECTED_TOKENS
            )
            if self._relax(stuck):
                rejected = rejected_tokens = 0
                tried = len(made)
                self._faults.clear()
        return made

    def _amount(self, wanted: int, tried: int, kept: int) -> int:
        """How many to draw. A round in bulk has a fixed cost, so it allows for rejections."""
        expected = wanted * (tried + 1) // (kept + 1)
        if not self._source.in_bulk:
            return min(expected, max(wanted, 8))
        spare = expected // 8 + 8 if expected >= LEAST_IN_BULK else 0
        return min(expected + spare, wanted + _MOST_SPARE)

    def _relax(self, stuck: bool) -> bool:
        """After a round that kept nothing, takes the next remedy that is due, if any.

        In order: stop minding style; draw without replacement; allow duplicates; withhold `</s>`
        from short sentences. When none is left, the commonest fault is the error.
        """
        faults, source = self._faults, self._source
        if faults[Fault.STYLE] > (0 if stuck else _MOST_REJECTED_FOR_STYLE):
            self._minds_style = False
            source.unseen = source.unseen and Prefix()  # those turned down may come again
        elif faults[Fault.DUPLICATE] > 2 and not source.unseen and not self._targets:
            source.unseen = Prefix()
        elif not stuck:
            return False
        elif self._seen and (faults[Fault.DUPLICATE] or source.unseen):
            self._seen = source.unseen = None
        elif source.least is None:
            source.least = self._least
        else:
            fault = max(faults, key=faults.__getitem__, default=Fault.LONG)
            name = self._sampler.model.name
            raise GenerationError(fault.value.format(name=name, **vars(self._request)))
        return True

    def _accepted(self, drawn: Drawn, wanted: int) -> list[Written]:
        # A smoothed sentence seldom has its pairs, and drawing again would favour the short ones.
        if self._minds_style and not self._sampler.options.smoothed:
            drawn = self._keep(drawn, Fault.STYLE, self._prompt.pairs.complete(drawn))
        else:
            drawn = self._prompt.pairs.mend(drawn, self._most)
        for fault, passes in self._checks():
            if len(drawn):
                drawn = self._keep(drawn, fault, passes(drawn))
        checks_text = self._minds_marks or (self._seen, self._max_characters) != (None, None)
        if not checks_text:  # writing is slow, so only those that are wanted are written
            drawn = drawn.only(np.arange(len(drawn)) < wanted)
        if not len(drawn):
            return []
        texts = self._prompt.write_drawn(drawn)
        written = list(zip(drawn.rows(), texts, self._prompt.recited(drawn), strict=True))
        if not checks_text:
            return written
        kept: list[Written] = []
        for each in written:
            if found := self._fault_in(each[1]):
                self._faults[found] += 1
            elif len(kept) < wanted:
                kept.append(each)
                if self._seen is not None:
                    self._seen.add(each[1])
        return kept

    def _fault_in(self, text: str) -> Fault | None:
        if self._max_characters is not None and len(text) > self._max_characters:
            return Fault.WIDE
        if self._minds_quotes and self._minds_style and self._style.misplaces_a_quote(text):
            return Fault.STYLE
        return Fault.DUPLICATE if self._seen and text in self._seen else None

    def _keep(self, drawn: Drawn, fault: Fault, passed: Flags) -> Drawn:
        self._faults[fault] += len(drawn) - int(passed.sum())
        return drawn.only(passed)

    def _checks(self) -> Iterator[tuple[Fault, Callable[[Drawn], Flags]]]:
        """Those that apply, the cheapest first. Each marks the sentences that pass."""
        sampler, prompt, most = self._sampler, self._prompt, self._most
        short = Fault.SHORT if self._request.min_length else Fault.EMPTY
        yield short, lambda drawn: drawn.lengths >= self._least
        if most is not None:
            yield Fault.LONG, lambda drawn: drawn.lengths <= most
        if self._request.original:
            yield Fault.RECITED, lambda drawn: ~np.array(prompt.recited(drawn))
        if self._targets and sampler.avoided_phrases:
            yield Fault.AVOIDED, _each(self._avoids_phrases)
        yield Fault.IMPOLITE, lambda drawn: sampler.manners.allows(prompt.history, drawn)
        if not self._minds_style:
            return
        if self._request.original:
            yield Fault.STYLE, prompt.surely_new
        in_paragraph = self._request.sentences > 1 and not self._style.in_lines
        if in_paragraph or (self._minds_marks and self._style.uses_stops):
            yield Fault.STYLE, _each(self._style.has_stop)
        if prompt.text.endswith(" "):
            yield Fault.STYLE, _each(self._starts_apart)
        if sampler.options.sharpened and not sampler.options.smoothed:
            yield Fault.STYLE, _each(self._has_no_loop)

    def _avoids_phrases(self, ids: Ints) -> bool:
        return not any(contains(ids.tolist(), each) for each in self._sampler.avoided_phrases)

    def _starts_apart(self, ids: Ints) -> bool:
        """No comma follows a prompt's last space."""
        tokenizer = self._sampler.model.vocabulary.tokenizer
        return not any(map(tokenizer.attaches, self._prompt.forms(ids[:1])))

    def _has_no_loop(self, ids: Ints) -> bool:
        shifted = (ids[start:].tolist() for start in range(loop_length(self._sampler)))
        runs = list(zip(*shifted, strict=False))
        return len(runs) == len(set(runs))


def _each(passes: Callable[[Ints], bool]) -> Callable[[Drawn], Flags]:
    return lambda drawn: np.fromiter(map(passes, drawn.rows()), bool)
