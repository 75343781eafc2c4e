"""Sentences and paragraphs that meet a request."""

import numpy as np

from foretype.errors import GenerationError
from foretype.results.samples import Sentence
from foretype.sampling.balancing import MARKS
from foretype.sampling.including import contains
from foretype.sampling.prompt import Prompt
from foretype.sampling.rejection import RejectionSampler
from foretype.sampling.request import Request
from foretype.sampling.sampler import Sampler, as_phrases
from foretype.sampling.style import Style
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID

_TRIES_FOR_PARAGRAPHS = 8  # rounds in a row that bring no new one


def generate(sampler: Sampler, text: str, request: Request) -> list[Sentence]:
    model, prompt = sampler.model, Prompt(sampler.model, text)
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
    sampler: Sampler, prompt: Prompt, style: Style, request: Request, distinct: bool
) -> list[RejectionSampler]:
    """One for each place in a paragraph. They share out the words to include and the room."""
    targets, places = _targets(sampler, request, prompt), request.sentences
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
        RejectionSampler(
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
        if not contains(prompt.history, ids):
            targets.append(ids)
    return targets
