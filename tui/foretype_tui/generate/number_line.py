"""The line from 0 to 1 that the die falls on, and why a token's stretch of it is not its score."""

import math
from typing import NamedTuple

from rich.text import Text

from foretype import Draw, Model
from foretype.results.explanations import Follower
from foretype_tui.display import percent, token_label
from foretype_tui.generate.options import Values
from foretype_tui.widgets.lines import Page, Pane, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints


class Move(NamedTuple):
    choices: list[Follower]  # the likeliest, in the order in which they lie on the line
    draw: Draw
    scored: float  # the token's probability under the model
    reason: str  # why the two can differ


def reason_for_difference(model: Model, values: Values) -> str:
    shaping = [name for name in ("greedy", "top_k", "top_p", "avoid") if values.get(name)]
    if values.get("temperature") not in (None, 1):
        shaping.insert(0, "temperature")
    reshaped = f", reshaped by {' and '.join(shaping).replace('_', '-')}" * bool(shaping)
    if values.get("smoothed"):
        return f"the die never gives <unk> or a withheld word, so the rest share more{reshaped}"
    source = "listed n-grams" if model.smoothing == "arpa" else "raw counts"
    scorer = f"the score is the {model.smoothing} model's"
    return f"the die uses the {source} after the longest context seen{reshaped}; {scorer}"


class NumberLine(Pane):
    """Each token has a stretch as long as its chance. `move` is the last one made."""

    move: Move | None = None

    def page(self, width: int) -> Page:
        if self.move is None:
            text = "The tokens lie end to end from 0 to 1, and a random number picks one of them."
            return Page(self.wrap(Text(text, MUTED), width))
        _, draw, scored, reason = self.move
        chance = f"“{token_label(draw.token)}” has {percent(draw.prob)} of the line"
        if math.isclose(draw.prob, scored):
            why = Text(f"{chance}, which is also its score.")
        else:
            alike = percent(draw.prob) == percent(scored)
            score = "and scores nearly that" if alike else f"but scores {percent(scored)}"
            why = Text.assemble(f"{chance} {score}: ", (f"{reason}.", MUTED))
        lines = [self._stretches(self.move, width), self._axis(draw.roll, width)]
        return Page(lines + self.wrap(why, width))

    def _stretches(self, move: Move, width: int) -> Text:
        """Those too short to draw run together at the end, as the likeliest come first."""
        line, end, styles = Text(), 0.0, tints(self.app)
        for choice in move.choices:
            end += choice.prob
            if (room := _column(end, width) - line.cell_len) < 2:
                break
            drawn = choice.token == move.draw.token
            label = Text(
                token_label(choice.token), styles.accent + BOLD + UNDERLINE if drawn else ""
            )
            line += Text.assemble(("│", MUTED), fitted(label, room - 1))
        if rest := width - 1 - line.cell_len:
            line.append("│" + "░" * (rest - 1), MUTED)
        return line + Text("│", MUTED)

    def _axis(self, roll: float | None, width: int) -> Text:
        axis = Text("0" + "─" * (width - 2) + "1", MUTED)
        if roll is None:
            return axis
        at, shown = _column(roll, width), f"{math.floor(roll * 1000) / 1000:.3f}"
        mark = f"▲ {shown} " if roll < 0.5 else f" {shown} ▲"
        start = max(at if roll < 0.5 else at + 1 - len(mark), 0)
        pointer = Text(mark, tints(self.app).accent + BOLD)
        return Text.assemble(axis[:start], pointer, axis[start + len(mark) :])


def _column(place: float, width: int) -> int:
    return round(place * (width - 1))
