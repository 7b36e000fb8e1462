"""load, and the lists of records that it gives."""

import json

import pytest

import gpubench


def record(name, samples, **params):
    time = {"unit": "ns", "better": "lower", "value": samples[0], "samples": samples}
    return {
        "gpubench": 1,
        "name": name,
        "params": params,
        "status": "ok",
        "primary": "time",
        "metrics": {
            "time": time,
            "bandwidth": {"unit": "B/s", "better": "higher", "value": 100},
            "clock": {"unit": "Hz", "value": 2e9, "samples": [2e9] * len(samples)},
        },
        "context": {"device": "card", "run": name},
    }


@pytest.fixture
def path(tmp_path):
    failed = {"gpubench": 1, "name": "mul", "status": "failed"}
    failed.update(error={"kind": "crash", "message": "oh"}, context={"device": "card"})
    records = [
        record("add", [20, 10, 60], n=1, dtype="float"),
        record("add", [40, 50], n=True, time="late"),
        record("sub", [70], n=1),
        failed,
    ]
    path = tmp_path / "results.jsonl"
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def test_indexing(path):
    results = gpubench.load(path)
    assert results.names == ["add", "sub", "mul"]
    assert "sub" in results and "div" not in results
    assert results[-1].name == "mul"
    assert results[1:3].names == ["add", "sub"]
    assert [r.value for r in results["add"]] == [20, 40]
    assert [r.value for r in results[{"n": 1.0}]] == [20, 70]
    assert results.one("add", dtype=float) is results[0]
    assert not results.select(n=2)
    with pytest.raises(KeyError, match="no record matches 'div'"):
        results["div"]
    with pytest.raises(KeyError, match="2 records match 'add'"):
        results.one("add")


def test_samples_frequencies_and_metadata(path):
    results = gpubench.load(path)
    assert results[0].samples == [20, 10, 60]
    assert results[0].frequencies == [2e9] * 3
    assert results[0].metadata["run"] == "add"
    assert results.metadata["device"] == "card" and "run" not in results.metadata


def test_failure_has_no_time(path):
    failed = gpubench.load(path).one("mul")
    assert failed.samples == []
    with pytest.raises(gpubench.Error, match="'mul' has no time: oh") as caught:
        _ = failed.ms
    assert caught.value.kind == "crash"


def test_center_by_name_or_function(path):
    named, called = (gpubench.load(path, center=center) for center in ("min", min))
    assert (called[0].value, called[0].metrics["bandwidth"]["value"]) == (10, 200)
    assert [r.metrics for r in named] == [r.metrics for r in called]
    assert gpubench.load(path, center="cycles")[0].value == 40


def test_where(path):
    assert gpubench.load(path, where="time > 60").names == ["sub"]


def test_foreign_format(root):
    results = gpubench.load(root / "examples" / "results" / "before.json")
    assert results.metadata["source_format"] == "google-benchmark"
    assert results["BM_Sum"][0].ms > 0


def test_write(path, tmp_path):
    results = gpubench.load(path)["sub"]
    results.write(tmp_path / "copy.json")
    assert gpubench.load(tmp_path / "copy.json")[0].metrics == results[0].metrics
    assert "70" in str(results)


def test_dataframe(path):
    frame = gpubench.load(path).to_dataframe()
    assert list(frame["time"][:3]) == [20, 40, 70]
    assert frame["params.time"][1] == "late"
    assert frame["error"][3] == "oh"
    assert set(frame["context.device"]) == {"card"}


def test_missing_file(tmp_path):
    with pytest.raises(gpubench.Error, match=r"absent\.json"):
        gpubench.load(tmp_path / "absent.json")


def test_warning_points_at_the_caller(path):
    path.write_text(path.read_text()[:-20])
    with pytest.warns(gpubench.GpubenchWarning) as caught:
        assert len(gpubench.load(path)) == 3
    assert caught[0].filename == __file__


def test_diagnosis():
    why = {"limit": "spills", "message": "spills 1.2 kB a thread"}
    results = gpubench.Results(
        [{**record("k", [5]), "diagnosis": why}, record("j", [5])]
    )
    assert [r.diagnosis for r in results] == [why, None]
    assert repr(results[0]) == "<Record k: 5 ns, limit: spills>"
    assert "k spills 1.2 kB a thread" in str(results)
    assert results.to_dataframe()["diagnosis.limit"][0] == "spills"
