"""The one idea: a distribution over the next token, given the tokens before it."""
