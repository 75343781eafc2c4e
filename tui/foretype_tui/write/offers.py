"""The list of suggestions: what it holds at the cursor, and how it is drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rich.text import Text
from textual.content import Content
from textual.geometry import Size

from foretype.document.accepting import Spacing, completion, default_choice, led_by, replaced_end
from foretype.document.prose import Span
from foretype.results import Outlook, Suggestion
from foretype_tui.display import order_found, visible
from foretype_tui.live import LiveModel
from foretype_tui.widgets.bars import Bar, Bars
from foretype_tui.widgets.lines import Page, Pane, around, clickable
from foretype_tui.widgets.tints import BOLD, MUTED, tints
from foretype_tui.write.input import InputController

_PATIENCE = 0.7  # seconds for which a steady list waits for the network
_SEARCHED = 2_000  # characters at a time, on the way to the next doubtful word
_IN_A_ROW = 5  # suggestions, in the quiet view
_GAP = "   "  # between them
_POPUP_WIDTH = 42  # cells inside its border


@dataclass(frozen=True)
class Offer:
    """One state of the list. `outlook` is None outside prose, where no staged name fits."""

    outlook: Outlook | None = None
    highlighted: int | None = None
    choosing: bool = False  # the user has moved the highlight, so the list holds still
    hidden: bool = False  # a list at the cursor would cover text that is being read
    awaited: bool = False  # a steady list is not drawn until the network has had its say
    doubted: Span | None = None  # the word whose corrections these are; the last row adds it

    @property
    def rows(self) -> Sequence[Suggestion]:
        return self.outlook.suggestions if self.outlook else []


class Offers:
    """Keeps the list in step with the text. `on_change` is called if it changes between keys."""

    def __init__(
        self, live: LiveModel, keyboard: InputController, on_change: Callable[[], None]
    ) -> None:
        self._live, self._input, self._on_change = live, keyboard, on_change
        self._editor, self._document = keyboard.editor, keyboard.editor.source
        self._offer = Offer()
        self._drawn: Offer | None = None  # still on the screen, while a refined list awaits a frame
        self._scorer: object = None
        self._moment: object = None  # the editor's, when the list was made
        self._request: object = None  # the one for which a refined list is still welcome

    def reset(self) -> None:
        """For when the model, the memory or the settings have changed."""
        self._scorer = None

    @property
    def current(self) -> Offer:
        """Always of the present text, also in the middle of a burst of keys."""
        if self._live.predictor and self._scorer is not self._live.scorer:
            self._document.use(self._live.scorer, self._live.settings.confidence)
            self._scorer, self._moment = self._live.scorer, None
        if self._scorer and self._moment != self._editor.moment:
            self._read()
        return self._offer

    def _read(self) -> None:
        editor, settings = self._editor, self._live.settings
        self._moment, self._drawn, self._request = editor.moment, None, object()
        refine = partial(self._refine, self._request)

        def from_the_networks_thread(refined: Outlook) -> None:
            editor.call_later(refine, refined)

        cursor, length = editor.cursor, settings.suggestions
        first = self._document.outlook(cursor, length, from_the_networks_thread)
        self._offer = self._listing(first or self._document.extra_outlook(cursor, length))
        if first and settings.steady and self._live.refines:
            self._offer = replace(self._offer, awaited=True)
            editor.set_timer(_PATIENCE, partial(refine, first))

    def _listing(self, outlook: Outlook | None) -> Offer:
        editor, settings, rest = self._editor, self._live.settings, self._input.rest
        if outlook and rest:
            return Offer(led_by(rest, outlook, editor.cursor, settings.suggestions), 0)
        if settings.list == "cursor" and not editor.is_writing:
            return Offer(outlook, hidden=True)
        highlighted = default_choice(editor.text, editor.cursor, outlook) if outlook else None
        return Offer(outlook, highlighted)

    def _refine(self, request: object, outlook: Outlook) -> None:
        """Only the first answer counts, so that the list changes at most once after a key."""
        if request is self._request and self._moment == self._editor.moment:
            self._drawn, self._offer, self._request = self._offer, self._listing(outlook), None
            self._on_change()
            self._editor.screen.call_after_refresh(self._note_drawn, self._offer)

    def _note_drawn(self, offer: Offer) -> None:
        if offer is self._offer:
            self._drawn = None

    def keep_what_is_drawn(self) -> None:
        """A key that comes before the refined list is drawn was meant for the list before it."""
        if self._drawn:
            self._hold(self._drawn)

    def _hold(self, offer: Offer) -> None:
        """This list stays until the next edit or move, even if a refined one arrives."""
        self._offer, self._drawn, self._request = replace(offer, awaited=False), None, None

    def suggestion(self, index: int | None = None) -> Suggestion | None:
        """The highlighted one, unless `index` is given."""
        offer = self.current
        index = offer.highlighted if index is None else index
        if index is None or offer.hidden or not self._editor.selection.is_empty:
            return None
        return next(iter(offer.rows[index:]), None)

    @property
    def is_open(self) -> bool:
        """Whether the user has entered a list that takes the arrows, Enter and Escape."""
        offer = self.current
        return bool(offer.doubted or (offer.choosing and self._live.settings.list == "cursor"))

    def move_highlight(self, step: int) -> bool:
        """Whether there is a list to move through. A hidden one is shown first."""
        if not (offer := self.current).rows:
            return False
        index = min(step, 0) if offer.highlighted is None else offer.highlighted + step
        self._hold(replace(offer, highlighted=index % len(offer.rows), choosing=True, hidden=False))
        return True

    def dismiss(self) -> None:
        """Closes a list of corrections, and any list at the cursor. No row stays highlighted."""
        if self.current.doubted:
            self._read()
        hidden = self._live.settings.list == "cursor"
        self._hold(replace(self._offer, highlighted=None, choosing=False, hidden=hidden))

    def doubt_next(self) -> bool:
        """Goes to the next doubtful word, round from the top, and lists its corrections."""
        editor, document = self._editor, self._document
        # A word that ends at the cursor is the next, unless its corrections are already listed.
        origin = editor.cursor if self.current.doubted else max(editor.cursor - 1, 0)
        starts = [*range(origin, len(editor.text), _SEARCHED), *range(0, origin, _SEARCHED)]
        found = (span for start in starts for span in document.doubtful(start, start + _SEARCHED))
        if (span := next(found, None)) is None:
            return False
        editor.reveal(span[1], span[1])
        rows = document.corrections(span[0] + 1, max(self._live.settings.suggestions - 1, 1))
        outlook = Outlook([*rows, Suggestion("Add to my words", span[0], 0.0, 0)], [], 0.0)
        self._moment = editor.moment
        self._hold(Offer(outlook, 0 if rows else None, choosing=True, doubted=span))
        return True

    def completion(self, suggestion: Suggestion) -> str | None:
        return completion(self._editor.text, self._editor.cursor, suggestion)

    @property
    def ghost(self) -> str:
        """The grey text: the engine's own, or else a preview of the row that the user is on."""
        editor, offer, suggestion = self._editor, self.current, self.suggestion()
        wanted = editor.is_writing and not (offer.doubted or offer.awaited)
        if not (wanted and suggestion and offer.outlook):
            return ""
        ghost = offer.outlook.ghost
        if offer.choosing or self._input.rest:
            rest = self.completion(suggestion)
            ghost = f" → {label_of(suggestion)}" if rest is None else rest
        edit = self._document.accept(editor.cursor, suggestion, editor.typed_from)
        if not ghost or edit.end > editor.cursor:  # the list's title says what would be replaced
            return ""
        gap = " " if edit.spacing is Spacing.ADDED and not editor.cursor_at_end_of_line else ""
        return "\n".join(map(visible, ghost.split("\n"))) + gap

    @property
    def title(self) -> str:
        """What the list's figures are given: the words before the cursor, and the letters typed."""
        offer, text, cursor = self.current, self._editor.text, self._editor.cursor
        if chosen := self.suggestion() or self.suggestion(0):
            end = replaced_end(text, cursor, chosen, self._editor.typed_from)
            if end > cursor or offer.doubted:
                return f"in place of “{text[chosen.start : end]}”"
        given = f", given “{text[chosen.start : cursor]}”" if chosen and self._begun else ""
        if not (offer.outlook and offer.outlook.end_prob) and not any(s.prob for s in offer.rows):
            return "suggestions"  # the model was not asked
        if not (tokens := offer.outlook.context if offer.outlook else []):
            order = max([self._live.model.order, *(each.order for each in offer.rows)])
            return ("at a sentence's start" if order > 1 else "anywhere") + given
        words = text[tokens[0].start : tokens[-1].end].replace("\n", " ")
        return f"after “{words}”{given}"

    @property
    def _begun(self) -> bool:
        return any(each.start < self._editor.cursor for each in self.current.rows)

    def bars(self, keys: Sequence[str]) -> list[Bar]:
        """Once a word is begun, a row's figure is its chance given those letters."""
        offer, begun, bars = self.current, self._begun, []
        for each, key in zip(offer.rows, keys, strict=False):
            if offer.doubted and each is offer.rows[-1]:
                bars.append(Bar(each.text, None, "", key))
                continue
            mark = "✎ " if self.completion(each) is None and not offer.doubted else ""
            chance = each.confidence if begun else each.prob
            shown = chance if chance or each.order else None
            bars.append(Bar(mark + label_of(each), shown, _origin(each), key))
        return bars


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


