"""Ends its process with a signal."""

import os


def rows(x):
    os.abort()
