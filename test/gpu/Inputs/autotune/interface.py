"""gpubench.autotune takes what triton.autotune takes, and has its attributes."""

import contextlib
import copy
import io
import subprocess
import sys
import unittest
from unittest import mock

import torch
import triton
from doubling import (
    BEST,
    DEVICE,
    RIGHT,
    N,
    TestCase,
    config,
    double,
    launch,
    operands,
    tuned,
)
from triton.backends.compiler import GPUTarget

import gpubench
from gpubench import _copies, _progress


class DropIn(TestCase):
    def test_attributes_are_tritons(self):
        ours = tuned(do_bench=lambda call, quantiles: [1] * 3, cache_results=False)
        theirs = triton.autotune(RIGHT, ["n"])(double)
        self.doubles(ours)
        self.doubles(theirs)
        self.assertLessEqual(vars(theirs).keys() - {"do_bench"}, vars(ours).keys())
        self.assertEqual(ours.cache, theirs.cache)
        self.assertEqual((ours.fn, ours.configs, ours.keys), (double, RIGHT, ["n"]))
        timings = ours.configs_timings
        self.assertIs(min(timings, key=timings.get), BEST)
        self.assertEqual(timings.keys(), set(RIGHT))
        self.assertEqual(len(ours.warmup(*operands(), N, grid=(1,))), len(RIGHT))

    def test_each_key_is_tuned_once(self):
        kernel = tuned()
        for n in N, N, 2 * N, N:
            self.doubles(kernel, n)
        winners = [t for t in kernel.trials if t.get("kind") == "winner"]
        self.assertEqual([winner.params["n"] for winner in winners], [N, 2 * N])

    def test_configurations_can_be_replaced(self):
        kernel = tuned()
        kernel.configs = [RIGHT[0], RIGHT[2]]
        self.assertIn(self.doubles(kernel), kernel.configs)
        self.assertEqual(kernel.configs_timings.keys(), set(kernel.configs))

    def test_heuristics_above_and_below(self):
        blocks = triton.heuristics({"BLOCK": lambda args: 128})
        below = gpubench.autotune(RIGHT, ["n"])(blocks(double))
        self.assertIs(self.doubles(below), BEST)
        x, y = operands(2 * N)
        launch(blocks(above := tuned()), x, y)
        self.assertTrue(y.equal(2 * x))
        self.assertEqual(above.trials[-1].params["BLOCK"], 128)

    def test_pruning(self):
        def keep_slow(configs, named, **keywords):
            return [config(work=c.kwargs["WORK"] + named["n"] // N) for c in configs]

        pruning = {
            "early_config_prune": keep_slow,
            "perf_model": lambda WORK, **_: -WORK,
            "top_k": 2,
        }
        kernel = tuned(prune_configs_by=pruning)
        self.doubles(kernel)
        self.assertEqual({c.kwargs["WORK"] for c in kernel.configs_timings}, {601, 901})

    def test_hook_of_a_configuration_prepares_its_output(self):
        zeroing = config("atomic", pre_hook=lambda args: args["y"].zero_())
        kernel = tuned([zeroing, RIGHT[0], RIGHT[2]])
        x, y = operands()
        launch(kernel, x, y.fill_(7))
        self.assertIs(kernel.best_config, zeroing)
        self.assertTrue(y.equal(2 * x))

    def test_reset_to_zero_acts_alike_on_a_stored_winner(self):
        configs = [config("atomic", work) for work in (0, 300)]
        for _ in range(2):
            x, y = operands()
            options = {"reset_to_zero": ["y"], "reference": lambda x, y, n: 2 * x}
            launch(tuned(configs, **options), x, y.fill_(7))
            self.assertTrue(y.equal(2 * x))

    def test_hooks_of_the_tuner_come_in_pairs(self):
        calls = []
        kernel = tuned(
            [config("refused"), *RIGHT],
            pre_hook=lambda args, reset_only=False: calls.append(("pre", reset_only)),
            post_hook=lambda args, exception: calls.append(("post", bool(exception))),
        )
        self.doubles(kernel)
        self.assertEqual(calls.pop(), ("pre", True))
        self.assertEqual(set(calls[::2]), {("pre", False)})
        self.assertEqual(set(calls[1::2]), {("post", False), ("post", True)})

    def test_call_without_work_tunes_nothing(self):
        kernel = tuned()
        launch(kernel, *operands(0))
        self.assertEqual((kernel.cache, len(kernel.trials)), ({}, 0))

    def test_large_space_is_searched_in_part(self):
        kernel = tuned([config(work=work) for work in range(0, 4000, 10)], budget=8)
        self.doubles(kernel)
        self.assertEqual(len(kernel.configs_timings), 8)

    def test_first_call_may_be_within_a_measurement(self):
        kernel, (x, y) = tuned(), operands()
        self.assertTrue(gpubench.measure(lambda: launch(kernel, x, y), samples=3).ok)
        self.assertIs(kernel.best_config, BEST)

    def test_copy_has_tritons_methods(self):
        keep = {
            "early_config_prune": lambda configs, named, **_: configs[: named["n"] // N]
        }
        kernel = copy.copy(tuned(prune_configs_by=keep))
        self.assertIs(self.doubles(kernel, 2 * N), BEST)
        self.assertTrue(callable(kernel.do_bench))

    def test_bad_arguments(self):
        for options, message in (
            ({"budget": 0}, "budget: expected a whole number above 0, found 0"),
            ({"timeout": "2s"}, "timeout: expected a number above 0, found '2s'"),
            ({"rtol": -1}, "rtol: expected a number of at least 0, found -1"),
            ({"ignore": ["z"]}, "ignore: 'double' has no argument 'z'"),
        ):
            with self.assertRaises(gpubench.OptionError) as caught:
                tuned(**options)
            self.assertEqual(str(caught.exception), message)
        with self.assertRaisesRegex(ValueError, "'WORK' is tuned"):
            launch(tuned(), *operands(), WORK=3)

    def test_import_needs_no_triton(self):
        script = "import gpubench, sys; sys.exit('triton' in sys.modules)"
        subprocess.check_call([sys.executable, "-c", script])


class Reports(TestCase):
    def test_page_has_every_key(self):
        kernel = tuned()
        with self.assertRaisesRegex(gpubench.Error, "no trials of 'double'"):
            kernel.write_report(self.folder / "none.html")
        self.doubles(kernel)
        self.doubles(kernel, 2 * N)
        kernel.write_report(self.folder / "trials.html")
        page = (self.folder / "trials.html").read_text()
        self.assertRegex(page, f"(?is)<!doctype html.*{N}.*{2 * N}")

    def test_progress_is_for_terminals(self):
        self.enterContext(mock.patch.object(_progress.Progress, "AFTER_SECONDS", 0))
        self.enterContext(mock.patch.object(_progress.Progress, "EVERY_SECONDS", 0))
        for n, is_terminal in (N, False), (2 * N, True):
            stream = io.StringIO()
            stream.isatty = lambda answer=is_terminal: answer
            with contextlib.redirect_stderr(stream):
                self.doubles(tuned(), n)
            pattern = "(?s)3 of 3 trials, best .*: tuning double.*\r\033\\[K$"
            self.assertRegex(stream.getvalue(), pattern if is_terminal else "^$")


class WithoutCopies(TestCase):
    def setUp(self):
        super().setUp()
        refusal = torch.cuda.OutOfMemoryError
        self.enterContext(
            mock.patch.object(_copies.Copies, "allocate", side_effect=refusal)
        )

    def test_it_says_so_and_restores_what_is_updated(self):
        kernel = tuned([config("refused"), config("add", 900), config("add")])
        x, y = operands()
        with self.warns("cannot be tuned on copies, since the GPU lacks.*verified"):
            launch(kernel, x, y.fill_(1))
        self.assertEqual(kernel.best_config, config("add"))
        torch.testing.assert_close(y, 1 + 2 * x)

    @unittest.skipIf(DEVICE == "cuda", "only the stand-in can pass for AMD's")
    def test_an_amd_gpu_is_tuned_in_this_process(self):
        target = GPUTarget("hip", "gfx90a", 64)
        driver = triton.runtime.driver.active
        self.enterContext(
            mock.patch.object(driver, "get_current_target", lambda: target)
        )
        kernel = tuned([config("refused"), config("add", 900), config("add")])
        # Triton keeps the first target of each kernel.
        self.enterContext(mock.patch.dict(kernel.fn.device_caches, clear=True))
        x, y = operands()
        with self.warns("cannot be tuned on copies, since only NVIDIA's GPUs"):
            compiled = kernel[(triton.cdiv(N, 256),)](x, y.fill_(1), N)
        self.assertIn("hsaco", compiled.asm)
        self.assertEqual(kernel.best_config, config("add"))
        torch.testing.assert_close(y, 1 + 2 * x)


class Compiling(TestCase):
    """Under torch.compile."""

    def compiled(self, kernel, **options):
        def step(x):
            y = torch.empty_like(x)
            kernel[(triton.cdiv(len(x), 256),)](x, y, len(x), BLOCK=256)
            return y + 1

        torch.compiler.reset()
        backend = "inductor" if DEVICE == "cuda" else "eager"
        return torch.compile(step, backend=backend, **options)

    def test_known_and_stored_winners_need_no_break(self):
        known, sizes = tuned(), (N, 2 * N)
        for n in sizes:
            launch(known, *operands(n), BLOCK=256)
        for kernel in known, tuned():
            step = self.compiled(kernel, fullgraph=True)
            for x, _ in map(operands, sizes):
                self.assertTrue(step(x).equal(2 * x + 1))
            self.assertEqual(kernel.best_config, BEST)

    def test_new_keys_are_tuned_outside_the_graph(self):
        step = self.compiled(kernel := tuned())
        for n in N, 2 * N, 3 * N, N:
            x, _ = operands(n)
            self.assertTrue(step(x).equal(2 * x + 1))
        self.assertEqual(list(kernel.cache.values()), [BEST] * 3)

    def test_whole_graph_gets_advice(self):
        with self.assertRaisesRegex(Exception, "no winner for this call of 'double'"):
            self.compiled(tuned(), fullgraph=True)(operands()[0])
