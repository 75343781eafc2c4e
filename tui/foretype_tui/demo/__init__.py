"""Tours that play in the real app."""
