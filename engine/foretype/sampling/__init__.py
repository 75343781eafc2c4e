"""Sampling, in three steps that each call the one before.

`tokens` draws a token, `sentences` a sentence, and `generation` draws until the results meet a
request. `walk` lets the user draw a token at a time.
"""
