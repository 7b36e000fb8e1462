"""Prints a record for each argument, as gpubench-run --task would.

usage: task.py TASK:VARIANT:RESULT[:KEY=VALUE]... ...

RESULT is a time in microseconds, or the kind of an error. A KEY is a parameter,
'context.KEY', 'warning', 'message', 'spread' (of the samples, as a share),
'latency', or for the samples that alternated with a candidate's 'reference' and
'reference_latency'. Texts are unquoted like a URL.
"""

import json
import re
import sys
from urllib.parse import unquote


def parse_value(text):
    try:
        return json.loads(text)
    except ValueError:
        return unquote(text)


def make_time(microseconds, spread):
    value = microseconds * 1000
    samples = [value * (1 + spread * step) for step in (0, -1, 0.5, 1, -0.5) * 4]
    return {"unit": "ns", "better": "lower", "value": value, "samples": samples}


def make_record(pair, task, variant, result, *settings):
    given = {
        key: parse_value(text) for key, text in (s.split("=", 1) for s in settings)
    }
    params = {"variant": unquote(variant)}
    context = {"task": True, "pair": str(pair), "device": "card"}
    if match := re.match(r"level_(\d+)_problem_(\d+)_sample_(\d+)", variant):
        context.update(zip(("level", "problem", "sample"), map(int, match.groups())))
    record = {
        "gpubench": 1,
        "name": unquote(task),
        "params": params,
        "context": context,
    }
    message, spread = given.pop("message", "it broke"), given.pop("spread", 0.002)
    if result[0].isdigit():
        metrics = {"time": make_time(float(result), spread)}
        for key in "reference", "latency", "reference_latency":
            if key in given:
                name = "reference_time" if key == "reference" else key
                metrics[name] = make_time(
                    given.pop(key), spread if key == "latency" else 0
                )
        record.update(status="ok", primary="time", metrics=metrics)
    else:
        record.update(status="failed", error={"kind": result, "message": message})
    if "warning" in given:
        record["warnings"] = [{"code": given.pop("warning"), "message": "take care"}]
    for key, value in given.items():
        (context if key.startswith("context.") else params)[key.split(".")[-1]] = value
    return record


for index, argument in enumerate(sys.argv[1:]):
    print(json.dumps(make_record(index, *argument.split(":"))))