class Suggestions(Pane, Bars):
    """The list's rows, or else a message: progress, or why there are none."""

    message = Text()
    length = 5  # the most rows that it may be given
    bare = False  # it has no figures, and lies in a row unless it is at the cursor
    at_cursor = False

    def offer(self, bars: Sequence[Bar], highlighted: int | None, title: str, foot: str) -> None:
        self.border_title, self.border_subtitle = Content(visible(title)), Content(foot)
        self.message = Text("Nothing to suggest.", MUTED)
        self.show(bars, highlighted)

    def explain(self, message: Text) -> None:
        self.offer([], None, "suggestions", "")
        self.message = message
        self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return -(-self.length // _IN_A_ROW) if self.bare else max(self.length, _IN_A_ROW)

    def place_by(self, x: int, y: int, screen: Size) -> None:
        """Puts the list under a cell of the screen, or over it where there is more room."""
        labels = max(cell.cell_len for cell in self._cells())
        width = min(labels if self.bare else _POPUP_WIDTH, _POPUP_WIDTH) + self.gutter.width
        below, wanted = screen.height - y - 1, len(self.bars) + self.gutter.height
        height = min(wanted, max(below, y))
        self.styles.width, self.styles.height = width, height
        indent = self.gutter.left + len(self.bars[0].key) + len(" " if self.bare else "▸  ")
        left = max(min(x - indent, screen.width - width), 0)
        self.styles.offset = (left, y + 1 if height <= below else y - height)

    def page(self, width: int) -> Page:
        if not self.bars:
            return Page(self.wrap(self.message, width))
        drawn = self._cells() if self.bare else Bars.draw(self, width + 1)
        lines = [clickable(line, rank) for rank, line in enumerate(drawn, 1)]
        chosen = self.highlighted or 0
        if self.bare and not self.at_cursor:
            groups = range(0, len(lines), _IN_A_ROW)
            return Page([_row(lines[at : at + _IN_A_ROW], chosen - at, width) for at in groups])
        return Page(lines, range(chosen, chosen + 1))

    def _cells(self) -> list[Text]:
        chosen = tints(self.app).accent + BOLD
        return [
            Text.assemble(
                (f"{each.key} ", MUTED),
                (visible(each.label), chosen if index == self.highlighted else ""),
            )
            for index, each in enumerate(self.bars)
        ]


def _row(cells: list[Text], chosen: int, width: int) -> Text:
    """As many of the cells as fit side by side, with the chosen one if it is among them."""
    sizes = [cell.cell_len + len(_GAP) for cell in cells]
    shown = around(chosen if chosen in range(len(cells)) else 0, sizes, width + len(_GAP))
    return Text(_GAP).join(cells[at] for at in shown)
