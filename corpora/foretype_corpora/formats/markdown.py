"""Markdown's prose: no code, formulas, link targets, images or front matter."""

import re
from collections.abc import Iterator

from foretype_corpora.formats.item import Item
from foretype_corpora.prose.html import single_spaced
from foretype_corpora.prose.markdown import markdown
from foretype_corpora.prose.spans import prose_of

_LABEL = r"\[([^\[\]\n]+)\]"


def read(item: Item) -> Iterator[str]:
    source = item.text()
    # Only the whole file tells a link such as `[Python]` from words in brackets.
    links = {label.casefold() for label in re.findall(rf"(?m)^ {{0,3}}{_LABEL}:", source)}
    text = single_spaced(prose_of(source, markdown)).strip()
    yield re.sub(_LABEL, lambda found: found[1] if found[1].casefold() in links else found[0], text)
