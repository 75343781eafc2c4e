"""The working behind one probability: each order's counts, or each part of a mixture."""

from collections.abc import Iterator

from rich.text import Text

from foretype.results import Explanation, Part, Step
from foretype_tui.display import bar, figure, order_name, percent, token_label, visible, words
from foretype_tui.widgets.lines import fitted
from foretype_tui.widgets.pane import Page, Pane
from foretype_tui.widgets.tints import BOLD, MUTED, tints

_FORMULA = "p = (count − discount) / total + weight passed down × p of the order below"
_FORMULAS = {
    "mle": "p = count / total. What was never seen gets nothing.",
    "laplace": "p = (count + 1) / (total + V). The added 1 is the weight passed × 1/V.",
    "lidstone": "p = (count + γ) / (total + γV). The added γ is the weight passed × 1/V.",
    "witten-bell": "p = count / (total + types) + weight passed down × p of the order below",
    "katz": "p = (count − discount) / total if seen, else weight × p of the order below",
    "arpa": "ARPA holds no counts: p is stored, or is a back-off weight × the p below",
}


class Derivation(Pane):
    explanation: Explanation | None = None
    message = ""  # shown instead

    def page(self, width: int) -> Page:
        if self.explanation is None:
            return Page(self.problem(self.message, width))
        found = self.explanation
        if found.parts:
            return Page(list(self._mixture(found, width)))
        formula = self.wrap(Text(_FORMULAS.get(found.method, _FORMULA), MUTED), width)
        roomy = self.size.height > 3 * len(found.steps)
        lines: list[Text] = []
        for step in found.steps:
            lines += self._step(step, found.token, width, last=step is found.steps[-1])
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
            yield from self._part(part, found.token, width)

    def _part(self, part: Part, token: str, width: int) -> Iterator[Text]:
        if part.classmates or part.steps:
            yield from (Text(), Text(visible(part.name), BOLD))
        if part.classmates:
            lead = (f"{token_label(token)} shares its class with ", MUTED)
            yield from self.wrap(Text.assemble(lead, words(part.classmates)), width)
        for step in part.steps:
            yield from self._step(step, token, width, last=False)


def _counts(step: Step) -> str:
    passed = [f"passes {step.passed:.3g}"] * bool(step.passed)
    if step.count is None:
        return " · ".join(["listed" if step.share else "not listed", *passed])
    plural = "s" * (step.count != 1)
    if not step.count:
        seen = "never seen"
    elif step.counted == "contexts":
        seen = f"in {step.count:,} context{plural}"
    else:
        seen = f"seen {step.count:,} time{plural}"
    discount = [f"discount {step.discount:.3g}"] if step.discount else []
    return " · ".join([seen, *discount, *passed])
