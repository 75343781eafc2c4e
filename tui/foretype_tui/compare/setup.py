"""The two lines that say what is compared, with the key that changes each setting."""

from collections.abc import Callable
from pathlib import Path

from rich.text import Text

from foretype_tui.compare.experiment import Experiment
from foretype_tui.display import visible
from foretype_tui.widgets.lines import Lines, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, tints


class Setup(Lines):
    _settings: tuple[list[tuple[str, str, str]], ...] = ()  # for each line: key, label and value

    def show(self, experiment: Experiment, key_for: Callable[[str], str]) -> None:
        texts = {"corpus": experiment.source or "–", "dev": experiment.dev, "test": experiment.test}
        self._settings = (
            [
                (
                    key_for(name),
                    name,
                    (Path(source).name or source) if source else "from the corpus",
                )
                for name, source in texts.items()
            ],
            [
                (key_for("highest"), "orders", f"1–{experiment.highest}"),
                (key_for("ratio"), "split", experiment.shares),
                (key_for("striped"), "in", "stripes" if experiment.striped else "runs"),
                (key_for("mixture"), "mixture", "on" if experiment.mixture else "off"),
                *[(key_for("neural"), "neural", "on")] * bool(experiment.neural),
            ],
        )

    def draw(self, width: int) -> list[Text]:
        accent, lines = tints(self.app).accent + BOLD, []
        for settings in self._settings:
            cells = [
                Text.assemble((key, accent), (f" {label} ", MUTED), visible(value))
                for key, label, value in settings
            ]
            if sum(cell.cell_len + 2 for cell in cells) > width + 2:
                share = (width + 2) // len(cells) - 2
                cells = [fitted(cell, min(cell.cell_len, share)) for cell in cells]
            lines.append(Text("  ").join(cells))
        return lines
