"""gpubench.run starts the tool, and gives its records."""

import os
import shutil
import signal
import sys
import threading
import time

import pytest

import gpubench

QUICK = {"samples": 3, "warmup_ms": 0}


@pytest.fixture(autouse=True)
def project(monkeypatch, tmp_path, root):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GPUBENCH_CACHE_DIR", str(tmp_path / "cache"))
    for name in "scale.c", "task.c":
        shutil.copy(root / "test/tools/gpubench-run/Inputs" / name, name)


def test_options_are_those_of_the_tool(tmp_path):
    (tmp_path / "scale.c").rename("-scale.c")
    results = gpubench.run(
        "-scale.c",
        axes={"n": [2, 3, 5]},
        where="n < 5",
        against=tmp_path / "-scale.c",
        allow_changed_outputs=True,
        context={"note": "a b"},
        interleave=None,
        **QUICK,
    )
    assert isinstance(results, gpubench.Results)
    assert [tuple(record.params.values()) for record in results] == [
        (n, variant) for n in (2, 3) for variant in ("base", "new")
    ]
    assert results.metadata["note"] == "a b"
    assert len(results[0].samples) == 3


def test_a_failed_candidate_is_a_record(tmp_path, capsys):
    source = (tmp_path / "task.c").read_text().replace("twiceReference", "twice")
    (tmp_path / "right.c").write_text(source)
    (tmp_path / "wrong.c").write_text(source.replace("2 * x", "3 * x"))
    results = gpubench.run("right.c", "wrong.c", task="task.c", **QUICK)
    assert {record.params["variant"]: record.ok for record in results} == {
        "reference": True,
        "right": True,
        "wrong": False,
    }
    assert "variant=wrong: wrong-result" in capsys.readouterr().err


def test_a_job_that_cannot_be_done_raises(tmp_path):
    with pytest.raises(gpubench.Error, match=r"^cannot read 'absent\.c'") as raised:
        gpubench.run("absent.c")
    assert not isinstance(raised.value, gpubench.OptionError)
    (tmp_path / "bare.py").write_text("def work(): pass")
    with pytest.raises(gpubench.Error, match=r'(?s)has no string.*"entry": "work"'):
        gpubench.run("bare.py")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"sample": 3}, "Did you mean '--samples=3'"),
        ({"rtol": -1}, "--rtol needs"),
        ({"axes": ["n"]}, "axes: expected a dict, found 'list'"),
        ({"format": "csv"}, "'format' is not an option"),
    ],
)
def test_a_bad_option_raises(options, message):
    with pytest.raises(gpubench.OptionError, match=message):
        gpubench.run("scale.c", **options)


def test_an_interrupt_ends_the_tool_and_its_worker(tmp_path):
    (tmp_path / "stall.c").write_text("""/* gpubench {"kernel": "stall"} */
#include <stdio.h>
#include <unistd.h>
void stall(void) {
  FILE *file = fopen("pid.new", "w");
  fprintf(file, "%d", getpid());
  fclose(file);
  rename("pid.new", "pid");
  pause();
}
""")
    main = threading.get_ident()

    def interrupt():
        while not (tmp_path / "pid").exists():
            time.sleep(0.01)
        signal.pthread_kill(main, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        gpubench.run("stall.c", timeout=60)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_python_code_runs_in_this_interpreter(tmp_path):
    (tmp_path / "which.py").write_text("""'gpubench {"entry": "work"}'
import pathlib, sys
pathlib.Path(__file__).with_name("interpreter").write_text(sys.executable)
def work(): return sum(range(100))
""")
    assert gpubench.run("which.py", vary_inputs=False, **QUICK).one("work").ok
    assert (tmp_path / "interpreter").read_text() == sys.executable
