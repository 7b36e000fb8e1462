"""Lists of records: loading, selecting and writing them."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, overload

from ._call import calling
from ._library import StrPath, encode, encode_path, library
from ._params import name_of, to_params
from ._record import Record, from_library, to_library

if TYPE_CHECKING:
    import pandas

Center = Callable[[list[float]], float]

_RATES = (
    "bandwidth",
    "bandwidth_utilization",
    "flops",
    "flops_utilization",
    "throughput",
)


def capture(write: Callable[[Path], None]) -> str:
    """The text that `write` puts in a file."""
    with tempfile.TemporaryDirectory(prefix="gpubench-") as folder:
        path = Path(folder, "table.txt")
        write(path)
        return path.read_text(encoding="utf-8").rstrip("\n")


def _holds(entries: Mapping[str, object], key: str, value: object) -> bool:
    """As in a record, 1 is 1.0 but is not True."""
    return (
        key in entries
        and entries[key] == value
        and isinstance(entries[key], bool) == isinstance(value, bool)
    )


class Results(Sequence[Record]):
    """A position gives a record. A name, or parameters, give those that match."""

    def __init__(self, records: Iterable[Mapping[str, Any]] = ()) -> None:
        self._records = [r if isinstance(r, Record) else Record(r) for r in records]

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __contains__(self, key: object) -> bool:
        return key in self.names if isinstance(key, str) else key in self._records

    @overload
    def __getitem__(self, key: int) -> Record: ...

    @overload
    def __getitem__(self, key: slice | str | Mapping[str, object]) -> Results: ...

    def __getitem__(
        self, key: int | slice | str | Mapping[str, object]
    ) -> Record | Results:
        if isinstance(key, slice):
            return Results(self._records[key])
        if not isinstance(key, (str, Mapping)):
            return self._records[key]
        found = self.select(key) if isinstance(key, str) else self.select(**key)
        if not found:
            raise KeyError(f"no record matches {key!r}")
        return found

    def select(self, name: str | None = None, /, **params: object) -> Results:
        """The records with this name and these parameters, which may be none."""
        wanted = to_params(params).items()
        return Results(
            record
            for record in self
            if name in (None, record.get("name"))
            and all(_holds(record.params, key, value) for key, value in wanted)
        )

    def one(self, name: str | None = None, /, **params: object) -> Record:
        """The only such record. It is a KeyError if there are more, or none."""
        found = self.select(name, **params)
        if len(found) != 1:
            named = "" if name is None else f"{name!r} with "
            raise KeyError(f"{len(found)} records match {named}{params}")
        return found[0]

    @property
    def names(self) -> list[str]:
        """Each name once, in order."""
        return list(dict.fromkeys(r["name"] for r in self if "name" in r))

    @property
    def metadata(self) -> dict[str, Any]:
        """The part of the context that all the records share."""
        first = self[0].context if self else {}
        return {
            key: value
            for key, value in first.items()
            if all(_holds(record.context, key, value) for record in self)
        }

    def write(self, path: StrPath, format: str | None = None) -> None:
        """Writes in a format of gpubench-parse, by default the extension's."""
        with calling() as call:
            call.check(
                library().gpubench_records_write(
                    to_library(call, self), encode_path(path), format and encode(format)
                )
            )

    def to_dataframe(self) -> pandas.DataFrame:
        """A row for each record, with its parameters, metrics and context."""
        import pandas

        taken = {"name", "status", "error", "samples"}
        taken.update(name for record in self for name in record.metrics)
        return pandas.DataFrame([_row(record, taken) for record in self])

    def __repr__(self) -> str:
        return f"<Results: {len(self)} records>"

    def __str__(self) -> str:
        return capture(lambda path: self.write(path, "table"))


def _row(record: Record, taken: set[str]) -> dict[str, object]:
    return {
        "name": record.get("name"),
        **{f"params.{k}" if k in taken else k: v for k, v in record.params.items()},
        "status": record.get("status"),
        **{name: metric["value"] for name, metric in record.metrics.items()},
        "samples": record.samples,
        "error": record.get("error", {}).get("message"),
        **{f"diagnosis.{key}": text for key, text in (record.diagnosis or {}).items()},
        **{f"context.{key}": value for key, value in record.context.items()},
    }


def _recenter(record: Record, center: Center) -> None:
    """As gpubench-parse --center, but with a function."""
    if not record.samples:
        record.warn("samples-missing", "the value was kept, for lack of samples")
    time = record.metrics.get("time", {})
    before = time.get("value")
    for metric in record.metrics.values():
        if samples := metric.get("samples"):
            metric.update(value=float(center(list(samples))), stat=name_of(center))
    if not before or time["value"] <= 0:
        return
    for name in _RATES:
        rate = record.metrics.get(name)
        if rate and not rate.get("samples"):
            rate["value"] *= before / time["value"]


def load(
    path: StrPath,
    *,
    format: str | None = None,
    center: str | Center | None = None,
    where: str | None = None,
    **options: object,
) -> Results:
    """Reads a file or a directory, in any format that gpubench-parse knows.

    `center` recomputes each value from its samples. It is a name such as "p90",
    or a function of the samples. `options` are `unit`, `better` and `context`.
    """
    named = None if callable(center) else center
    with calling() as call:
        settings = call.options(
            "load", {"from": format, "center": named, "where": where, **options}
        )
        handle = to_library(call)
        call.check(library().gpubench_records_load(handle, encode_path(path), settings))
        records = from_library(handle)
    if callable(center):
        for record in records:
            if record.ok:
                _recenter(record, center)
    return Results(records)
