"""The small panels of the Generate screen: the options, the figures and the command."""

from collections.abc import Mapping

from rich.text import Text
from textual.geometry import Size

from foretype import Sentence
from foretype_tui.display import number, visible
from foretype_tui.generate.options import DEFAULTS, OPTIONS, SamplingOption, Values
from foretype_tui.widgets.lines import Page, Pane, clickable, fitted, spread
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

# When the options lie across the screen, each of these starts a row.
_ROW_STARTS = ("prompt", "temperature", "original", "sentences")
_TEXTS = ("prompt", "include", "avoid")
_TOP_ROW = 45  # cells that the first row takes without its texts
_COLUMN = 50  # cells; in a narrower panel they stand in a column


class OptionsPanel(Pane):
    values: Values = DEFAULTS
    keys: Mapping[str, str] = {}
    chosen = "temperature"
    stepping = False

    def page(self, width: int) -> Page:
        options = list(OPTIONS.values())
        if width < _COLUMN and self.size.height > len(_ROW_STARTS):
            lines = [
                spread(self._label(option), self._value(option, width - 15), width)
                for option in options
            ]
            lines = [clickable(line, index) for index, line in enumerate(lines)]
            about = self.wrap(Text(OPTIONS[self.chosen].about, MUTED), width)
            place = list(OPTIONS).index(self.chosen)
            return Page([*lines, Text(), *about], range(place, place + 1))
        texts = sum(bool(self.values[name]) for name in _TEXTS)
        most = max((width - _TOP_ROW) // max(texts, 1), 8)
        cells = [
            clickable(Text.assemble(self._label(option), " ", self._value(option, most)), index)
            for index, option in enumerate(options)
        ]
        lines, chosen = [], range(0)
        for name, cell in zip(OPTIONS, cells, strict=True):
            if name in _ROW_STARTS or lines[-1].cell_len + 2 + cell.cell_len > width + 1:
                lines.append(cell)
            else:
                lines[-1] = Text.assemble(lines[-1], "  ", cell)
            if name == self.chosen:
                chosen = range(len(lines) - 1, len(lines))
        return Page(lines, chosen)

    def _label(self, option: SamplingOption) -> Text:
        idle = self.stepping and not option.shapes_a_draw
        style = UNDERLINE + BOLD if option.name == self.chosen else MUTED
        key = (self.keys.get(option.name, ""), MUTED if idle else tints(self.app).accent + BOLD)
        return Text.assemble(key, " ", (option.label, style))

    def _value(self, option: SamplingOption, most: int) -> Text:
        value = self.values[option.name]
        turned = value != option.default and (option.shapes_a_draw or not self.stepping)
        text = Text(visible(option.shown(value)), tints(self.app).primary + BOLD if turned else "")
        return fitted(text, min(text.cell_len, most))


class CommandPanel(Pane):
    command = ""
    copy_key = ""

    def page(self, width: int) -> Page:
        if not self.command:
            return Page([])
        *lines, last = self.wrap(Text.assemble(("$ ", MUTED), visible(self.command)), width)
        hint = Text(f"{self.copy_key} copies", MUTED)
        fits = last.cell_len + hint.cell_len < width
        return Page([*lines, spread(last, hint, width) if fits else last])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(len(self.page(width - 1).lines), 1)


def figures(sentence: Sentence) -> str:
    score = sentence.score
    origin = {True: ["recites the training text"], False: ["original"], None: []}
    facts = [f"perplexity {number(score.perplexity)}", f"log₂ p {number(score.logprob)}"]
    return " · ".join([*facts, f"{len(score.tokens)} tokens", *origin[sentence.recited]])
