"""Tokens are counted without case or spacing; this learns both apart. See docs/spelling.md."""
