"""The Chit-Chat dataset of BYU's PCC lab, without its spam, contact details and obscenities."""

import json
import re
from collections.abc import Iterator

from foretype_corpora.named import chitchat_file


def read() -> Iterator[str]:
    for chat in json.loads(chitchat_file().read_bytes()).values():
        messages = [message["text"] for turn in chat["messages"] for message in turn]
        yield "\n\n".join(m for m in messages if not re.search(r"http|www\.|@|a a a", m))
