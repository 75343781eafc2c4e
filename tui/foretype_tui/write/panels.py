"""The panels around the editor."""

from collections.abc import Sequence

from rich.text import Text
from textual.content import Content
from textual.events import Click

from foretype.results import Outlook, Suggestion, TokenScore
from foretype_tui.display import bar, number, order_found, percent, token_label, visible
from foretype_tui.widgets.bars import Bar, Bars
from foretype_tui.widgets.lines import Lines, fitted, spread
from foretype_tui.widgets.tints import BOLD, MUTED, tints

_FULL_SURPRISE = 18  # bits, at the top of a bar
_SPARKS = "▁▂▃▄▅▆▇█"


class Suggestions(Bars):
    """The top five, or else a message: progress, or why there are none."""

    message = ""
    fraction: float | None = None
    in_a_row = False  # and with no figures, for the quiet view

    def offer(
        self,
        outlook: Outlook,
        title: str,
        highlighted: int | None,
        keys: Sequence[str],
        respells: Sequence[bool],
    ) -> None:
        """`respells` says which suggestions would change the typed letters."""
        bars = [
            Bar(
                "✎ " * marked + label_of(each),
                each.prob if each.prob or each.order else None,
                _origin(each),
                key,
            )
            for each, key, marked in zip(outlook.suggestions, keys, respells, strict=False)
        ]
        self.message, self.fraction = "No known word starts like this.", None
        if bars and not outlook.end_prob and all(each.prob is None for each in bars):
            self._label("suggestions", "")  # the model was not asked
        else:
            self._label(title, f"P(</s>) {percent(outlook.end_prob)}")
        self.show(bars, highlighted)

    def explain(self, message: str, fraction: float | None = None) -> None:
        self.message, self.fraction, self.bars = message, fraction, []
        self._label("suggestions", "")
        self.refresh()

    def _label(self, title: str, subtitle: str) -> None:
        self.border_title = Content(visible(title))
        self.border_subtitle = Content(subtitle)

    def draw(self, width: int) -> list[Text]:
        if self.in_a_row:
            return [self._row(width)]
        if self.bars:
            return super().draw(width)
        message = Text(visible(self.message))
        if self.fraction is None:
            message.stylize(MUTED)
            return list(message.wrap(self.app.console, width))
        done = bar(self.fraction, width - 5).rstrip()
        progress = Text.assemble(
            (done, tints(self.app).primary),
            ("·" * (width - 5 - len(done)), MUTED),
            f"{self.fraction:5.0%}",
        )
        note = Text("Type away: suggestions will follow.", MUTED)
        return [Text(), fitted(message, width), progress, Text(), note]

    def _row(self, width: int) -> Text:
        """The highlighted suggestion is always in it."""
        if not self.bars:
            return Text(visible(self.message) * (self.fraction is not None), MUTED)
        cells = []
        for index, each in enumerate(self.bars):
            chosen = index == self.highlighted
            style = tints(self.app).accent + BOLD if chosen else ""
            cell = Text.assemble((f"{each.key} ", MUTED), (visible(each.label), style))
            cell.apply_meta({"rank": index + 1})
            cells.append(cell)
        gap, first, last = Text("   "), 0, self.highlighted or 0
        while first < last and gap.join(cells[first : last + 1]).cell_len > width:
            first += 1
        return fitted(gap.join(cells[first:]), width)

    async def on_click(self, event: Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (
            rank := event.style.meta.get("rank") if self.in_a_row else offset.y + 1
        ):
            await self.run_action(f"screen.pick({rank})")


def label_of(suggestion: Suggestion) -> str:
    return suggestion.text.strip(" ").replace("\n", "⏎") or "␣"


def _origin(suggestion: Suggestion) -> str:
    if suggestion.kind == "correction":
        return "fix"
    if suggestion.neural:
        return "neural"
    if suggestion.prob or suggestion.order:
        return order_found(suggestion.order)
    return "staged" if suggestion.kind == "word" else "the rest"


class Meter(Lines):
    """The running perplexity, the surprise of the last tokens, and the keys saved."""

    BORDER_TITLE = "this text"

    tokens: Sequence[TokenScore] = ()
    perplexity: float | None = None
    fraction_scored = 1.0
    typed = (0, 0)

    def show(self, tokens: Sequence[TokenScore], perplexity: float | None, scored: float) -> None:
        if (tokens, perplexity, scored) != (self.tokens, self.perplexity, self.fraction_scored):
            self.tokens, self.perplexity, self.fraction_scored = tokens, perplexity, scored
            self.refresh()

    def count(self, keys: int, characters: int) -> None:
        if (keys, characters) != self.typed:
            self.typed = (keys, characters)
            self.refresh()

    def draw(self, width: int) -> list[Text]:
        keys, characters = self.typed
        saved = max(characters - keys, 0)
        partial = f" ({self.fraction_scored:.0%} read)" * (self.fraction_scored < 1)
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

    tokens: Sequence[TokenScore] = ()

    def show(self, tokens: Sequence[TokenScore]) -> None:
        if tokens != self.tokens:
            self.tokens = tokens
            self.refresh()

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
