"""The working behind one probability: each order's counts, or each part of a mixture."""

from collections.abc import Iterator

from rich.text import Text

from foretype.results.explanations import Explanation, Part, Step
from foretype_tui.display import bar, figure, order_name, percent, token_label, visible, words
from foretype_tui.explain.notes import counted_as, unknown_share
from foretype_tui.widgets.lines import fitted
from foretype_tui.widgets.pane import Page, Pane
from foretype_tui.widgets.tints import BOLD, MUTED, tints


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
            lines += [Text()] * roomy
        return Page(lines + formula)

    def _step(self, step: Step, token: str, width: int, *, last: bool) -> Iterator[Text]:
        styles = tints(self.app)
        heading = Text.assemble((f"{order_name(step.order):9}", styles.primary + BOLD))
        derivation, equals, result = step.arithmetic.rpartition("= ")
        sum_ = Text.assemble(derivation + equals, (result, styles.accent + BOLD if last else BOLD))
        facts = Text.assemble(words([*step.context, token]), (f"  {_counts(step)}", MUTED))
        for line in (*self.wrap(facts, width - 9), *self.wrap(sum_, width - 9)):
            yield Text.assemble(heading, line)
            heading = Text(" " * 9)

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
    plural = "s" * (step.count != 1)
    if not step.count:
        return "never seen"
    if step.counted == "contexts":
        return f"in {step.count:,} context{plural}"
    return f"seen {step.count:,} time{plural}"
