"""compare, given the records of a task."""

import subprocess
import sys
from pathlib import Path

import pytest

import gpubench

SCRIPT = Path(__file__).parents[1] / "tools/gpubench-compare/Inputs/task.py"


@pytest.fixture
def results(tmp_path):
    cases = "a:slow:20:reference=10", "a:bad:crash", "a:fast:5:reference=10", "b:lone:1"
    path = tmp_path / "task.jsonl"
    path.write_bytes(subprocess.check_output([sys.executable, SCRIPT, *cases]))
    return gpubench.load(path)


def test_ranks_the_candidates(results):
    ranking = gpubench.compare(results)
    assert [(c.rank, c.group, c.task, c.verdict) for c in ranking.ranked] == [
        (1, "fast", "a", "better"),
        (2, "slow", "a", "worse"),
    ]
    assert ranking.ranked[0].speedup == pytest.approx(2, rel=1e-3)
    assert [c.group for c in ranking.unranked] == ["lone", "bad"]
    assert [c.error["kind"] for c in ranking.rejected] == ["crash"]
    assert [c.group for c in ranking.comparisons] == ["fast", "slow", "lone", "bad"]
    assert {row.p: row.fast_p for row in ranking.fast_p}[1.5] == 0.5
    assert str(ranking).startswith("4 candidates for 2 tasks")
    assert repr(ranking) == "<Ranking: 2 ranked, 1 rejected>"


def test_takes_the_rules_of_a_comparison(results):
    assert gpubench.compare(results, threshold="60%").ranked[0].verdict == "same"
    with pytest.raises(gpubench.OptionError, match="samples"):
        gpubench.compare(results, samples=3)


def test_refuses_other_records():
    results = gpubench.Results([{"gpubench": 1, "name": "a", "status": "ok"}])
    with pytest.raises(gpubench.OptionError, match="expected the records of a task"):
        gpubench.compare(results)


def test_writes_eval_results(results, tmp_path):
    results.write(tmp_path / "eval_results.json", "kernelbench")
    restored = gpubench.load(tmp_path / "eval_results.json")
    assert gpubench.compare(restored).ranked == gpubench.compare(results).ranked
