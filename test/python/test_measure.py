"""measure, do_bench and compare."""

import enum
import functools
import gc
import json
import os
import pickle
import signal
import statistics
import subprocess
import sys
import threading
import weakref
from dataclasses import dataclass
from types import SimpleNamespace

import numpy
import pytest

import gpubench

QUICK = {"samples": 5, "warmup_ms": 0}


def test_record(busy):
    record = gpubench.measure(
        busy(1), bytes=1000, flops=3000, quantiles=[0.1], context={"who": "me"}, **QUICK
    )
    assert record.ok
    assert record.name == record["name"] == "wait"
    assert len(record.samples) == 5
    assert 1 <= record.ms == statistics.median(record.samples) / 1e6
    assert list(record.metrics["time"]["quantiles"]) == ["0.1"]
    assert record.metrics["bandwidth"]["value"] == pytest.approx(1e6 / record.ms)
    assert record.metrics["flops"]["value"] == pytest.approx(3e6 / record.ms)
    assert (record.context["timer"], record.context["who"]) == ("host", "me")
    assert json.loads(json.dumps(record)) == pickle.loads(pickle.dumps(record))


def test_on_the_host_all_four_times_are_the_same(busy):
    metrics = gpubench.measure(busy(0.1), **QUICK).metrics
    assert list(metrics) == ["time", "busy_time", "span", "latency"]
    assert len({metric["value"] for metric in metrics.values()}) == 1


def test_sustained_load(busy):
    record = gpubench.measure(busy(0.1), load="sustained", max_time=0.1)
    assert (record.context["load"], record.metrics["time"]["stat"]) == (
        "sustained",
        "mean",
    )
    assert record.ms >= 0.1
    assert {"busy_time", "span", "latency"} <= set(record.metrics)
    for option in {"setup": int}, {"cache": "cold"}:
        with pytest.raises(gpubench.Error, match=f"sustained .* {next(iter(option))}"):
            gpubench.measure(pytest.fail, load="sustained", **option)


def test_stops_by_precision(busy):
    record = gpubench.measure(busy(0.1), precision="20%", max_time=30)
    assert record.context["stopped_by"] == "precision"


def test_short_calls_share_a_sample():
    # Under the sanitizers and on a busy host, even this call may be a long one.
    records = (gpubench.measure(int, **QUICK) for _ in range(10))
    assert any(record.context.get("calls_per_sample", 1) > 1 for record in records)


def test_setup_precedes_every_call_and_is_not_timed(busy):
    events = []

    def setup():
        busy(5)()
        events.append("setup")

    record = gpubench.measure(lambda: events.append("run"), setup=setup, **QUICK)
    assert events == ["setup", "run"] * (len(events) // 2)
    assert min(record.samples) < 5e6


class Layout(enum.IntEnum):
    ROWS = 1


@dataclass
class Tile:
    size: int
    then: object


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, None),
        (True, True),
        (2**63 - 1, 2**63 - 1),
        (2**63, str(2**63)),
        (0.5, 0.5),
        (float("inf"), "inf"),
        ("é at 0x10", "é at 0x10"),
        ("a\0b", r"a\x00b"),
        (numpy.int32(3), 3),
        (numpy.bool_(True), True),
        (numpy.float16, "float16"),
        (numpy.dtype("int8"), "int8"),
        (numpy.zeros((2, 3)), "float64[2, 3]"),
        (Layout.ROWS, "ROWS"),
        ((1, [2, max]), "(1, [2, max])"),
        ({"b", "c", "a"}, "{a, b, c}"),
        ({"k": object()}, "{k=object}"),
        (SimpleNamespace(x=object()), "namespace(x=<object object>)"),
        (Tile(8, abs), "Tile(size=8, then=abs)"),
        (functools.partial(round, ndigits=2), "round(ndigits=2)"),
    ],
)
def test_parameter(value, expected):
    found = gpubench.measure(int, params={"p": value}, **QUICK).params["p"]
    assert (found, type(found)) == (expected, type(expected))


