"""gpubench.autotune with Triton's own compiler, and a stand-in for the GPU."""

import os
import subprocess

import pytest


@pytest.mark.parametrize("module", ["verifying", "interface", "storing", "compiling"])
def test_with_triton(module, root, python_with, tmp_path):
    result = subprocess.run(
        [python_with("torch", "triton"), "-B", "-m", "unittest", module],
        cwd=root / "test" / "gpu" / "Inputs" / "autotune",
        env={**os.environ, "TRITON_CACHE_DIR": str(tmp_path), "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
