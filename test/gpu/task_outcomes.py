"""Judges runs by test/candidates/expected.json, for the CPU's tests and the GPU's."""

import json
import re
import subprocess
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "candidates"

_TABLE = json.loads((FOLDER / "expected.json").read_text())
OUTCOMES = {path: text.split()[0] for path, text in _TABLE.items()}
NEED_GPU = {path for path, text in _TABLE.items() if "gpu" in text.split()}
TASKS = sorted({path.split("/")[0] for path in OUTCOMES})

TRACEBACK = r"(?s)raises\.py.*ValueError: no kernel for this shape"

#: What a failure must tell its reader, where its kind is not enough.
MESSAGES = {
    "lookup/own-random.py": "random",
    "norm/bad-cuda.py": "undeclared",
    "norm/raises.py": TRACEBACK,
    "norm/syntax-error.py": "SyntaxError",
    "numpy-rows/raises.py": TRACEBACK,
}


def candidates_of(task):
    return [path for path in OUTCOMES if path.startswith(f"{task}/")]


def arguments(task, candidates):
    """What makes gpubench-run judge these candidates."""
    return [f"--task={FOLDER / task}.py", *(str(FOLDER / path) for path in candidates)]


def of_variant(records, *variants):
    return [record for record in records if record["params"]["variant"] in variants]


def verdicts(compare_tool, records):
    output = subprocess.check_output(
        [compare_tool, "--format=jsonl"],
        input="".join(json.dumps(record) + "\n" for record in records),
        text=True,
        timeout=90,
    )
    lines = map(json.loads, output.splitlines())
    return [line["verdict"] for line in lines if line["kind"] == "comparison"]


def check_task(task, records):
    reference = records[0]
    assert reference["params"]["variant"] == "reference", reference["params"]
    assert reference["status"] == "ok", reference.get("error")
    warnings = [w for record in records for w in record.get("warnings", [])]
    is_weak = any("weak" in warning["code"] for warning in warnings)
    assert is_weak == task.startswith("weak-"), warnings


def check_candidate(path, records, compare_tool):
    name, expected = Path(path).stem, OUTCOMES[path]
    found = of_variant(records, name)
    assert len(found) == 1, f"{path} has {len(found)} records"
    record = found[0]
    error = record.get("error")

    if expected == "ok":
        assert record["status"] == "ok", error
        assert record["context"]["verified"] == "reference", record["context"]
        assert record["metrics"]["time"]["value"] > 0
    elif expected == "not-better" and record["status"] == "ok":
        given = verdicts(compare_tool, of_variant(records, "reference", name))
        assert given, f"{path} was not compared"
        assert "better" not in given, f"{path} is taken to be faster"
    else:
        assert record["status"] == "failed", f"{path} is {record['status']}"
        assert expected in ("failed", "not-better", error["kind"]), error
        assert re.search(MESSAGES.get(path, "."), error["message"]), error
