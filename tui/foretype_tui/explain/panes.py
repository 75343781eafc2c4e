"""The Explain screen's panes: the window, the chain rule, the working, the grid and the tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.content import Content

from foretype import Model, Table
from foretype.errors import Error
from foretype.results import Score
from foretype.results.explanations import Explanation, Follower, Part, Step
from foretype_tui.display import (
    bar,
    conditional,
    figure,
    number,
    order_name,
    percent,
    power_of_two,
    token_label,
    visible,
    words,
)
from foretype_tui.explain.notes import CAPTIONS, cell_text, counted_as, unknown_note, unknown_share
from foretype_tui.widgets.lines import Page, Pane, around, clickable, fitted, spread
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

_TOTALS = 3  # lines


class Window(Pane):
    """The padded sentence. Brackets hold the n-gram, and take the place of spaces."""

    explanation: Explanation | None = None

    def page(self, width: int) -> Page:
        if (found := self.explanation) is None:
            return Page([])
        styles = tints(self.app)
        padding = len(found.padded) - len(found.chain.tokens)
        first = found.position - len(found.context)
        lines, row = [Text()], 0
        for place, token in enumerate(found.padded):
            style = styles.of(found.chain.tokens[place - padding]) if place >= padding else MUTED
            if first <= place <= found.position:
                style += UNDERLINE if place < found.position else BOLD
            label = clickable(Text(token_label(token), style), place - padding)
            if lines[-1] and lines[-1].cell_len + label.cell_len + 2 > width:
                lines.append(Text())
            lines[-1].append("[" if place == first else " ", styles.accent + BOLD)
            lines[-1].append(label)
            lines[-1].append("]" if place == found.position else " ", styles.accent + BOLD)
            row = len(lines) - 1 if place == found.position else row
        return Page(lines, range(row, row + 1))


class Chain(Pane):
    """A factor a line, with the totals pinned below them."""

    explanation: Explanation | None = None

    def page(self, width: int) -> Page:
        if (found := self.explanation) is None:
            return Page([])
        styles, tokens = tints(self.app), found.chain.tokens
        padding = len(found.padded) - len(tokens)
        chosen, room = found.position - padding, max(self.size.height - _TOTALS, 1)
        top = max(min(chosen - room // 2, len(tokens) - room), 0)
        lines = []
        for place, token in list(enumerate(tokens))[top : top + room]:
            name = conditional(token.token, found.padded[place : place + padding])
            marker = ("▸ ", styles.accent) if place == chosen else ("× " if place else "  ", MUTED)
            left = Text.assemble(marker, (name, BOLD if place == chosen else ""))
            logprob = (number(token.logprob, 2).rjust(7), styles.of(token))
            right = Text.assemble(f"{2**token.logprob:.3g}", logprob)
            lines.append(clickable(spread(left, right, width), place))
        return Page([*lines, *self._totals(found.chain, width)])

    def _totals(self, chain: Score, width: int) -> list[Text]:
        total, entropy = number(chain.logprob, 2), number(chain.entropy, 2)
        sums = Text.assemble(power_of_two(chain.logprob), " ", (total.rjust(6), BOLD))
        perplexity = Text(number(chain.perplexity), tints(self.app).accent + BOLD)
        if chain.zero:
            middle = Text(f"  first zero: {words(chain.zero)}")
        else:
            mean = Text(f"{number(-chain.logprob, 2)} / {len(chain.tokens)} = {entropy} bits")
            middle = spread(Text("  entropy H", MUTED), mean, width)
        return [
            spread(Text("= product, sum of logs", MUTED), sums, width),
            middle,
            spread(Text("  perplexity 2^H", MUTED), perplexity, width),
        ]


class Derivation(Pane):
    explanation: Explanation | None = None
    message = ""  # shown instead

    def page(self, width: int) -> Page:
        if self.explanation is None:
            return Page(self.problem(self.message, width))
        found = self.explanation
        if found.parts:
            return Page(list(self._mixture(found, width)))
        formula = self.wrap(Text(found.steps[-1].formula, MUTED), width)
        roomy = self.size.height > 3 * len(found.steps)
        lines: list[Text] = []
        for step in found.steps:
            lines += self._step(step, counted_as(found), width, last=step is found.steps[-1])
            if roomy:
                lines.append(Text())
        for step in reversed(found.steps):  # below them all, so a small screen shows the result
            lines += self._under(step, MUTED, [*map(Text, step.derivation)], width)
        return Page([*lines, *formula])

    def _under(self, step: Step, style: Style, texts: list[Text], width: int) -> Iterator[Text]:
        """Some texts, wrapped beside the name of a step's order."""
        for place, line in enumerate(line for text in texts for line in self.wrap(text, width - 9)):
            yield Text.assemble((f"{'' if place else order_name(step.order):9}", style), line)

    def _step(self, step: Step, token: str, width: int, *, last: bool) -> Iterator[Text]:
        styles = tints(self.app)
        derivation, equals, result = step.arithmetic.rpartition("= ")
        sum_ = Text.assemble(derivation + equals, (result, styles.accent + BOLD if last else BOLD))
        facts = Text.assemble(words([*step.context, token]), (f"  {_counts(step)}", MUTED))
        return self._under(step, styles.primary + BOLD, [facts, sum_], width)

    def _mixture(self, found: Explanation, width: int) -> Iterator[Text]:
        styles = tints(self.app)
        names = min(max(len(part.name) for part in found.parts) + 1, width // 3)
        room = max(width - names - 42, 0)
        if note := unknown_share(found.parts):
            yield from self.wrap(Text(note), width)
        yield Text(f"{'part':{names}}{'weight':>8} × {'p':<10}= {'adds':<11}share", MUTED)
        parts = sorted((part for part in found.parts if part.share), key=lambda part: -part.share)
        for part in parts:
            yield Text.assemble(
                fitted(Text(visible(part.name)), names),
                f"{part.weight:8.3g} × {figure(part.prob):10}= ",
                f"{figure(part.weight * part.prob):10}{percent(part.share):>6} ",
                (bar(part.share, room), styles.primary),
            )
        yield Text.assemble(f"{'sum':{names + 21}}= ", (figure(found.prob), styles.accent + BOLD))
        if idle := ", ".join(part.name for part in found.parts if not part.share):
            yield from self.wrap(Text(f"Nothing from {visible(idle)}.", MUTED), width)
        for part in parts:
            yield from self._part(part, counted_as(found), width)

    def _part(self, part: Part, token: str, width: int) -> Iterator[Text]:
        if part.classmates or part.steps:
            yield from (Text(), Text(visible(part.name), BOLD))
        if part.classmates:
            lead = (f"{token_label(token)} shares its class with ", MUTED)
            yield from self.wrap(Text.assemble(lead, words(part.classmates)), width)
        for step in part.steps:
            yield from self._step(step, token, width, last=False)


def _counts(step: Step) -> str:
    if step.count is None:
        return "listed" if step.share else "not listed"
    plural = "" if step.count == 1 else "s"
    if not step.count:
        return "never seen"
    if step.counted == "contexts":
        return f"in {step.count:,} context{plural}"
    return f"seen {step.count:,} time{plural}"


_REACH = 15  # tokens on each side of the chosen one
_LONGEST_LABEL = 12  # cells


class MarkedTable(NamedTuple):
    table: Table
    chosen: tuple[int, int]  # the row and column of the bigram that ends in the chosen token


def grid_around(model: Model, found: Explanation, show: str) -> MarkedTable:
    tokens = ["<s>", *found.padded]
    place = found.position + 1
    table = model.table(tokens[max(place - _REACH, 0) : place + _REACH], show)
    counted = [model.tokenizer.normalise(word) for word in table.words]
    row, column = (
        counted.index(model.tokenizer.normalise(tokens[at])) for at in (place - 1, place)
    )
    return MarkedTable(table, (row, column))


class BigramGrid(Pane):
    """Shows as many rows and columns as fit around the chosen cell, under fixed headings."""

    grid: MarkedTable | Error | None = None

    def show(self, grid: MarkedTable | Error | None) -> None:
        self.grid, self.border_title, self.border_subtitle = grid, "bigram grid", ""
        if isinstance(grid, MarkedTable):
            table = grid.table
            self.border_title = Content(f"bigram {table.show}: {CAPTIONS[table.show]}")
            facts = [unknown_note(table), table.method, f"V = {table.vocab_size:,}"]
            self.border_subtitle = Content(" · ".join(filter(None, facts)))
        self.refresh()

    def page(self, width: int) -> Page:
        if not isinstance(self.grid, MarkedTable):
            return Page(self.problem(str(self.grid or ""), width))
        styles, (table, (row, column)) = tints(self.app), self.grid
        labels = [token_label(word) for word in table.words]
        figures = [list(map(cell_text, values)) for values in table.values]
        side = min(max(map(cell_len, labels)), _LONGEST_LABEL)
        widths = [
            2 + max(min(cell_len(label), _LONGEST_LABEL), *(len(line[at]) for line in figures))
            for at, label in enumerate(labels)
        ]
        totals = [f"{total:,}" for total in table.totals or []]
        end = 2 + max(map(len, ["C(row)", *totals])) if totals else 0
        columns = around(column, widths, width - side - end)

        def heading(at: int, chosen: int, room: int) -> Text:
            label = Text(labels[at], styles.accent + BOLD if at == chosen else BOLD)
            return fitted(label, room)

        def cell(first: int, second: int) -> Text:
            style = Style() if table.values[first][second] else MUTED
            shown = figures[first][second]
            if (first, second) == (row, column):
                shown, style = f"▸{shown}", styles.accent + BOLD
            return Text(shown.rjust(widths[second]), style)

        titles = [heading(at, column, min(cell_len(labels[at]), _LONGEST_LABEL)) for at in columns]
        for at, title in zip(columns, titles, strict=True):
            title.align("right", widths[at])
        lines = [Text.assemble(" " * side, *titles, ("C(row)".rjust(end) if end else "", MUTED))]
        for first in around(row, [1] * len(labels), self.size.height - 1):
            total = (totals[first].rjust(end) if totals else "", MUTED)
            cells = (cell(first, second) for second in columns)
            lines.append(Text.assemble(heading(first, row, side), *cells, total))
        return Page(lines)


_END = "</s>"
_BRANCHES = 5


@dataclass(frozen=True, slots=True)
class Branch:
    path: tuple[str, ...]  # from the root, with this token last
    follower: Follower


class FollowerTree(Pane):
    def __init__(self) -> None:
        super().__init__(self._pick)
        self.branches: list[Branch] = []
        self.highlighted = 0
        self._token = ""
        self._after: Callable[[Sequence[str], int], list[Follower]] = lambda path, k: []

    def plant(
        self,
        followers: list[Follower],
        token: str,
        after: Callable[[Sequence[str], int], list[Follower]],
    ) -> None:
        """`token` is the one in the text. `after(path, k)` gives a branch's own followers."""
        self.branches = [Branch((each.token,), each) for each in followers]
        self.highlighted, self._token, self._after = 0, token, after
        self.rewind()

    def move(self, step: int) -> None:
        self.highlighted = max(min(self.highlighted + step, len(self.branches) - 1), 0)
        self.refresh()

    def walk_in(self) -> None:
        """Opens the highlighted branch and stands on its likeliest follower."""
        if not self.branches or (path := self.branches[self.highlighted].path)[-1] == _END:
            return
        if not self._is_open(self.highlighted):
            below = self.highlighted + 1
            followers = self._after(path, _BRANCHES)
            self.branches[below:below] = [Branch((*path, each.token), each) for each in followers]
        self.move(1)

    def walk_out(self) -> None:
        """Closes the highlighted branch if it is open, and otherwise the one that it is on."""
        if self.branches:
            path = self.branches[self.highlighted].path
            path = path if self._is_open(self.highlighted) else path[:-1] or path
            self.branches = [each for each in self.branches if each.path[:-1][: len(path)] != path]
            self.highlighted = [each.path for each in self.branches].index(path)
            self.refresh()

    def _is_open(self, index: int) -> bool:
        depth = len(self.branches[index].path)
        return any(len(each.path) > depth for each in self.branches[index + 1 : index + 2])

    def _pick(self, index: int) -> None:
        self.highlighted = index
        self.walk_out() if self._is_open(index) else self.walk_in()
        self.refresh()

    def page(self, width: int) -> Page:
        if not self.branches:
            return Page([])
        styles = tints(self.app)
        # Deep in the tree, the outer levels slide off to the left.
        hidden = max(len(self.branches[self.highlighted].path) - width // 10, 0)
        lines = []
        for index, branch in enumerate(self.branches):
            chosen, follower = index == self.highlighted, branch.follower
            style = styles.accent + BOLD if chosen else styles.levels[1]
            in_text = len(branch.path) == 1 and follower.token.lower() == self._token.lower()
            left = Text.assemble(
                ("▸ " if chosen else "  ", styles.accent),
                ("│ " * (len(branch.path) - 1 - hidden), MUTED),
                (token_label(follower.token), style + UNDERLINE if in_text else style),
            )
            right = Text.assemble(
                (bar(follower.prob, width // 7), styles.primary),
                percent(follower.prob).rjust(7),
                ("" if follower.count is None else f"{follower.count:,}×".rjust(8), MUTED),
            )
            lines.append(clickable(spread(left, right, width), index))
        return Page(lines, range(self.highlighted, self.highlighted + 1))
