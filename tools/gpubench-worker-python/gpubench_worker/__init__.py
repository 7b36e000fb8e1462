"""The Python half of the processes that run users' Python code.

lib/Python has the native half, and the judge that gives them their work.
"""
