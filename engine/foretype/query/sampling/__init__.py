"""Sampling: a token (`sampler`), a sentence (`drawing`, `walk`), a request (`generation`)."""
