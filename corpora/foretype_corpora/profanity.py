"""glin-profanity's lists of offensive words. Only its data is read, and none of its code runs."""

import json

from foretype_corpora.packaged import packaged_file


def offensive_entries(language: str) -> list[str]:
    """The words and phrases for a language, which is named in English: `german`."""
    listed = json.loads(
        packaged_file("glin_profanity", f"data/dictionaries/{language}.json").read_bytes()
    )
    return list(listed["words"])
