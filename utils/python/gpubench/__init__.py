"""Measures, loads, compares and tunes the performance of GPU code.

docs/Python.md is the guide. The shared library is loaded on first use.
"""

from ._autotune import Autotuner, autotune
from ._compare import Comparison, Ranking, compare
from ._errors import Error, GpubenchWarning, OptionError
from ._lease import Device, lease
from ._library import version
from ._measure import measure
from ._record import Record
from ._results import Results, load
from ._run import run
from ._triton import do_bench
from ._tune import Tuning, tune

__all__ = [
    "Autotuner",
    "Comparison",
    "Device",
    "Error",
    "GpubenchWarning",
    "OptionError",
    "Ranking",
    "Record",
    "Results",
    "Tuning",
    "autotune",
    "compare",
    "do_bench",
    "lease",
    "load",
    "measure",
    "run",
    "tune",
    "version",
]
