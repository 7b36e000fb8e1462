"""gpubench.autotune crowns no wrong configuration, and survives faulty ones."""

import gc
import os
import signal
import threading
import time
import weakref
from pathlib import Path
from unittest import mock

import torch
from doubling import BEST, DEVICE, RIGHT, N, TestCase, config, launch, operands, tuned

import gpubench
from gpubench import _copies, _worker


def reference(x, y, n):
    y.copy_(2 * x)


def find_compilers_and_workers():
    """This process's forks and children, but for those that PyTorch has started."""
    own = Path("/proc/self/cmdline").read_bytes()
    for task in Path("/proc/self/task").iterdir():
        for pid in (task / "children").read_text().split():
            command = Path(f"/proc/{pid}/cmdline").read_bytes()
            if command in (own, b"") or b"gpubench-worker" in command:
                yield command


class Agreement(TestCase):
    def test_fastest_wins(self):
        kernel = tuned()
        self.assertIs(self.doubles(kernel), BEST)
        self.assertEqual({t.context["verified"] for t in kernel.trials}, {"agreement"})

    def test_wrong_ones_are_named_wherever_they_stand(self):
        wrong = [config("off"), config("half"), config("nothing"), config("overrun")]
        for configs in [*RIGHT, *wrong], *([w, *RIGHT] for w in wrong):
            kernel = tuned(configs)
            count = len(configs) - len(RIGHT)
            with self.subTest(first=str(configs[0])):
                with self.warns(f"{count} of {len(configs)} .* for x=float32 .*n={N}"):
                    self.assertIs(self.doubles(kernel), BEST)
                kinds = [error["kind"] for error in self.failures(kernel).values()]
                self.assertEqual(kinds, ["wrong-result"] * count)

    def test_messages_say_what_is_wrong(self):
        kernel = tuned([*RIGHT, config("half"), config("overrun")])
        with self.warns(
            "HOW: half, WORK: 0.*: wrong-result: element 2000 of 'y' is unwr"
        ):
            launch(kernel, operands()[0], operands()[0])
        message = self.failures(kernel)["overrun"]["message"]
        self.assertEqual(message, "it writes beyond the end of 'y'")

    def test_an_old_answer_in_the_output_helps_nobody(self):
        x, _ = operands()
        kernel = tuned([config("nothing"), config("half"), *RIGHT])
        with self.warns("2 of 5"):
            launch(kernel, x, 2 * x)
        self.assertIs(kernel.best_config, BEST)

    def test_largest_group_wins_without_a_majority(self):
        kernel = tuned([*(config("off", work) for work in range(3)), *RIGHT[:2]])
        with self.warns("3 of 5"):
            self.assertIs(self.doubles(kernel), BEST)

    def test_tie_is_refused_unless_the_tensor_is_ignored(self):
        configs = [config("off"), BEST]
        x, y = operands()
        with self.assertRaisesRegex(gpubench.Error, "majority.* of 'y' .*ignore="):
            launch(tuned(configs), x, y)
        self.assertFalse(y.any())
        kernel = tuned(configs, ignore="y")
        launch(kernel, x, y)
        self.assertEqual(kernel.trials[-1].context["verified"], "none")

    def test_configurations_may_skip_where_the_caller_has_zeros(self):
        kernel = tuned([config("padded", 900), config("half")])
        launch(kernel, *operands())
        self.assertEqual(kernel.best_config, config("half"))

    def test_value_of_a_mask_excuses_nothing(self):
        configs = [config("masked", 900), config("masked", 300), config("blank")]
        # Whichever runs first gives the scale.
        for order, n in (configs, 4000), (configs[::-1], 4096):
            self.set_variable("GPUBENCH_CACHE_DIR", str(self.folder / str(n)))
            with self.warns("HOW: blank.*element 8 of 'y' is 0"):
                launch(tuned(order), *operands(n))

    def test_winner_on_dummy_data_is_not_stored(self):
        for value in 0, torch.nan:
            x, y = operands()
            with self.warns("wrote nothing but zeros, infinities and NaNs"):
                launch(tuned(), x.fill_(value), y)
        self.doubles(kernel := tuned())
        self.assertTrue(kernel.trials)

    def test_error_of_atomics_counts_against_nobody(self):
        kernel = tuned([config("drifting"), config(work=900)], reset_to_zero=["y"])
        # Once both are compiled, the winner is tried first and sets the right outputs.
        for n in 2 * N, 3 * N:
            launch(kernel, *operands(n))
        self.assertEqual(kernel.trials[-3].params["HOW"], "drifting")
        self.assertEqual(self.failures(kernel), {})

    def test_few_quantised_values_may_be_off_by_one(self):
        x, y = operands()
        kernel = tuned([config("quantised", work) for work in (0, 3, 400)])
        with self.warns("1 of 3(?s:.*)WORK: 400"):
            launch(kernel, x, y.to(torch.int8))

    def test_tolerance_can_be_given(self):
        kernel = tuned([config("off"), BEST], atol=1.5)
        launch(kernel, *operands())
        self.assertEqual(self.failures(kernel), {})


