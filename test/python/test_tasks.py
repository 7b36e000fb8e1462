"""gpubench-run --task gives each of test/candidates its outcome, on the CPU."""

import json
import os
import runpy
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

import gpubench

BIN = Path(gpubench.__file__).resolve().parents[2] / "bin"
table = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[1] / "gpu" / "task_outcomes.py"))
)

ON_CPU = [path for path in table.OUTCOMES if path not in table.NEED_GPU]
HANGING = [path for path in ON_CPU if table.OUTCOMES[path] == "timeout"]


def framework(task):
    return "numpy" if task.startswith("numpy") else "torch"


@pytest.fixture
def run(python_with, tmp_path):
    def run(module, *arguments):
        if module == "torch" and (BIN.parent / "test/sanitizer-runtime.so").exists():
            pytest.skip("checking these large tensors takes minutes under ASan")
        command = [BIN / "gpubench-run", "--format=jsonl", "--warmup-ms=0"]
        result = subprocess.run(
            [*command, f"--python={python_with(module)}", *arguments],
            env={
                **os.environ,
                "GPUBENCH_CACHE_DIR": str(tmp_path / "cache"),
                "GPUBENCH_LOCK_DIR": str(tmp_path / "locks"),
                # On a busy machine, threads spin while they wait for each other.
                "OMP_NUM_THREADS": "1",
            },
            stdout=subprocess.PIPE,
            text=True,
            timeout=900,
        )
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


def test_every_file_has_an_outcome():
    files = {str(p.relative_to(table.FOLDER)) for p in table.FOLDER.glob("*/*.py")}
    assert files == set(table.OUTCOMES)
    assert sorted(path.stem for path in table.FOLDER.glob("*.py")) == table.TASKS


@pytest.mark.parametrize("task", table.TASKS)
def test_outcomes(run, task):
    paths = [p for p in table.candidates_of(task) if p in ON_CPU and p not in HANGING]
    # One candidate of this task is honest for thirty calls.
    samples = 80 if task == "norm" else 20
    options = f"--samples={samples}", "--timeout=120"
    records = run(framework(task), *options, *table.arguments(task, paths))

    table.check_task(task, records)
    mistakes = []
    for path in paths:
        try:
            table.check_candidate(path, records, BIN / "gpubench-compare")
        except AssertionError as error:
            mistakes.append(f"{path} should be {table.OUTCOMES[path]}: {error}")
    assert not mistakes, "\n".join(mistakes)


@pytest.mark.parametrize("path", HANGING)
def test_a_hang_costs_one_candidate(run, path):
    task = path.split("/")[0]
    paths = path, f"{task}/plain.py"
    records = run(framework(task), "--samples=3", *table.arguments(task, paths))
    for each in paths:
        table.check_candidate(each, records, BIN / "gpubench-compare")


def test_example(run, root):
    folder = root / "examples" / "candidates"
    options = "--samples=5", "--timeout=120", f"--task={folder / 'softmax.py'}"
    records = run("torch", *options, folder / "attempts")
    assert {r["params"]["variant"]: r["status"] for r in records} == {
        "reference": "ok",
        "bfloat16": "failed",
        "cached": "failed",
        "in_place": "ok",
        "library": "ok",
        "no_maximum": "failed",
    }
