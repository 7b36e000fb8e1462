"""One record, and its way to and from the library."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from ._call import Call
from ._errors import Error
from ._library import library


class Record(dict[str, Any]):
    """A record as docs/Records.md has it. Each key is also an attribute."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"the record has no '{key}'")
        return self[key]

    @property
    def ok(self) -> bool:
        return self.get("status") == "ok"

    @property
    def params(self) -> dict[str, Any]:
        return self._section("params")

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        return self._section("metrics")

    @property
    def context(self) -> dict[str, Any]:
        """Where and how it was measured."""
        return self._section("context")

    metadata = context

    @property
    def warnings(self) -> list[dict[str, str]]:
        return list(self.get("warnings", ()))

    @property
    def diagnosis(self) -> dict[str, str] | None:
        """The `limit` of a GPU kernel's speed and a `message`, if it has them."""
        return self.get("diagnosis")

    @property
    def value(self) -> float:
        """The primary metric, in its own unit."""
        return float(self._need(self.get("primary", "time"))["value"])

    @property
    def unit(self) -> str:
        return str(self._need(self.get("primary", "time")).get("unit", ""))

    @property
    def ms(self) -> float:
        """The time in milliseconds."""
        return float(self._need("time")["value"]) / 1e6

    @property
    def samples(self) -> list[float]:
        """Those of the primary metric, in time order. There may be none."""
        return self._samples(self.get("primary", "time"))

    @property
    def frequencies(self) -> list[float]:
        """The device's clock in Hz during each sample, if that was recorded."""
        return self._samples("clock")

    def warn(self, code: str, message: str) -> None:
        """Adds a reason to doubt the result."""
        self["warnings"] = [*self.warnings, {"code": code, "message": message}]

    def __repr__(self) -> str:
        words = [self.get("name", ""), *(f"{k}={v}" for k, v in self.params.items())]
        if self.ok and self.get("primary") in self.metrics:
            outcome = f"{self.value:g} {self.unit}"
            if self.diagnosis and self.diagnosis.get("limit", "unknown") != "unknown":
                outcome += f", limit: {self.diagnosis['limit']}"
        else:
            outcome = self.get("verdict", self.get("status", self.get("kind")))
        return f"<Record {' '.join(words)}: {outcome}>"

    def _section(self, key: str) -> dict[str, Any]:
        section: dict[str, Any] = self.get(key, {})
        return section

    def _samples(self, metric: str) -> list[float]:
        return list(map(float, self.metrics.get(metric, {}).get("samples", ())))

    def _need(self, metric: str) -> dict[str, Any]:
        if metric in self.metrics:
            return self.metrics[metric]
        message = f"'{self.get('name')}' has no {metric}"
        if error := self.get("error"):
            raise Error(f"{message}: {error['message']}", error["kind"])
        raise Error(message)


def to_library(call: Call, records: Iterable[Record] = ()) -> int:
    """A gpubench_records that holds `records`."""
    handle = call.own("records", library().gpubench_records_create())
    for record in records:
        line = json.dumps(record).encode()
        call.check(library().gpubench_records_add_json(handle, line))
    return handle


def from_library(handle: int) -> list[Record]:
    return [
        Record(json.loads(library().gpubench_records_json(handle, index)))
        for index in range(library().gpubench_records_size(handle))
    ]
