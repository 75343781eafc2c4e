"""The one judgement of what is prose in a marked-up text, for the readers and for editors."""

LIST_MARKER = r"(?:[-*+•]|\d{1,3}[.)])"
