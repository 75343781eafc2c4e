"""Tokens are counted without case or spacing; this learns both apart. See docs/spelling.md."""

from foretype.text.case import capitalise, with_first_capital

__all__ = ["capitalise", "with_first_capital"]
