"""The tokens that may follow a context, as a tree that opens a branch at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from foretype.results.explanations import Follower
from foretype_tui.display import bar, percent, token_label
from foretype_tui.widgets.lines import spread
from foretype_tui.widgets.pane import Page, Pane, clickable
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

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
