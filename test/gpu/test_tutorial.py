"""The tutorial works as it is shown."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, SCRATCH, TOOL, TestCase, private_environment
from test_python_specs import needs


class Tutorial(TestCase):
    def follow(self, heading):
        folders = Path(TOOL).parent, Path(sys.executable).parent, os.environ["PATH"]
        script = ROOT / "test" / "docs" / "Inputs" / "transcript.py"
        result = subprocess.run(
            [sys.executable, script, ROOT / "docs" / "Tutorial.md", heading],
            cwd=tempfile.mkdtemp(dir=SCRATCH),
            env={**private_environment(), "PATH": os.pathsep.join(map(str, folders))},
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_cuda(self):
        self.follow("A CUDA kernel")

    @needs("torch", "triton")
    def test_triton(self):
        self.follow("A Triton kernel")
