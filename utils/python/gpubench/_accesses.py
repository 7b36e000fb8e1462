"""Finds which of its parameters a compiled Triton kernel reads and writes."""

from __future__ import annotations

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_LOADS = "tt.load", "tt.descriptor_load", "tt.descriptor_gather"
_STORES = "tt.store", "tt.descriptor_store", "tt.descriptor_scatter"
#: The results of these point where their operands do.
_CARRIERS = (
    *("arith.select", "tt.addptr", "tt.advance", "tt.bitcast", "tt.broadcast"),
    *("tt.cat", "tt.expand_dims", "tt.join", "tt.make_tensor_descriptor"),
    *("tt.make_tensor_ptr", "tt.reshape", "tt.splat", "tt.split", "tt.trans"),
)
#: The types that a kernel may round to, the coarsest first. Results are rarely
#: summed in 8 bits, and TF32 has as many digits as f16.
_PRECISIONS = {"bf16": r"bf16\b|f8E\d", "f16": r"f16\b|= tf32\b", "f32": r"f32\b"}


@dataclasses.dataclass(frozen=True)
class Accesses:
    """By default, those of a kernel that may do anything with its parameters."""

    #: By their indices among the parameters of the binary. None stands for all.
    read: frozenset[int] | None = None
    written: frozenset[int] | None = None
    #: Whether it takes integers for addresses, which copies would not follow.
    makes_pointers: bool = False
    has_atomics: bool = False
    precision: str = ""

    def reads(self, index: int) -> bool:
        return self.read is None or index in self.read

    def writes(self, index: int) -> bool:
        return self.written is None or index in self.written


class _Flow:
    """Follows pointers from value to value. It must see inner operations first."""

    def __init__(self) -> None:
        self.loaded: set[int] = set()
        self.stored: set[int] = set()
        self._successors: dict[int, set[int]] = defaultdict(set)
        #: A region's arguments, and the operands of its last operation.
        self._regions: dict[int, tuple[list[int], list[int]]] = {}

    def visit(self, op: Any) -> None:
        name = op.get_name()
        operands = [op.get_operand(i).id() for i in range(op.get_num_operands())]
        results = [op.get_result(i).id() for i in range(op.get_num_results())]
        if name in ("scf.yield", "scf.condition"):
            block = op.get_block()
            count = block.get_num_arguments()
            arguments = [block.get_argument(i).id() for i in range(count)]
            self._regions[block.get_parent().id()] = arguments, operands
        elif name in ("scf.for", "scf.if", "scf.while"):
            self._visit_branches(op, operands, results)
        elif name in _CARRIERS:
            for operand in operands:
                self._successors[operand].update(results)
        else:
            # Any other use of a pointer, an atomic or a call, may do both.
            if name not in _STORES:
                self.loaded.update(operands)
            if name not in _LOADS:
                self.stored.update(operands)

    def reach(self, value: int) -> set[int]:
        reached, pending = {value}, [value]
        while pending:
            new = self._successors[pending.pop()] - reached
            reached |= new
            pending += new
        return reached

    def _visit_branches(self, op: Any, operands: list[int], results: list[int]) -> None:
        regions = (op.get_region(i).id() for i in range(op.get_num_regions()))
        inner = [self._regions.get(region, ([], [])) for region in regions]
        if op.get_name() == "scf.if":
            self._link([yielded for _, yielded in inner], [results])
        elif op.get_name() == "scf.for":
            # The bounds and the step come first, and the counter in the body.
            ((arguments, yielded),) = inner
            self._link([operands[3:], yielded], [arguments[1:], results])
        else:
            (tested, passed), (arguments, yielded) = inner
            self._link([operands, yielded], [tested])
            self._link([passed[1:]], [arguments, results])

    def _link(self, sources: Iterable[list[int]], targets: list[list[int]]) -> None:
        for source in sources:
            for value, *successors in zip(source, *targets):
                self._successors[value].update(successors)


def coarsest(precisions: Iterable[str]) -> str:
    return min(precisions, key=[*_PRECISIONS, ""].index)


def find_accesses(path: str) -> Accesses:
    """Reads a file of Triton's IR."""
    from triton._C.libtriton import ir

    context = ir.context()
    ir.load_dialects(context)
    module = ir.parse_mlir_module(path, context)
    flow = _Flow()
    module.walk(flow.visit)
    entry = module.get_function(module.get_entry_func_name())
    reached = [flow.reach(entry.args(i).id()) for i in range(entry.get_num_args())]
    # Locations and the names of values are the user's text.
    text = re.sub(r'"[^"]*"|[%@][\w.$-]+', "", Path(path).read_text(encoding="utf-8"))
    used = (name for name, sign in _PRECISIONS.items() if re.search(sign, text))
    return Accesses(
        read=frozenset(i for i, uses in enumerate(reached) if uses & flow.loaded),
        written=frozenset(i for i, uses in enumerate(reached) if uses & flow.stored),
        makes_pointers="tt.int_to_ptr" in text,
        has_atomics=bool(re.search(r"tt\.(atomic_|descriptor_reduce)", text)),
        precision=coarsest([*used, ""]),
    )
