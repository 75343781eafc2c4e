"""Chooses the words, phrases and corrections to offer from a distribution."""
