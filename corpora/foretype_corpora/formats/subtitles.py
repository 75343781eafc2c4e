"""What is said in SubRip and WebVTT subtitles, joined up across cues."""

import html
import re
from collections.abc import Iterable, Iterator

import srt
import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import Item
from foretype_corpora.prose.html import single_spaced

Cue = tuple[float, float, str]  # its start and end in seconds, and its text

_PAUSE = 5  # seconds after which a sentence without a stop is over
_INSTANT = 0.1
_NEW_SPEAKER = re.compile(r"^(?:[-–—] ?(?=\D)|>>+ ?|[A-Z][A-Z .]{1,20}: )")
_TAG = re.compile(r"<rt>[^<]*|</?[a-zA-Z\d][^<>\n]*>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|^[- ]*\([^()]*\) *$|[♪♫]", re.MULTILINE)


def read(item: Item) -> Iterator[str]:
    text = item.text().lstrip()
    try:
        cues = _webvtt(text) if text.startswith("WEBVTT") else _subrip(text)
    except (
        MalformedCaptionError,
        MalformedFileError,
        srt.SRTParseError,
        ValueError,
        OverflowError,
    ) as error:
        raise CorpusError(
            "Not valid SubRip or WebVTT subtitles. Check the cues' times, or rename it to .txt."
        ) from error
    yield "\n".join(_speech(cues)).strip()


def _subrip(text: str) -> list[Cue]:
    cues = srt.parse(text)
    return [(cue.start.total_seconds(), cue.end.total_seconds(), cue.content) for cue in cues]


def _webvtt(text: str) -> list[Cue]:
    # YouTube starts cues with a line of one space, at which the parser would end them.
    cues = webvtt.from_string(re.sub(r"(-->.*\n) +\n(?=.)(?!.*-->)", r"\1", text)).captions
    return [(cue.start_in_seconds, cue.end_in_seconds, cue.raw_text) for cue in cues]


def _speech(cues: Iterable[Cue]) -> Iterator[str]:
    last_end, last_line = 0.0, ""
    for start, end, text in cues:
        if start - last_end > _PAUSE:
            yield ""
        spoken = _SOUND.sub("", html.unescape(_TAG.sub("", text)))
        lines = [line for line in single_spaced(spoken).split("\n") if line]
        # Captions that scroll start each cue with the line that ended the one before.
        scrolls = start - last_end < _INSTANT and (len(lines) > 1 or end - start < _INSTANT)
        for number, line in enumerate(lines):
            if scrolls and number == 0 and line == last_line:
                continue
            if _NEW_SPEAKER.match(line):
                yield ""
            yield _NEW_SPEAKER.sub("", line)
            last_line = line
        last_end = end
