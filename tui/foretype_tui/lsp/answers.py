"""What a `Document` has to say about a place in the text, in the protocol's types."""

from lsprotocol import types

from foretype import Suggestion
from foretype.document.accepting import Spacing, completion, default_choice
from foretype_tui.display import percent
from foretype_tui.lsp.buffer import Buffer

FORGET = "foretype.forget"
_SURPRISING = 12  # bits
_HINTED = 6_000  # characters: Neovim asks for the whole text after each key


def completions(buffer: Buffer, cursor: int) -> list[types.CompletionItem]:
    outlook = buffer.outlook(cursor)
    found, items = outlook.suggestions if outlook else [], []
    # Editors disagree on an edit that reaches past the cursor, so none is offered inside a word.
    if any(buffer.document.accept(cursor, each).end > cursor for each in found):
        return []
    for rank, each in enumerate(found):
        typed = buffer.document.text[each.start : cursor]
        details = [percent(each.prob)] * bool(each.prob) + [each.kind] * (each.kind != "word")
        item = types.CompletionItem(
            label=" ".join(each.text.split()),
            kind=types.CompletionItemKind.Text,
            detail=" ".join(details),
            sort_text=f"{rank:02}",
            # Editors drop or demote what doesn't begin as typed, as a correction does not.
            filter_text=typed + each.text[len(typed) :],
            text_edit=_edit(buffer, cursor, each),
        )
        items.append(item)
    return items


def ghost_text(buffer: Buffer, cursor: int) -> list[types.InlineCompletionItem]:
    text, outlook = buffer.document.text, buffer.outlook(cursor)
    if outlook is None or (choice := default_choice(text, cursor, outlook)) is None:
        return []
    suggestion = outlook.suggestions[choice]
    if not completion(text, cursor, suggestion) or text[cursor : cursor + 1].isalnum():
        return []  # ghost text can add letters, but not change any
    edit = _edit(buffer, cursor, suggestion)
    return [types.InlineCompletionItem(edit.new_text, range=edit.range)]


def _edit(buffer: Buffer, cursor: int, suggestion: Suggestion) -> types.TextEdit:
    """A space follows only to part two words: no editor would take it back before a comma."""
    _, end, _, spacing = buffer.document.accept(cursor, suggestion)
    parts = spacing is Spacing.ADDED and buffer.document.text[end : end + 1].isalnum()
    return types.TextEdit(buffer.range(suggestion.start, end), suggestion.text + " " * parts)


def hover(buffer: Buffer, offset: int) -> types.Hover | None:
    if not (found := buffer.document.explain(offset)):
        return None
    token, why = found
    lines = [f"“{token.text}” had a probability of {percent(why.prob)} here.", ""]
    for part in sorted(why.parts, key=lambda part: -part.share):
        if part.share >= 0.005:
            lines.append(f"{part.share:4.0%} of it from {part.name}, at {percent(part.prob)}")
    lines += (f"order {step.order}: {step.arithmetic}" for step in why.steps)
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))
    return types.Hover(content, buffer.range(token.start, token.end))


def surprises(buffer: Buffer, start: int, end: int) -> list[types.InlayHint]:
    """Of a long range, only the part around the latest edit."""
    start = max(start, min((buffer.edits.cursor or 0) - _HINTED // 2, end - _HINTED))
    end = min(end, start + _HINTED)
    scores = buffer.document.scores
    scores.cover(start, end)
    return [
        types.InlayHint(
            buffer.position(offset + token.end),
            "new" if token.unknown else f"{-token.logprob:.0f} bits",
            padding_left=True,
        )
        for offset, token in scores.within(start, end)
        if token.start < token.end and (token.unknown or -token.logprob >= _SURPRISING)
    ]


def actions(buffer: Buffer, offset: int) -> list[types.CodeAction]:
    """For the word under the cursor, or else the one that ends there."""
    for place in (offset, offset - 1):
        found = buffer.document.explain(place) if place >= 0 else None
        if found and (word := found[0].text)[0].isalnum():
            title = f"Forget “{word}”"
            return [types.CodeAction(title, command=types.Command(title, FORGET, arguments=[word]))]
    return []
