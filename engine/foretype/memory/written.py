"""Capitals that are written for emphasis."""


def is_emphatic(form: str) -> bool:
    return len(form) > 1 and form.isupper()
