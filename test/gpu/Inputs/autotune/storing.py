"""gpubench.autotune keeps its winners, and starts from those of other keys."""

import json
import os
import subprocess
import sys
from pathlib import Path

from doubling import BEST, DEVICE, RIGHT, N, TestCase, config, launch, operands, tuned

import gpubench


class Winners(TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "tuned" / "winners.json"

    def edit(self, change):
        top = json.loads(self.path.read_text())
        change(top["winners"])
        self.path.write_text(json.dumps(top))

    def is_tuned(self, configs=RIGHT, **options):
        self.doubles(kernel := tuned(configs, **options))
        return len(kernel.trials) > 0

    def test_cache_and_file_are_apart(self):
        for options in {}, {"winners": self.path}:
            self.assertEqual([self.is_tuned(**options) for _ in "12"], [True, False])
        (entry,) = json.loads(self.path.read_text())["winners"]
        self.assertEqual(entry["key"], {"x": "float32", "y": "float32", "n": N})
        self.assertEqual(entry["config"], BEST.all_kwargs())

    def test_winner_holds_only_for_its_device_triton_code_and_choices(self):
        self.is_tuned(winners=self.path)
        for name in "device", "triton", "code":
            self.edit(lambda winners, n=name: [e.update({n: "other"}) for e in winners])
            self.assertTrue(self.is_tuned(winners=self.path), name)
        self.assertEqual(len(json.loads(self.path.read_text())["winners"]), 4)
        self.assertTrue(self.is_tuned([*RIGHT, config(work=700)], winners=self.path))
        self.assertFalse(self.is_tuned(RIGHT[::-1], winners=self.path))

    def test_winner_holds_only_for_its_reference_pruner_and_budget(self):
        def scaling(factor):
            return lambda x, y, n: factor * x

        for options in (
            {},
            {"budget": 2},
            {"reference": lambda x, y, n: 2 * x},
            *({"reference": scaling(factor)} for factor in (2, 2.00001)),
            {"prune_configs_by": {"early_config_prune": lambda c, *_, **__: c[1:]}},
            {"prune_configs_by": {"early_config_prune": lambda c, *_, **__: c}},
        ):
            self.assertEqual([self.is_tuned(**options) for _ in "12"], [True, False])

    def test_holder_of_the_device_does_not_wait_for_one_who_waits_for_it(self):
        script = "import doubling as d; d.launch(d.tuned(), *d.operands())"
        command, outside = (
            [sys.executable, "-c", script],
            {**os.environ, "GPUBENCH_LEASES": ""},
        )
        with gpubench.lease(backend="cuda" if DEVICE == "cuda" else "host"):
            options = {"cwd": Path(__file__).parent, "stderr": subprocess.PIPE}
            other = subprocess.Popen(command, env=outside, **options)
            next(line for line in other.stderr if b"waiting for" in line)
            self.doubles(tuned())
        other.communicate()
        self.assertEqual(other.returncode, 0)

    def test_nearest_winner_is_tried_first_or_taken(self):
        kernel = tuned(winners=self.path)
        self.doubles(kernel, N)
        self.doubles(kernel, 16 * N)
        self.edit(lambda winners: winners[1].update(config=RIGHT[2].all_kwargs()))
        self.set_variable("GPUBENCH_AUTOTUNE", "off")
        kernel = tuned(winners=self.path)
        self.assertIs(self.doubles(kernel, 3 * N), BEST)
        self.assertIs(self.doubles(kernel, 5 * N), RIGHT[2])
        self.assertEqual(len(kernel.trials), 0)
        self.set_variable("GPUBENCH_AUTOTUNE", "on")
        self.assertIs(self.doubles(tuned(winners=self.path, budget=1), 5 * N), RIGHT[2])

    def test_off_without_winners_warns(self):
        self.set_variable("GPUBENCH_AUTOTUNE", "off")
        with self.warns("has no stored winner"):
            self.assertIs(self.doubles(tuned()), RIGHT[0])
        self.set_variable("GPUBENCH_AUTOTUNE", "0")
        with self.assertRaisesRegex(gpubench.OptionError, "'on' or 'off', found '0'"):
            launch(tuned(), *operands())

    def test_bad_file_is_named_and_kept(self):
        self.path.parent.mkdir()
        self.path.write_text(text := '{"version": 1,\n<<<<<<< HEAD\n')
        with self.assertRaisesRegex(gpubench.Error, r"winners\.json:2:1: expecting"):
            launch(tuned(winners=self.path), *operands())
        self.assertEqual(self.path.read_text(), text)

    def test_ranks_tune_each_key_once(self):
        script = f"""if True:
            import sys, doubling
            kernel = doubling.tuned(winners={str(self.path)!r})
            for n in {N}, int(sys.argv[1]):
                doubling.launch(kernel, *doubling.operands(n))
            print(sum(trial.get("kind") == "winner" for trial in kernel.trials))"""
        ranks = [
            subprocess.Popen(
                [sys.executable, "-c", script, str(n)],
                cwd=Path(__file__).parent,
                stdout=subprocess.PIPE,
            )
            for n in (2 * N, 3 * N)
        ]
        self.assertEqual(sum(int(rank.communicate()[0]) for rank in ranks), 3)
        winners = json.loads(self.path.read_text())["winners"]
        self.assertEqual([entry["key"]["n"] for entry in winners], [N, 2 * N, 3 * N])
