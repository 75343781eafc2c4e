"""How much of a text the network reads."""

BLOCK = 2000  # characters; the start of what a `Document` passes on moves by the same step


def window_start(length: int, block: int = BLOCK) -> int:
    """Leaves between one block and two.

    A window that slid with every word would void the attention cache each time, so this one jumps.
    """
    return max(length // block - 1, 0) * block


def recent(text: str) -> str:
    return text[window_start(len(text)) :]
