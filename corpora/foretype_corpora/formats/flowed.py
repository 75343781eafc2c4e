"""Undoing the line wrapping of a mail in format=flowed (RFC 3676)."""

NOT_A_QUOTE = "\0"  # goes before a ">" that the sender typed; decoded text has no NUL


def unwrap(text: str, delete_space: bool) -> str:
    pieces: list[str] = []
    open_depth = None  # the quotation depth of a line that goes on
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        is_signature = content == "-- "
        if depth != open_depth or is_signature:
            typed = NOT_A_QUOTE * content.lstrip().startswith(">")
            pieces.append("\n" + (">" * depth + " " if depth else typed))
        goes_on = content.endswith(" ") and not is_signature
        pieces.append(content[:-1] if goes_on and delete_space else content)
        open_depth = depth if goes_on else None
    return "".join(pieces)[1:]