class Reference(TestCase):
    def test_it_outvotes_a_wrong_majority(self):
        wrong = [config("off", num_warps=warps) for warps in (1, 2, 4)]
        for right in (
            reference,
            lambda x, y, n: 2 * x,
            lambda x, *_, BLOCK, **__: [x + x],
        ):
            self.setUp()
            kernel = tuned([config("nothing"), *wrong, *RIGHT[:2]], reference=right)
            with self.warns("4 of 6"):
                self.assertIs(self.doubles(kernel), BEST)
            self.assertEqual(kernel.trials[-1].context["verified"], "reference")

    def test_single_configuration_is_checked(self):
        with self.assertRaisesRegex(
            gpubench.Error, "no configuration of 'double' works"
        ):
            launch(tuned([config("off")], reference=reference), *operands())

    def test_kernel_may_leave_the_callers_values(self):
        x, before = operands()[0], operands()[0]

        def first_half(x, y, n):
            return torch.cat([2 * x[: n // 2], before[n // 2 :]])

        kernel = tuned([config("half", 900), config("half")], reference=first_half)
        launch(kernel, x, before.clone())
        self.assertEqual(kernel.best_config, config("half"))

    def test_it_may_tune_a_kernel_of_its_own(self):
        inner = tuned(RIGHT[:2])
        kernel = tuned(reference=lambda x, y, n: launch(inner, x, y))
        self.assertIs(self.doubles(kernel), BEST)
        self.assertTrue(inner.trials)

    def test_its_faults_are_its_own(self):
        with self.assertRaisesRegex(
            gpubench.Error, r"returns \(3,\), but .* 'y' \(4000"
        ):
            launch(tuned(reference=lambda x, y, n: x[:3]), *operands())
        with self.assertRaises(ZeroDivisionError):
            launch(tuned(reference=lambda x, y, n: 1 / 0), *operands())


class Copies(TestCase):
    def test_update_in_place_happens_once(self):
        x, y = operands()
        launch(tuned([config("add", work) for work in (0, 300)]), x, y.fill_(1))
        torch.testing.assert_close(y, 1 + 2 * x)

    def test_aliases_stay_aliases(self):
        x, _ = operands()
        before = x.clone()
        launch(tuned(reference=lambda x, y, n: y.mul_(2)), x, x)
        self.assertTrue(x.equal(2 * before))

    def test_views_keep_their_neighbours(self):
        whole = torch.full((3 * N,), 1e30, device=DEVICE)
        x, y = whole[4 : N + 4].fill_(1), whole[N + 8 : 2 * N + 8]
        kernel = tuned([config("overrun"), config("off"), *RIGHT])
        with self.warns("2 of 5"):
            launch(kernel, x, y)
        self.assertTrue(y.eq(2).all() and whole[2 * N + 8 :].eq(1e30).all())

    def test_copies_last_as_long_as_a_tensor_in_them(self):
        def count():
            return sum(type(o) is _copies._Memory for o in gc.get_objects())

        gc.collect()
        gc.disable()
        self.addCleanup(gc.enable)
        kept, (x, y) = [], operands()
        launch(kernel := tuned(reference=lambda x, y, n: kept.append(x) or 2 * x), x, y)
        self.assertEqual(count(), 1)
        self.assertTrue(kept.pop().equal(x))
        x, y = weakref.ref(x), None
        self.assertEqual((count(), x(), len(kernel.cache)), (0, None, 1))

    def test_hook_is_seen_however_it_writes(self):
        zeroing = [
            config("atomic", work, pre_hook=lambda args: args["y"].data.zero_())
            for work in (900, 300)
        ]
        x, y = operands()
        with self.warns("1 of 3"):
            launch(tuned([*zeroing, config("atomic")]), x, y.fill_(7))
        self.assertTrue(y.equal(2 * x))

    def test_inference_mode_and_gradients(self):
        zeroing = config("atomic", pre_hook=lambda args: args["y"].zero_())
        x, y = operands()
        with torch.inference_mode():
            launch(tuned([zeroing, *RIGHT]), x.clone(), y.clone().fill_(7))
        self.setUp()
        launch(tuned(), x.requires_grad_(), y)
        self.assertTrue(y.equal(2 * x))


class Faults(TestCase):
    def test_each_costs_one_configuration_and_is_tried_last_afterwards(self):
        faulty = [config("fault"), config("hang")]
        kernel = tuned([faulty[0], RIGHT[0], faulty[1], *RIGHT[1:]], timeout=1.5)
        with self.warns("(?s)2 of 5.*HOW: fault.*: crash: .*HOW: hang.*: timeout: "):
            self.assertIs(self.doubles(kernel), BEST)
        later = tuned(kernel.configs, budget=3)
        self.assertIs(self.doubles(later, 2 * N), BEST)
        self.assertEqual([t.params["HOW"] for t in later.trials[:-1]], ["right"] * 3)

    def test_interrupt_leaves_no_process_and_no_winner(self):
        def interrupt(x, y, n):
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(60)

        self.addCleanup(
            signal.signal,
            signal.SIGINT,
            signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        self.enterContext(mock.patch.object(_worker.Worker, "IDLE_SECONDS", 0))
        kernel = tuned([config(work=work) for work in range(20)], reference=interrupt)
        with self.assertRaises(KeyboardInterrupt):
            launch(kernel, *operands())
        self.assertEqual(list(self.folder.glob("cache/winners/*")), [])
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.join()
        self.assertEqual(list(find_compilers_and_workers()), [])

    def test_static_assertion_is_no_fault(self):
        kernel = tuned([config("refused"), *RIGHT])
        self.assertIs(self.doubles(kernel), BEST)
        self.assertEqual(kernel.configs_timings[config("refused")], [float("inf")] * 3)

    def test_error_of_every_configuration_is_quoted(self):
        kernel = tuned([config(work="many"), config(work="more")])
        with self.assertRaisesRegex(gpubench.Error, r"(?s)and 1 more.*range\(WORK\)"):
            launch(kernel, *operands())
