"""Is not valid Python."""

class ModelNew(:
