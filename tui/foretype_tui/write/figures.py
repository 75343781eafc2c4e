"""What the model makes of the text: the marks in it, and the panels of figures around it."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rich.text import Text
from textual.reactive import reactive
from textual.timer import Timer

from foretype.results import TokenScore
from foretype_tui.display import bar, number, order_found, token_label
from foretype_tui.widgets.bars import TokenStrip
from foretype_tui.widgets.lines import Lines, fitted, spread
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints
from foretype_tui.write.editor import Editor
from foretype_tui.write.offers import Offer
from foretype_tui.write.rows import StyledSpan

_RECENT_TOKENS = 60
_PAUSE = 1.0  # seconds after a key in which nothing else is scored: more than between words
_SLICE = 0.004  # seconds of idle scoring at a time
_FULL_SURPRISE = 18  # bits, at the top of a bar
_SPARKS = "▁▂▃▄▅▆▇█"
_WORD = re.compile(r"\w\S*")


class Figures:
    """Scores the rows in view at once, and the rest in pauses. The quiet view scores nothing."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.strip, self.meter = TokenStrip(), Meter(classes="panel")
        self.table = TokenTable(classes="panel")
        self.last_key = 0.0
        self._timer: Timer | None = None

    def show(self, offer: Offer, *, quiet: bool) -> None:
        editor, rows = self._editor, self._editor.rows()
        view, styles = (rows[0].start, rows[-1].end), tints(editor.app)
        # A word is not judged while it is being typed.
        typing = editor.just_edited and editor.text[editor.cursor - 1 : editor.cursor].isalnum()
        half_typed = editor.cursor if typing else None
        marks: list[StyledSpan] = []
        self._timer = self._timer or editor.set_interval(_SLICE / 2, self._score_a_slice)
        if quiet:
            self._timer.pause()
            doubtful = (span for span in editor.source.doubtful(*view) if span[1] != half_typed)
            marks += [(*span, styles.levels[3] + UNDERLINE) for span in doubtful]
        else:
            self._timer.resume()
            editor.source.scores.cover(*view)
            self._show_panels()
            context = offer.outlook.context if offer.outlook else []
            marks += [(each.start, each.end, UNDERLINE) for each in context]
        if offer.doubted:
            marks.append((*offer.doubted, styles.accent + BOLD + UNDERLINE))

        def spans(start: int, end: int) -> Iterator[StyledSpan]:
            now = tints(editor.app)  # the theme may have changed
            for offset, token in [] if quiet else editor.source.scores.within(start, end):
                if offset + token.end != half_typed and (tint := now.of(token)):
                    yield offset + token.start, offset + token.end, tint
            yield from (mark for mark in marks if mark[0] < end and start < mark[1])

        editor.spans = spans
        editor.refresh()

    def _show_panels(self) -> None:
        scores, meter = self._editor.source.scores, self.meter
        meter.tokens = self.table.tokens = scores.before(self._editor.cursor, _RECENT_TOKENS)
        meter.perplexity, meter.fraction_scored = (
            scores.perplexity,
            round(scores.fraction_scored, 2),
        )
        self.strip.show(meter.tokens)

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
            assert self._timer
            self._timer.pause()
        if scored is None or round(scores.fraction_scored, 2) > self.meter.fraction_scored:
            self._show_panels()


def word_count(prose: str) -> str:
    count = sum(map(_words_in, prose.split("\n")))
    return "1 word" if count == 1 else f"{count:,} words"


@lru_cache(maxsize=20_000)  # so that a key counts only its own line again
def _words_in(line: str) -> int:
    return len(_WORD.findall(line))


class Meter(Lines):
    """The running perplexity, the surprise of the last tokens, and the keys saved."""

    BORDER_TITLE = "this text"

    tokens: reactive[Sequence[TokenScore]] = reactive(())
    perplexity: reactive[float | None] = reactive(None)
    fraction_scored = reactive(1.0)
    typed = reactive((0, 0))  # keys and characters

    def draw(self, width: int) -> list[Text]:
        keys, characters = self.typed
        saved = max(characters - keys, 0)
        partial = f" ({self.fraction_scored:.0%} read)" if self.fraction_scored < 1 else ""
        return [
            spread(Text("perplexity" + partial, MUTED), Text(number(self.perplexity), BOLD), width),
            *self._sparkline(width, rows=2),
            Text(),
            spread(
                Text("keys saved", MUTED),
                Text.assemble((f"{saved} · ", MUTED), (f"{saved / max(characters, 1):.0%}", BOLD)),
                width,
            ),
        ]

    def _sparkline(self, width: int, rows: int) -> list[Text]:
        """On a fixed scale, so that a bar's height always means the same surprise."""
        styles, steps = tints(self.app), len(_SPARKS)
        lines = [Text() for _ in range(rows)]
        tokens = self.tokens[-width:]
        for token in tokens:
            height = max(round(_surprise(token) * rows * steps), 1)
            for row, line in enumerate(reversed(lines)):
                part = min(height - row * steps, steps)
                line.append(_SPARKS[part - 1] if part > 0 else " ", styles.bar_of(token))
        lines[-1].append("·" * (width - len(tokens)), MUTED)
        return lines


class TokenTable(Lines):
    """The token strip turned on its side, for a wide terminal."""

    BORDER_TITLE = "surprise"

    tokens: reactive[Sequence[TokenScore]] = reactive(())

    def draw(self, width: int) -> list[Text]:
        styles, room = tints(self.app), max(self.size.height - 3, 1)
        bar_width = width - 31
        lines = [Text(f"{'token':15}{'log₂ p':>7}{'order':>{bar_width + 9}}", MUTED)]
        for token in self.tokens[-room:]:
            line = Text.assemble(
                fitted(Text.assemble((token_label(token.token), styles.of(token))), 15),
                f"{number(token.logprob):>7} ",
                (bar(_surprise(token), bar_width), styles.bar_of(token)),
                (f"{'unknown' if token.unknown else order_found(token.order):>8}", MUTED),
            )
            lines.append(line)
        return [*lines, *[Text()] * (room + 2 - len(lines)), styles.legend()]


def _surprise(token: TokenScore) -> float:
    return min(-token.logprob / _FULL_SURPRISE, 1)
