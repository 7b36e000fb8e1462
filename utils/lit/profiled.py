"""Prints a GPU kernel's record for each argument.

An argument is "NAME KEY=VALUE...". A key is a metric of UNITS, `context.KEY`, `limit`,
`why` (the diagnosis, with + for a space), `warning`, or else a parameter.
A record without a time is skipped, as under --build-only.
"""

import json
import sys
from typing import Any

UNITS = {
    "ns": "time total_time copy_time",
    "B/s": "bandwidth",
    "FLOP/s": "flops",
    "B": "local_bytes shared_bytes dram_bytes",
    "fraction": "bandwidth_utilization flops_utilization occupancy dram_utilization "
    "memory_utilization l2_hit_rate compute_utilization tensor_utilization "
    "achieved_occupancy local_share share",
    "": "registers waves smsp__inst_executed.sum",
}


def make_record(name: str, *settings: str) -> dict[str, Any]:
    units = {key: unit for unit, keys in UNITS.items() for key in keys.split()}
    record: dict[str, Any] = {"gpubench": 1, "name": name, "params": {}, "metrics": {}}
    record["context"] = {"backend": "cuda", "device": "H200"}
    for key, text in (setting.split("=", 1) for setting in settings):
        text = text.replace("+", " ")
        if key in units:
            record["metrics"][key] = {"unit": units[key], "value": float(text)}
        elif key.startswith("context."):
            record["context"][key.removeprefix("context.")] = text
        elif key in ("limit", "why"):
            field = "message" if key == "why" else key
            record.setdefault("diagnosis", {})[field] = text
        elif key == "warning":
            record["warnings"] = [{"code": text, "message": f"it is {text}"}]
        else:
            record["params"][key] = int(text) if text.isdigit() else text
    if "time" not in record["metrics"]:
        error = {"kind": "other", "message": "built, not measured"}
        return {**record, "status": "skipped", "error": error}
    record["metrics"]["time"]["better"] = "lower"
    return {**record, "status": "ok", "primary": "time"}


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(json.dumps(make_record(*argument.split())))
