"""A file of a Twitter archive: JSON after "window.YTD.tweets.part0 =", which is never run."""

from collections.abc import Iterator

from foretype_corpora.authors import Text
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.chats import chat_reader
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.jsonl import read_chat, records_in


def read(item: Item) -> Iterator[Text]:
    records = list(records_in(iter([item.text().partition("=")[2]])))
    if reader := chat_reader(records):
        yield from read_chat(records, reader)
    elif records:
        raise CorpusError("This part of a Twitter archive holds no tweets. Give tweets.js.")
