"""Keeps the tints and the figures up to date: the rows in view at once, the rest in pauses."""

import time

from textual.timer import Timer

from foretype_tui.widgets.token_strip import TokenStrip
from foretype_tui.write.editor import Editor
from foretype_tui.write.panels import Meter, TokenTable

_RECENT_TOKENS = 60
_PAUSE = 1.0  # seconds after a key in which nothing else is scored: more than between words
_SLICE = 0.004  # seconds of idle scoring at a time


class Figures:
    def __init__(self, editor: Editor, strip: TokenStrip, meter: Meter, table: TokenTable) -> None:
        self._editor, self._strip, self._meter, self._table = editor, strip, meter, table
        self._timer: Timer | None = None
        self.last_key = 0.0

    def show(self) -> None:
        editor = self._editor
        if editor.size:
            rows = editor.rows()
            editor.source.scores.cover(rows[0].start, rows[-1].end)
            self._show_panels()
            editor.refresh()
        self._timer = self._timer or editor.set_interval(_SLICE / 2, self._score_a_slice)
        self._timer.resume()

    def stop(self) -> None:
        if self._timer:
            self._timer.pause()

    def _show_panels(self) -> None:
        scores = self._editor.source.scores
        tokens = scores.before(self._editor.cursor, _RECENT_TOKENS)
        self._strip.show(tokens)
        self._table.show(tokens)
        self._meter.show(tokens, scores.perplexity, round(scores.fraction_scored, 2))

    def _score_a_slice(self) -> None:
        started = time.monotonic()
        if started - self.last_key < _PAUSE:
            return
        scores, rows = self._editor.source.scores, self._editor.rows()
        while (scored := scores.advance()) is not None:
            if scored.start < rows[-1].end and rows[0].start < scored.stop:
                self._editor.refresh()
            if time.monotonic() - started > _SLICE:
                break
        else:
            self.stop()
        if scored is None or round(scores.fraction_scored, 2) > self._meter.fraction_scored:
            self._show_panels()
