"""The chosen sentence: the window that slides over it, and its chain rule."""

from rich.text import Text

from foretype.results import Score
from foretype.results.explanations import Explanation
from foretype_tui.display import conditional, number, power_of_two, token_label, words
from foretype_tui.widgets.lines import spread
from foretype_tui.widgets.pane import Page, Pane, clickable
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