@pytest.mark.parametrize("error", [KeyError(1), KeyboardInterrupt(), SystemExit(3)])
@pytest.mark.parametrize("where", ["fn", "setup"])
def test_exception_is_unchanged_and_ends_the_measurement(error, where):
    calls = []

    def fail():
        calls.append(1)
        if len(calls) >= 3:
            raise error

    with pytest.raises(BaseException) as caught:
        gpubench.measure(**{"fn": int, where: fail}, **QUICK)
    assert caught.value is error
    assert caught.traceback[-1].name == "fail"
    assert len(calls) == 3
    assert gpubench.measure(int, **QUICK).ok


def test_interrupt_while_the_library_runs():
    """With a setup, much of the time is spent between callbacks."""
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    hook = sys.unraisablehook
    try:
        for _ in range(20):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.02)
                gpubench.measure(int, setup=int, warmup_ms=5000)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert sys.unraisablehook is hook


@pytest.mark.parametrize(
    "waiter",
    [
        lambda: gpubench.measure(int, **QUICK),
        lambda: gpubench.tune(dict, {"x": [1]}, **QUICK),
    ],
)
def test_interrupt_while_waiting_for_a_turn(waiter):
    def hold():
        started.set()
        if not released.wait(60):
            gave_up.append(True)
            released.set()

    started, released, gave_up = threading.Event(), threading.Event(), []
    holder = threading.Thread(target=gpubench.measure, args=[hold], kwargs=QUICK)
    holder.start()
    started.wait()
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            waiter()
    finally:
        signal.signal(signal.SIGALRM, previous)
        released.set()
        holder.join()
    assert not gave_up


def test_callable_is_not_kept_alive(busy):
    fn = busy(0)
    alive = weakref.ref(fn)
    gc.disable()
    try:
        gpubench.measure(fn, **QUICK)
        del fn
        assert alive() is None
    finally:
        gc.enable()


def test_nesting_is_an_error():
    with pytest.raises(gpubench.Error):
        gpubench.measure(lambda: gpubench.measure(int), **QUICK)


@pytest.mark.parametrize(
    "option", [{"cache": "hot"}, {"sample": 1}, {"bytes": -1}, {"quantiles": [2]}]
)
def test_bad_option(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        gpubench.measure(int, **option)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"samples": 5, "min_samples": 20}, "min_samples is more than samples"),
        ({"min_samples": 20, "samples": 5}, "min_samples is more than samples"),
        ({"samples": 5, "rep_ms": 1}, "samples cannot be combined with rep_ms"),
        ({"max_time": 0}, "max_time: expected a positive time .*, found '0'"),
        ({"min_sample": 1}, "unknown option 'min_sample'; did you mean 'min_samples'."),
    ],
)
def test_options_are_checked_as_the_tools_do_and_named_as_typed(options, message):
    with pytest.raises(gpubench.OptionError, match=f"^{message}$"):
        gpubench.measure(pytest.fail, **options)


def test_a_repeated_quantile_is_reported_once():
    record = gpubench.measure(int, quantiles=[0.5, 0.5], **QUICK)
    assert list(record["metrics"]["time"]["quantiles"]) == ["0.5"]


@pytest.mark.parametrize(
    ("call", "option"),
    [
        (functools.partial(gpubench.measure, pytest.fail), "threshold"),
        (functools.partial(gpubench.measure, pytest.fail), "budget"),
        (functools.partial(gpubench.compare, dict.fromkeys("ab", pytest.fail)), "gate"),
        (functools.partial(gpubench.tune, pytest.fail, {"a": [1]}), "where"),
        (functools.partial(gpubench.load, "absent.json"), "samples"),
    ],
)
@pytest.mark.parametrize("value", [1, None])
def test_option_of_another_call(call, option, value):
    with pytest.raises(gpubench.OptionError, match=f"'{option}' has no use in this"):
        call(**{option: value})


def test_async_function():
    async def work():
        pass

    with pytest.raises(TypeError, match="async function does not run it"):
        gpubench.measure(work)


def test_result_in_place_of_a_callable():
    with pytest.raises(TypeError, match="expected a callable, found 'int'"):
        gpubench.measure(1 + 1)


