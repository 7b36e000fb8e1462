"""Raises an exception."""


def rows(x):
    raise ValueError("no kernel for this shape")
