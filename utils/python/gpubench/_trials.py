"""Prepares each configuration's launch when the library's search asks for it.

lib/CAPI/CapturedSubject.cpp is the other end.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable, Sequence
from typing import Any

from ._accesses import Accesses, coarsest
from ._compilers import Binary, Compilers, Refusal
from ._copies import Block, Buffer, Copies
from ._errors import Error
from ._job import FAULTS, UNFIT, WRONG, CopyError, Job, Launch
from ._outputs import Outputs
from ._parameters import Parameter, Pointer, lay_out


class NewOutputError(Exception):
    """A configuration writes a tensor that the earlier ones were not checked on."""


class Trials:
    def __init__(
        self, job: Job, copies: Copies, launches: Sequence[Launch], compilers: Compilers
    ) -> None:
        self._job, self._copies = job, copies
        self._launches, self._compilers = launches, compilers
        self._outputs = Outputs(job, copies)
        self._has_judged = False
        #: Of the latest launch, and of the one that has set the right outputs.
        self._contents: dict[Buffer, Block] = {}
        self._accesses = self._setter_accesses = Accesses()
        self.unfit: set[int] = set()
        #: These are not launched again.
        self.faults: dict[int, tuple[str, str]] = {}
        self.poisons = True
        #: One of these is to set the right outputs, if any can.
        self.dissenters: list[int] = []
        #: The configuration whose outputs are taken for the right ones.
        self.setter: int | None = None

    def begin(self, dissenters: list[int]) -> None:
        self._outputs.forget()
        self.dissenters, self.setter, self._has_judged = dissenters, None, False
        self._setter_accesses = Accesses()

    @property
    def is_blind(self) -> bool:
        return bool(self._outputs) and not self._outputs.are_telling

    def authority(self) -> str:
        if not self._outputs:
            return "none"
        return "agreement" if self._job.settings.reference is None else "reference"

    def answer(self, request: dict[str, Any]) -> str:
        if "progress" in request:
            self._job.progress.show(request["progress"])
        elif "waiting" in request:
            self._job.on_wait()
        elif "measured" in request:
            self._learn(request["measured"], request["kind"])
        else:
            return self._take(request["take"])
        return ""

    def _learn(self, index: int, kind: str) -> None:
        if kind == "ok":
            self._has_judged = True
            if not self._outputs.are_known:
                self.setter, self._setter_accesses = index, self._accesses
                self._outputs.accept(self._contents)
        elif kind in (WRONG, *FAULTS):
            self._outputs.repair()

    def start(self, indices: Iterable[int]) -> None:
        self._compilers.start(i for i in indices if all(self._launches[i].grid))

    def _take(self, indices: list[int]) -> str:
        self.start(indices)
        if not self._outputs.are_known:
            indices = [i for i in indices if i in self.dissenters] or indices
        indices = [i for i in indices if i not in self._job.doubts] or indices
        for index in indices:
            if index in self.faults:
                return "{} {} {}".format(index, *self.faults[index])
            if not all(self._launches[index].grid):
                self.unfit.add(index)
                return f"{index} launch its grid is empty"
        index, compiled = self._compilers.take(indices)
        if isinstance(compiled, Refusal):
            if compiled.kind == UNFIT:
                self.unfit.add(index)
            self._run_hooks(index, Error(compiled.message, "compile"))
            return f"{index} compile {compiled.message}"
        launch = self._describe(index, compiled)
        self._copies.synchronize()
        return f"{index} ok {json.dumps({'replay': {'group': [launch]}})}"

    def _run_hooks(self, index: int, failure: Exception | None) -> dict[Buffer, Block]:
        """Gives the contents of the buffers that the hooks change."""
        job, tuner, config = self._job, self._job.tuner, self._job.configs[index]
        has_own = tuner.user_defined_pre_hook or tuner.user_defined_post_hook
        if not (config.pre_hook or tuner.reset_to_zero or has_own):
            return {}
        named = job.name_all(*job.arguments(self._copies.view))
        named.update(config.all_kwargs())
        if config.pre_hook:
            config.pre_hook(named)
        if tuner.user_defined_pre_hook:
            tuner.pre_hook(named)
        else:
            # The worker sees to `restore_value`.
            tuner.pre_hook(named, reset_only=True)
        contents = self._copies.keep_changes()
        if tuner.user_defined_post_hook:
            tuner.post_hook(named, exception=failure)
        for buffer in self._copies.buffers if has_own else contents:
            buffer.restore()
        return contents

    def _describe(self, index: int, binary: Binary) -> dict[str, object]:
        """As the worker's protocol has it."""
        launch, accesses, outputs = (
            self._launches[index],
            binary.accesses,
            self._outputs,
        )
        if accesses.makes_pointers:
            raise CopyError("it takes addresses from integers")
        parameters = lay_out(launch, binary)
        pointers = {i: p for i, p in enumerate(parameters) if isinstance(p, Pointer)}
        written = [p for i, p in pointers.items() if accesses.writes(i)]
        read = {self._home(p) for i, p in pointers.items() if accesses.reads(i)}
        if outputs.add(written) and (self._has_judged or outputs.are_known):
            raise NewOutputError

        contents = self._run_hooks(index, None)
        for buffer in self._copies.buffers:
            if buffer not in contents:
                is_output = outputs.right(buffer) and buffer not in read
                poisons = is_output and self.poisons
                contents[buffer] = outputs.poisoned(buffer) if poisons else buffer.first
        if outputs and self._job.settings.reference and not outputs.are_known:
            outputs.compute(launch, contents)
        self._contents, self._accesses = contents, accesses
        # Either of two results may have the larger error.
        both = accesses, self._setter_accesses

        def describe(buffer: Buffer) -> dict[str, object]:
            right = outputs.right(buffer)
            return {
                "name": buffer.name,
                "first": contents[buffer].describe(),
                "written": bool(right) or buffer in map(self._home, written),
                "read": buffer in read,
                **({"right": right.describe()} if right else {}),
            }

        limits = {"rtol": self._job.settings.rtol, "atol": self._job.settings.atol}
        return {
            **self._describe_launch(launch, binary, parameters),
            "buffers": list(map(describe, self._copies.buffers)),
            "outputs": list(outputs.describe()),
            **{name: limit for name, limit in limits.items() if limit is not None},
            "precision": coarsest(each.precision for each in both),
            "atomics": any(each.has_atomics for each in both),
            "sets_right": not outputs.are_known,
            "verified": self.authority(),
        }

    def _home(self, pointer: Pointer) -> Buffer | None:
        return self._copies.locate(pointer.name, pointer.tensor)

    def _describe_launch(
        self, launch: Launch, binary: Binary, parameters: list[Parameter]
    ) -> dict[str, object]:
        metadata, (x, y, z) = binary.metadata, launch.grid
        cluster = metadata["num_ctas"]
        described = list(map(self._describe_parameter, parameters))
        for kind in "global", "profile":
            size = metadata[f"{kind}_scratch_size"] * cluster * x * y * z
            described.append(
                {**self._describe_parameter(bytes(8)), "scratch_bytes": size}
            )
        return {
            "image": binary.path,
            "symbol": metadata["name"],
            "grid": [cluster * x, y, z],
            "block": [metadata["warp_size"] * metadata["num_warps"], 1, 1],
            **({"cluster": [cluster, 1, 1]} if cluster > 1 else {}),
            "shared_bytes": metadata["shared"],
            "cooperative": bool(metadata["launch_cooperative_grid"]),
            "parameters": described,
        }

    def _describe_parameter(self, parameter: Parameter) -> dict[str, object]:
        if isinstance(parameter, bytes):
            return {"value": base64.b64encode(parameter).decode()}
        if (buffer := self._home(parameter)) is None:
            return self._describe_parameter(bytes(8))
        view, tensor_map = parameter.tensor, parameter.tensor_map
        return {
            "buffer": self._copies.buffers.index(buffer),
            "offset": view.storage_offset() * view.element_size(),
            **({"tensor_map": tensor_map} if tensor_map else {}),
        }
