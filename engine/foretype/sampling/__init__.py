"""Sampling: one draw (`drawing`), one sentence by hand (`walk`), and batches (`generation`)."""
