"""A sentence sampled a token at a time, and the line from 0 to 1 that the die falls on."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from foretype import Draw, Model
from foretype.results.explanations import Follower
from foretype_tui.display import percent, token_label
from foretype_tui.generate.options import OPTIONS, Values
from foretype_tui.widgets.bars import Bar, Bars
from foretype_tui.widgets.lines import Page, Pane, clickable, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

_CHOICES = 30


class Move(NamedTuple):
    choices: list[Follower]  # the likeliest, in the order in which they lie on the line
    draw: Draw
    scored: float  # the token's probability under the model
    reason: str  # why the two can differ


def _reason_for_difference(model: Model, values: Values) -> str:
    shaping = [name for name in ("greedy", "top_k", "top_p", "avoid") if values.get(name)]
    if values.get("temperature") not in (None, 1):
        shaping.insert(0, "temperature")
    reshaped = f", reshaped by {' and '.join(shaping).replace('_', '-')}" if shaping else ""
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


class Stepping:
    """A walk that remembers each distribution, so that the last draw can be shown."""

    def __init__(self, model: Model, values: Values, earlier: Stepping | None = None) -> None:
        """It carries on from the tokens of an `earlier` walk, under the new options."""
        options = {name: value for name, value in values.items() if OPTIONS[name].shapes_a_draw}
        self.walk = model.walk(**options)
        self._reason = _reason_for_difference(model, options)
        self.moves: list[Move] = list(earlier.moves) if earlier else []
        for move in self.moves:
            self.walk.step(move.draw.token)
        self._look()

    def step(self, token: str | None = None) -> None:
        choices, draw = self.choices, self.walk.step(token)
        scored = 2 ** self.walk.sentence().score.tokens[-1].logprob
        self.moves.append(Move(choices, draw, scored, self._reason))
        self._look()

    def back(self) -> None:
        if self.moves:
            undone = self.moves.pop().draw.token
            self.walk.back()
            self._look()
            tokens = [choice.token for choice in self.choices]
            self.highlighted = tokens.index(undone) if undone in tokens else 0

    def _look(self) -> None:
        self.sentence = self.walk.sentence()
        self.highlighted = 0
        self.choices: list[Follower] = []  # stays empty if every token is avoided
        self.choices = self.walk.choices(_CHOICES)


class _SoFar(Pane):
    stepping: Stepping | None = None

    def page(self, width: int) -> Page:
        if self.stepping is None:
            return Page([])
        styles, sentence = tints(self.app), self.stepping.sentence
        ending = (" </s>", MUTED) if self.stepping.walk.done else ("▌", styles.accent)
        painted = styles.paint(sentence.text, sentence.score.tokens)
        lines = self.wrap(Text.assemble(("<s> ", MUTED), painted, ending), width)
        return Page(lines, range(len(lines) - 1, len(lines)))


class _Distribution(Pane, Bars):
    highlighted: int = 0
    instead = ""  # shown when there are no bars

    def page(self, width: int) -> Page:
        if not self.bars:
            return Page(self.wrap(Text(self.instead, MUTED), width))
        lines = Bars.draw(self, width)
        chosen = range(self.highlighted, self.highlighted + 1)
        return Page([clickable(line, index) for index, line in enumerate(lines)], chosen)


class _LastDraw(_Distribution):
    def page(self, width: int) -> Page:
        """The likeliest tokens, and the drawn one even if it is far down the list."""
        lines, height = list(super().page(width).lines), self.size.height
        if self.bars and self.highlighted >= height:
            return Page([*lines[: height - 2], Text("  ⋮", MUTED), lines[self.highlighted]])
        return Page(lines[:height])


class StepView(Container):
    def __init__(self, picked: Callable[[int], None]) -> None:
        super().__init__()
        self.so_far = _SoFar(id="so-far")
        self.line = NumberLine()
        self.last = _LastDraw()
        self.next = _Distribution(picked)
        self.next.add_class("-chosen")

    def compose(self) -> ComposeResult:
        yield from (self.so_far, self.line, self.last, self.next)

    def show(self, stepping: Stepping, draw_key: str) -> None:
        self.so_far.stepping = stepping
        self.next.border_title = "next token"
        self.next.bars = _bars(stepping.choices)
        self.next.highlighted = stepping.highlighted
        self.next.instead = f"The sentence has ended. Back up, or press {draw_key} for another."
        self.last.instead = f"Press {draw_key} to roll the die, or take a token yourself."
        self.last.border_title, self.last.bars = "last draw", ()
        self.line.border_title = "where the die falls"
        self.line.move = stepping.moves[-1] if stepping.moves else None
        if stepping.moves:
            self._show_draw(stepping.moves[-1].choices, stepping.moves[-1].draw)
        for pane in (self.so_far, self.line, self.last, self.next):
            pane.refresh()

    def _show_draw(self, choices: list[Follower], draw: Draw) -> None:
        tokens = [choice.token for choice in choices]
        unlisted = [] if draw.token in tokens else [Follower(draw.token, draw.prob)]
        self.last.bars = _bars(choices + unlisted)
        self.last.highlighted = [*tokens, draw.token].index(draw.token)
        how = "you took" if draw.roll is None else "the die chose"
        title = f"{how} {token_label(draw.token)} ({percent(draw.prob)})"
        self.last.border_title = Content(title)


def _bars(choices: list[Follower]) -> tuple[Bar, ...]:
    return tuple(Bar(token_label(choice.token), choice.prob) for choice in choices)
