"""Sentences and paragraphs that meet a request: those that fall short are drawn again."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from foretype.errors import GenerationError, require, require_whole
from foretype.lm.base import LanguageModel
from foretype.sampling.prompt import Endings, Prompt, Sentence, Spelled
from foretype.sampling.sentences import (
    LEAST_IN_BULK,
    LONGEST,
    Prefix,
    SentenceSampler,
    contains,
    loop_length,
)
from foretype.sampling.style import Pairs, Style
from foretype.sampling.tokens import SamplingOptions, TokenSampler, as_phrases
from foretype.support.arrays import Flags, Ints
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID

MOST_SENTENCES = 1_000_000
_RANGES = {
    "count": (1, MOST_SENTENCES),
    "sentences": (1, 1000),
    "min_length": (0, LONGEST),
    "max_length": (1, MOST_SENTENCES),
    "max_characters": (1, MOST_SENTENCES),
}
_LIMITS = ("min_length", "max_length", "max_characters")
# After so many sentences or tokens in a row are turned down, a requirement is relaxed.
_MOST_REJECTED, _MOST_REJECTED_TOKENS = 400, 15_000
_MOST_REJECTED_FOR_STYLE = 60
_MOST_REJECTED_UNSEEN = 4000  # without replacement, each draw in vain narrows the search
_COST_IN_BULK = 1 / 30  # of a sentence, against one that is drawn alone
_MOST_SPARE = 5000  # sentences that one round draws beyond those wanted
_TRIES_FOR_PARAGRAPHS = 8  # rounds in a row that bring no new one


@dataclass(frozen=True)
class Request:
    count: int
    sentences: int
    min_length: int | None
    max_length: int | None
    max_characters: int | None
    include: Iterable[str]
    original: bool
    distinct: bool | None

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None or name not in _LIMITS:
                require_whole(name.replace("_", "-"), value, least, most)
        require(
            self.count * self.sentences <= MOST_SENTENCES,
            f"One call makes at most {MOST_SENTENCES:,} sentences. Ask for fewer.",
        )
        require(
            (self.min_length or 0) <= (self.max_length or LONGEST),
            f"The least length, {self.min_length}, is above the greatest, {self.max_length}.",
        )

    @property
    def plain(self) -> bool:
        """Whether it takes any sentence that the model gives."""
        limited = any(getattr(self, name) for name in _LIMITS)
        return not (limited or self.include or self.original or self.sentences > 1)


class Fault(Enum):
    """Why a sentence is turned down. The value is the message, should every sentence be."""

    SHORT = "No sentence reached {min_length} tokens. Lower the least length."
    EMPTY = "{name} has nothing to say here. Give another prompt."
    LONG = "No sentence ended within {max_length} tokens. Raise the greatest length."
    WIDE = "No text ended within {max_characters} characters. Raise max-characters."
    RECITED = (
        "Every sentence drawn recites {name}. Use a lower order, more text or smoothed sampling."
    )
    AVOIDED = "The words to include lead only to a phrase to avoid. Avoid fewer."
    IMPOLITE = (
        "Every sentence drawn says something that {name} does not volunteer. "
        "Change the prompt or the words to include."
    )
    # These two are accepted when there is nothing better, so they need no message.
    STYLE = "style"
    DUPLICATE = "duplicate"


def generate(
    model: LanguageModel,
    text: str,
    request: Request,
    options: SamplingOptions,
    avoid: Iterable[str],
    seed: int | None,
) -> list[Sentence]:
    prompt = Prompt(model, text)
    if not (options.smoothed or request.include):  # the main n-gram knows the most words
        prompt = prompt.with_longest_counts()
    sampler = TokenSampler(prompt.model, options, avoid, seed, [text, *request.include])
    if request.original and model.counts.recognise(np.array([START_ID, END_ID]), True) is None:
        raise GenerationError(
            f"{model.name} has no fingerprint of its training text, "
            "so original sentences can't be told from recited ones."
        )
    distinct = request.distinct
    if distinct is None:
        distinct = not (request.plain and sampler.unshaped)
    style = Style(prompt)
    sources = _sources(sampler, prompt, style, request, distinct)
    if request.sentences == 1:
        return [prompt.sentence(each, sampler.seed) for each in sources[0].make(request.count)]

    def paragraphs(count: int) -> list[Sentence]:
        rows = zip(*(each.make(count) for each in sources), strict=True)
        return [prompt.paragraph(row, style.separator_after, sampler.seed) for row in rows]

    made = paragraphs(request.count)
    if not distinct or sampler.options.certain:
        return made
    # A small corpus runs out of sentences long before it runs out of ways to arrange them.
    different = {each.text: each for each in made}
    fruitless = 0
    while (found := len(different)) < request.count and fruitless < _TRIES_FOR_PARAGRAPHS:
        different |= {each.text: each for each in paragraphs(max(request.count, 20))}
        fruitless = 0 if len(different) > found else fruitless + 1
    return [*different.values(), *made][: request.count]


def _sources(
    sampler: TokenSampler, prompt: Prompt, style: Style, request: Request, distinct: bool
) -> list["Sieve"]:
    """One for each place in a paragraph. They share out the words to include and the room."""
    targets, places = _targets(sampler, request, prompt, style), request.sentences
    room = request.max_characters
    if room is not None:
        if room < len(prompt.text):
            raise GenerationError(
                f"The prompt has {len(prompt.text)} characters, and max-characters is {room}. "
                "Raise it."
            )
        room = max(room - len(prompt.text) - (places - 1), 0) // places
    seen: set[str] | None = set() if distinct else None
    return [
        Sieve(
            sampler,
            each,
            style,
            request,
            targets[place::places],
            seen,
            None if room is None else room + len(each.text),
        )
        for place, each in enumerate([prompt, *(prompt.blank for _ in range(places - 1))])
    ]


def _targets(
    sampler: TokenSampler, request: Request, prompt: Prompt, style: Style
) -> list[list[int]]:
    model = sampler.model
    targets = []
    for text, ids in as_phrases(model.vocabulary, request.include).items():
        if min(ids) <= UNKNOWN_ID:
            raise GenerationError(f"{text!r} is unknown to {model.name}, so it can't be included.")
        if (style.marks - {"'"}).intersection(prompt.forms(ids)):
            raise GenerationError(f"{text!r} can't be included: quotes and brackets come in pairs.")
        if sampler.avoided.intersection(ids) or ids in sampler.avoided_phrases:
            raise GenerationError(f"{text!r} can't be both included and avoided.")
        if not contains(prompt.history, ids):
            targets.append(ids)
    return targets


class Sieve:
    """Keeps the sentences that meet a request, for one place in a paragraph.

    `seen` holds the texts that may not come again, or is None if they may.
    """

    def __init__(
        self,
        sampler: TokenSampler,
        prompt: Prompt,
        style: Style,
        request: Request,
        targets: list[list[int]],
        seen: set[str] | None,
        max_characters: int | None,
    ) -> None:
        self._sampler, self._prompt, self._request = sampler, prompt, request
        self._targets, self._seen, self._max_characters = targets, seen, max_characters
        self._style, self._pairs = style, Pairs(prompt, style)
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

    def make(self, count: int) -> list[Spelled]:
        made: list[Spelled] = []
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

    def _accepted(self, drawn: Endings, wanted: int) -> list[Spelled]:
        # A smoothed sentence seldom has its pairs, and drawing again would favour the short ones.
        if self._minds_style and not self._sampler.options.smoothed:
            drawn = self._keep(drawn, Fault.STYLE, self._pairs.complete(drawn))
        else:
            drawn = self._pairs.mended(drawn, self._most)
        for fault, passes in self._checks():
            if len(drawn):
                drawn = self._keep(drawn, fault, passes(drawn))
        checks_text = self._minds_marks or (self._seen, self._max_characters) != (None, None)
        if not checks_text:  # writing is slow, so only those that are wanted are written
            drawn = drawn.only(np.arange(len(drawn)) < wanted)
        if not len(drawn):
            return []
        texts = self._prompt.texts(drawn)
        written = list(zip(drawn.rows(), texts, self._prompt.recited(drawn), strict=True))
        if not checks_text:
            return written
        kept: list[Spelled] = []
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

    def _keep(self, drawn: Endings, fault: Fault, passed: Flags) -> Endings:
        self._faults[fault] += len(drawn) - int(passed.sum())
        return drawn.only(passed)

    def _checks(self) -> Iterator[tuple[Fault, Callable[[Endings], Flags]]]:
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
        if sampler.model.vocabulary.polite:
            allows, forms = (
                sampler.manners(prompt.history).allows_sample,
                prompt.model.vocabulary.forms,
            )
            yield Fault.IMPOLITE, _each(lambda ids: allows(forms.take(ids).tolist()))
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


def _each(passes: Callable[[Ints], bool]) -> Callable[[Endings], Flags]:
    return lambda drawn: np.fromiter(map(passes, drawn.rows()), bool)
