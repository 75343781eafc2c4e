"""Sampling: one draw (`sampler`), one sentence by hand (`walk`), and batches (`generation`)."""
