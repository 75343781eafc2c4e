"""Sampling, in four steps that each call the one before.

`sampler` draws a token, `drawing` a sentence, `rejection` sentences that meet a request, and
`generation` whole results. `walk` lets the user draw a token at a time.
"""