def test_named_timer_does_not_fall_back():
    with pytest.raises(gpubench.Error):
        gpubench.measure(int, timer="cupti")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, 4.0),
        ({"return_mode": "min"}, 1.0),
        ({"return_mode": "max"}, 9.0),
        ({"return_mode": "median"}, 3.0),
        ({"return_mode": "all"}, [4.0, 1.0, 9.0, 2.0]),
        ({"quantiles": [0.5]}, 3.0),
        ({"quantiles": (0.5, 0, 0.75, 1), "return_mode": "all"}, [3, 1, 5.25, 9]),
    ],
)
def test_do_bench_statistics(monkeypatch, arguments, expected):
    time = {"samples": [4e6, 1e6, 9e6, 2e6]}
    record = gpubench.Record(primary="time", metrics={"time": time})
    monkeypatch.setattr("gpubench._triton.measure", lambda *_, **__: record)
    found = gpubench.do_bench(int, **arguments)
    assert (found, type(found)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("calls_us", "expected_us"),
    [
        ([50, 60], [66, 67, 66]),
        ([160, 161], [66, 67, 66]),
        ([340, 120], [240, 67, 240]),
    ],
)
def test_do_bench_counts_what_the_flush_does_not_hide(
    monkeypatch, calls_us, expected_us
):
    metrics = {
        "time": {"value": 66e3, "samples": [66e3, 67e3, 66e3]},
        "call_time": {"samples": [1000 * us for us in calls_us]},
    }
    context = {"peak_bandwidth": (256 << 20) / 100e-6}
    record = gpubench.Record(primary="time", metrics=metrics, context=context)
    monkeypatch.setattr("gpubench._triton.measure", lambda *_, **__: record)
    found = gpubench.do_bench(int, return_mode="all")
    assert [1000 * ms for ms in found] == pytest.approx(expected_us)


def test_do_bench_counts_in_milliseconds(busy):
    times = gpubench.do_bench(busy(1), 0, 30, None, None, "all")
    assert 1 <= min(times) < 10
    assert 5 <= len(times) <= 60
    assert gpubench.do_bench(busy(1), warmup=0, rep=0) >= 1


def test_do_bench_clears_gradients():
    tensor = SimpleNamespace(grad=1)

    def backward():
        assert tensor.grad is None
        tensor.grad = 1

    gpubench.do_bench(backward, 1, 1, [tensor])


@pytest.mark.parametrize("option", [{"return_mode": "mode"}, {"quantiles": [50]}])
def test_do_bench_checks_before_it_runs(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        gpubench.do_bench(pytest.fail, **option)


def test_compare(busy):
    variants = {"old": busy(0.2), "slow": busy(0.8), "2": busy(0.05), "same": busy(0.2)}
    found = gpubench.compare(variants, params={"n": 1}, threshold="25%", samples=100)
    assert found.base == "old"
    assert found.verdicts == {"slow": "worse", "2": "better", "same": "same"}
    assert found["slow"].interval[0] <= found["slow"].change
    assert [r.params for r in found.records] == [
        {"n": 1, "variant": variant} for variant in variants
    ]
    assert "pair" in found.records.metadata
    assert "worse" in str(found)


def test_compare_judges_the_metric_that_is_named(busy):
    variants = {"base": busy(0.1), "slow": busy(0.4)}
    result = gpubench.compare(variants, bytes=1e6, metric="bandwidth", samples=30)
    assert (result["slow"].metric, result["slow"].verdict) == ("bandwidth", "worse")
    assert result["slow"].change < -0.5
    for metric in "busy_time", "latency":
        found = gpubench.compare(variants, metric=metric, samples=30)["slow"]
        assert (found.metric, found.method) == (metric, "paired")
    with pytest.raises(gpubench.OptionError, match="'tmie'; did you mean 'time'"):
        gpubench.compare(variants, metric="tmie", **QUICK)


def test_compare_interleaves(busy):
    order = []

    def variant(letter):
        return lambda: (order.append(letter), busy(0.2)())

    found = gpubench.compare({"a": variant("a"), "b": variant("b")}, samples=20)
    assert list(found) == ["b"]
    assert "".join(order).count("ab") >= 10


@pytest.mark.parametrize(
    ("names", "options"),
    [("a", {}), ("ab", {"params": {"variant": 1}}), ("ab", {"threshold": "much"})],
)
def test_compare_checks_before_it_runs(names, options):
    with pytest.raises(gpubench.OptionError):
        gpubench.compare(dict.fromkeys(names, pytest.fail), **options)


def test_import_is_light():
    code = "import gpubench, sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], env=os.environ)
    assert not {b"torch", b"triton", b"pandas", b"pytest"} & set(modules.split())
