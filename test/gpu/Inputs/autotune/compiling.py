"""What gpubench.autotune learns from compiling, for which it needs no GPU."""

import contextlib
import os
import re
import signal
import time
from pathlib import Path
from unittest import mock

import torch
import triton
import triton.language as tl
from doubling import BEST, DEVICE, RIGHT, N, TestCase, config, tuned
from products import described, fit_descriptors, gather, negate, product
from triton.tools.tensor_descriptor import TensorDescriptor

from gpubench import _compilers, _forks, _job, _parameters, _sources


@triton.jit
def wander(read, written, either, other, flag, n):
    """Its pointers change places in a loop, a branch and a choice."""
    source, target = read, written
    for i in range(n):
        if i > 3:
            target += 1
        source += 2
    while tl.load(flag) > 0:
        target += tl.load(source).to(tl.int32)
    tl.store(target, 1)
    tl.store(tl.where(n > 7, either, other), 2)


def tensor(dtype=torch.float16):
    return torch.zeros(64, 64, dtype=dtype, device=DEVICE)


def compile_one(function, *args, pre_hook=None, **values):
    choice = triton.Config(values, pre_hook=pre_hook)
    tuner, kwargs = triton.autotune([choice], [])(function), {"grid": (1,), "warmup": 0}
    job = _job.Job(tuner, function, None, 0, {}, args, kwargs, [choice], mock.Mock())
    launches = job.bind([choice], lambda tensor: tensor)
    with contextlib.closing(_compilers.Compilers(job, launches, {})) as compilers:
        compilers.start([0])
        return launches[0], compilers.take([0])[1]


class Binaries(TestCase):
    def check(self, function, *args, reads, writes, **values):
        """Also compares the size of each parameter with what the PTX declares."""
        launch, binary = compile_one(function, *args, **values)
        parameters = _parameters.lay_out(launch, binary)
        names = {i: p.name for i, p in enumerate(parameters) if hasattr(p, "name")}
        accesses = binary.accesses
        self.assertEqual([n for i, n in names.items() if accesses.reads(i)], reads)
        self.assertEqual([n for i, n in names.items() if accesses.writes(i)], writes)

        ptx = next(Path(binary.path).parent.glob("*.ptx")).read_text()
        declared = re.findall(
            r"(?m)^\t\.param .*?\.[bfu](\d+) .*?(?:\[(\d+)\])?,?$", ptx
        )
        sizes = [
            len(p) if isinstance(p, bytes) else 128 if p.tensor_map else 8
            for p in parameters
        ]
        self.assertEqual([*sizes, 8, 8], [int(n or int(b) // 8) for b, n in declared])
        return accesses

    def setUp(self):
        super().setUp()
        if DEVICE == "cpu":
            original = _compilers._Compiler._describe.__wrapped__
            self.enterContext(
                mock.patch.object(_compilers._Compiler, "_describe", original)
            )

    def test_pointers_are_followed_through_loops_and_branches(self):
        args = *(tensor() for _ in range(5)), 9
        written = ["written", "either", "other"]
        self.check(wander, *args, reads=["read", "flag"], writes=written)

    def test_atomics_read_and_the_narrowest_type_counts(self):
        for dtype, split, precision in (
            (torch.float32, 1, "f16"),
            (torch.float16, 2, "f16"),
            (torch.bfloat16, 1, "bf16"),
        ):
            args = tensor(dtype), tensor(dtype), tensor(torch.float32), (64, 1), 64, 0.5
            reads = ["a", "b", "c"] if split > 1 else ["a", "b"]
            values = {"BLOCK": 16, "SPLIT": split}
            accesses = self.check(product, *args, reads=reads, writes=["c"], **values)
            self.assertEqual(accesses.has_atomics, split > 1)
            self.assertEqual(accesses.precision, precision)
            self.assertFalse(accesses.makes_pointers)

    def test_descriptors(self):
        args = [TensorDescriptor.from_tensor(tensor(), [1, 1]) for _ in range(3)]
        values = {"BLOCK": 64, "STEP": 32, "pre_hook": fit_descriptors}
        self.check(described, *args, 64, reads=["a", "b"], writes=["c"], **values)
        self.assertEqual(args[0].block_shape, [1, 1])
        args = tensor(), tensor(), None, 1 << 20, True
        self.check(negate, *args, reads=["x"], writes=["y"], BLOCK=16)

    def test_addresses_from_integers(self):
        args = tensor(torch.int64), tensor(torch.float32)
        accesses = self.check(
            gather, *args, reads=["addresses", "y"], writes=["y"], BLOCK=16
        )
        self.assertTrue(accesses.makes_pointers)
        self.assertEqual(accesses.precision, "f32")

    def test_functions_as_constants_are_known_by_their_code(self):
        twin = triton.jit(gather.fn)
        self.assertEqual(_sources.spell(twin), _sources.spell(gather))
        twin._unsafe_update_src(twin.src.replace("+", "-"))
        self.assertNotEqual(_sources.spell(twin), _sources.spell(gather))

    def test_what_cannot_fit_is_dropped(self):
        args = [TensorDescriptor.from_tensor(tensor(), [1, 1]) for _ in range(3)]
        values = {"BLOCK": 256, "STEP": 256, "pre_hook": fit_descriptors}
        _, refusal = compile_one(described, *args, 64, **values)
        self.assertEqual(refusal.kind, _job.UNFIT)
        self.assertIn("shared memory", refusal.message)


class Compilers(TestCase):
    def sabotage(self, act):
        """Has each compiler call `act` with its configuration's WORK first."""
        compile_it = _compilers._Compiler.__call__

        def call(compiler, index):
            act(compiler._launches[index].bound["WORK"])
            return compile_it(compiler, index)

        self.enterContext(mock.patch.object(_compilers._Compiler, "__call__", call))

    def test_crash_and_hang_cost_one_configuration_each(self):
        self.doubles(tuned(), 2 * N)
        acts = {
            1: lambda: os.kill(os.getpid(), signal.SIGSEGV),
            2: lambda: time.sleep(600),
        }
        self.sabotage(lambda work: acts.get(work, int)())
        self.enterContext(mock.patch.multiple(_forks, LEAST_SECONDS=5, FACTOR=1))
        kernel = tuned([config(work=1), config(work=2), *RIGHT])
        pattern = r"(?s)2 of 5.*crashed \(Segmentation fault\).*did not finish in"
        with self.warns(pattern):
            self.assertIs(self.doubles(kernel), BEST)

    def test_shapes_that_share_a_binary_compile_it_once(self):
        self.sabotage(
            lambda work: (self.folder / f"{work}-{time.time_ns()}.log").touch()
        )
        kernel, counts = tuned(), []
        for n in N, 2 * N, N + 1:
            self.doubles(kernel, n)
            counts.append(len(list(self.folder.glob("*.log"))))
        self.assertEqual(counts, [3, 3, 6])
