"""These tests need build/python on PYTHONPATH, and use the host timer."""

import os
import runpy
import signal
import time
from pathlib import Path

import pytest

import gpubench

ROOT = Path(__file__).resolve().parents[2]

pytest_plugins = ["pytester"]

# Hides any GPU from these tests, and from the processes that they start.
os.environ["CUDA_VISIBLE_DEVICES"] = os.environ["HIP_VISIBLE_DEVICES"] = ""
runpy.run_path(str(ROOT / "utils/lit/default_signals.py"))["reset_for_children"]()
# In a background job, Python has not installed this handler.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PYTHONPATH", str(Path(gpubench.__file__).resolve().parents[1]))
    monkeypatch.setenv("GPUBENCH_LOCK_DIR", str(tmp_path_factory.getbasetemp()))
    # A pytest that a test starts is no worker of the one that runs these tests.
    for name in "WORKER", "WORKER_COUNT", "TESTRUNUID":
        monkeypatch.delenv(f"PYTEST_XDIST_{name}", raising=False)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture(scope="session")
def python_with():
    """Gives the interpreter for benchmarks, or skips if it lacks a named module."""
    helper = runpy.run_path(str(ROOT / "utils/lit/frameworks.py"))
    python, installed = helper["find_frameworks"]()

    def require(*modules):
        for module in modules:
            if module not in installed:
                pytest.skip(f"{python} has no {module}")
        return python

    return require


@pytest.fixture
def busy():
    """Makes a callable that takes at least so many milliseconds."""

    def make(ms):
        def wait():
            end = time.perf_counter() + ms / 1000
            while time.perf_counter() < end:
                pass

        return wait

    return make
