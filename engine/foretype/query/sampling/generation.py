"""Batches of sentences that meet a request."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from foretype.errors import GenerationError, require
from foretype.query.sampling.balancing import MARKS
from foretype.query.sampling.including import lead_up_to
from foretype.query.sampling.prompt import Prompt, Written
from foretype.query.sampling.sampler import Sampler, as_phrases
from foretype.results import Sentence
from foretype.support.arrays import Ints
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID

LONGEST = 1000  # tokens; a text without sentence ends would never stop
MOST_SENTENCES = 1_000_000
_WORTH_A_BATCH = 64
_TRIES_FOR_STYLE = 10  # then quotes are mended, not drawn again
_TRIES = 400
_TOKENS_WASTED = 30_000


@dataclass(frozen=True)
class Request:
    count: int
    sentences: int
    min_length: int | None
    max_length: int | None
    include: Iterable[str]
    original: bool

    def __post_init__(self) -> None:
        limits = {"count": MOST_SENTENCES, "sentences": 1000}
        limits |= {"min_length": LONGEST, "max_length": MOST_SENTENCES}
        for name, limit in limits.items():
            value = getattr(self, name)
            require(
                (value is None and name.endswith("length"))
                or (isinstance(value, int) and (name != "min_length") <= value <= limit),
                f"{name.replace('_', '-')} must be from 1 to {limit:,}, not {value!r}.",
            )
        require(
            self.count * self.sentences <= MOST_SENTENCES,
            f"One call makes at most {MOST_SENTENCES:,} sentences. Ask for fewer.",
        )
        require(
            (self.min_length or 0) <= (self.max_length or LONGEST),
            f"The least length, {self.min_length}, is above the greatest, {self.max_length}.",
        )


_Made = tuple[Written, bool | None]  # and whether it is recited


def generate(sampler: Sampler, text: str, request: Request) -> list[Sentence]:
    prompt = Prompt(sampler.model, text)
    targets = _targets(sampler, request, prompt)
    # Included words are dealt out over a paragraph's sentences.
    columns = [
        _Batch(
            sampler, prompt.blank if place else prompt, request, targets[place :: request.sentences]
        ).make()
        for place in range(request.sentences)
    ]
    if request.sentences == 1:
        return [prompt.sentence((each,), recited, sampler.seed) for each, recited in columns[0]]
    return [
        prompt.sentence([each for each, _ in row], _mostly_recited(row), sampler.seed)
        for row in zip(*columns, strict=True)
    ]


def _mostly_recited(paragraph: Sequence[_Made]) -> bool | None:
    if paragraph[0][1] is None:
        return None
    return sum(len(forms) if recited else -len(forms) for (forms, _), recited in paragraph) > 0


def _targets(sampler: Sampler, request: Request, prompt: Prompt) -> list[list[int]]:
    model = sampler.model
    targets = []
    included = as_phrases(model.vocabulary, request.include)
    sampler.manners.ask_for([prompt.text, *included])
    for text, ids in included.items():
        if min(ids) <= UNKNOWN_ID:
            raise GenerationError(f"{text!r} is unknown to {model.name}, so it can't be included.")
        if model.vocabulary.tokenizer.prose and not MARKS.isdisjoint(prompt.forms(ids)):
            raise GenerationError(f"{text!r} can't be included: quotes and brackets come in pairs.")
        if sampler.avoided.intersection(ids) or ids in sampler.avoided_phrases:
            raise GenerationError(f"{text!r} can't be both included and avoided.")
        if not _contains(prompt.history, ids):
            targets.append(ids)
    return targets


def _contains(tokens: Sequence[object], phrase: Sequence[object]) -> bool:
    return any([*tokens[start : start + len(phrase)]] == [*phrase] for start in range(len(tokens)))


class _Batch:
    """Draws sentences, and draws again for those that fall short."""

    def __init__(
        self, sampler: Sampler, prompt: Prompt, request: Request, targets: list[list[int]]
    ) -> None:
        self._sampler, self._prompt, self._request = sampler, prompt, request
        self._targets = targets
        given = len(prompt.history) - 1
        self._least = max((request.min_length or 0) - given, 0 if given else 1)
        self._most = (
            LONGEST if request.max_length is None else min(request.max_length - given, LONGEST)
        )
        needed = sum(map(len, targets))
        if self._most < needed:
            raise GenerationError(
                f"The prompt and the words to include take {given + needed} tokens, "
                f"and the greatest length is {request.max_length}. Raise it."
            )
        if (
            request.original
            and sampler.model.counts.recognise(np.array([START_ID, END_ID]), True) is None
        ):
            raise GenerationError(
                f"{sampler.model.name} has no fingerprint of its training text, "
                "so original sentences can't be told from recited ones."
            )

    def make(self) -> list[_Made]:
        made: list[_Made] = []
        failures: Counter[str] = Counter()
        tries = fruitless = wasted = 0
        while wanted := self._request.count - len(made):
            tries += 1
            fussy = tries < _TRIES_FOR_STYLE and not self._sampler.options.certain
            # A large batch draws some to spare, since each further round has a cost of its own.
            spare = wanted // 3 if tries > 1 and wanted >= _WORTH_A_BATCH else 0
            words, lengths = self._draw(wanted + spare if fruitless < _TRIES_FOR_STYLE else 8)
            fruitless += len(lengths)
            every_form, edges = self._prompt.forms(words), [0, *lengths.cumsum().tolist()]
            recitals = self._prompt.recited(words, lengths)
            texts = self._prompt.write_drawn(words, lengths)
            for (start, end), text, recited in zip(pairwise(edges), texts, recitals, strict=True):
                forms = every_form[start:end]
                mended = self._prompt.mended(forms)
                if fault := self._fault(mended, recited):
                    failures[fault] += 1
                    wasted += len(forms)
                elif not fussy or (mended is forms and self._reads_well(forms)):
                    text = text if mended is forms else self._prompt.write(mended)
                    made.append(((mended, text), recited))
                    fruitless = wasted = 0
            del made[self._request.count :]
            if failures and (
                fruitless > _TRIES or self._hopeless(tries) or wasted > _TOKENS_WASTED
            ):
                raise GenerationError(failures.most_common(1)[0][0])
        return made

    def _hopeless(self, tries: int) -> bool:
        """Without chance, another try gives the same sentence."""
        return self._sampler.options.certain and (not self._targets or tries > _TRIES_FOR_STYLE)

    def _fault(self, forms: Sequence[str], recited: bool | None) -> str | None:
        request = self._request
        if len(forms) < self._least:
            return f"No sentence reached {request.min_length or 1} tokens. Lower the least length."
        if request.max_length is not None and len(forms) > self._most:
            return (
                f"No sentence ended within {request.max_length} tokens. Raise the greatest length."
            )
        if request.original and recited:
            return (
                f"Every sentence drawn recites {self._sampler.model.name}. "
                "Use a lower order, more text or smoothed sampling."
            )
        if self._targets and any(
            _contains(forms, self._prompt.forms(ids)) for ids in self._sampler.avoided_phrases
        ):
            return "The words to include lead only to a phrase to avoid. Avoid fewer."
        if not self._sampler.manners.allows(self._prompt.history, forms):
            return (
                f"Every sentence drawn says something that {self._sampler.model.name} "
                "does not volunteer. Change the prompt or the words to include."
            )
        return None

    def _reads_well(self, forms: Sequence[str]) -> bool:
        """No comma follows a prompt's last space, and a paragraph's sentences have their stops."""
        tokenizer = self._sampler.model.vocabulary.tokenizer
        if self._request.sentences > 1 and tokenizer.prose and not self._prompt.has_stop(forms):
            return False
        return not (self._prompt.text[-1:] == " " and forms and tokenizer.attaches(forms[0]))

    def _draw(self, count: int) -> tuple[Ints, Ints]:
        """The sentences' ids laid end to end, and their lengths."""
        steered = self._targets or self._request.min_length or self._request.max_length
        if count >= _WORTH_A_BATCH and not steered and self._sampler.unshaped:
            return self._draw_together(count)
        drawn = [self._draw_one() for _ in range(count)]
        return np.fromiter(chain(*drawn), np.intp), np.array([len(ids) for ids in drawn])

    def _draw_one(self) -> list[int]:
        sampler = self._sampler
        ids = list(self._prompt.history)
        given = len(ids)
        for done, place in enumerate(sampler.random.permutation(len(self._targets)).tolist()):
            if not _contains(ids, target := self._targets[place]):
                room = self._most - (len(ids) - given) - sum(map(len, self._targets))
                ids += lead_up_to(sampler, ids, target, room // (len(self._targets) - done))
        taken: dict[tuple[int, ...], list[int]] = {}
        while (length := len(ids) - given) < self._most:
            banned = [END_ID] if length < self._least else []
            if sampler.options.certain:
                # Without chance, a context met twice would loop for ever, so it takes another way.
                ways = taken.setdefault(tuple(ids[len(ids) + 1 - sampler.model.order :]), [])
                ways.append(word := sampler.draw(ids, banned + ways))
            else:
                word = sampler.draw(ids, banned)
            if word == END_ID:
                return ids[given:]
            ids.append(word)
        # At the limit the sentence ends if it may; one token more marks it as too long.
        words, weights = next(sampler.model.counts.neighbours(ids))
        may_end = self._request.max_length is None or weights[words == END_ID].any()
        return ids[given:] if may_end else [*ids[given:], int(words[0])]

    def _draw_together(self, count: int) -> tuple[Ints, Ints]:
        context_length = self._sampler.model.order - 1
        padded = [START_ID] * context_length + self._prompt.history
        windows = np.tile(np.array(padded[len(padded) - context_length :], np.int64), (count, 1))
        alive: Ints = np.arange(count)
        states = np.full(count, -1)
        owners: list[Ints] = []
        columns: list[Ints] = []
        while len(alive) and len(columns) < LONGEST:
            words = self._sampler.model.counts.draw_many(
                windows, self._sampler.random.random(len(alive)), states
            )
            going = words != END_ID
            alive, words, states = alive[going], words[going], states[going]
            windows = np.column_stack([windows[going], words])[:, 1:]
            owners.append(alive)
            columns.append(words)
        lengths = np.bincount(np.concatenate(owners), minlength=count)
        starts = lengths.cumsum() - lengths
        ids = np.empty(lengths.sum(), np.int64)
        for step, (alive, words) in enumerate(zip(owners, columns, strict=True)):
            ids[starts[alive] + step] = words
        return ids, lengths
