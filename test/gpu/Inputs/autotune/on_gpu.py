"""gpubench.autotune launches real kernels as Triton does."""

import torch
import triton
from doubling import BEST, N, TestCase, launch, operands, tuned
from products import described, fit_descriptors, gather, negate, product
from triton.tools.tensor_descriptor import TensorDescriptor

import gpubench


def matrix(rows, columns, dtype=torch.float16):
    return torch.randn(rows, columns, device="cuda", dtype=dtype)


def is_hopper():
    return torch.cuda.get_device_capability() >= (9, 0)


class Kernels(TestCase):
    def assert_all_passed(self, kernel):
        outcomes = [t.get("error", {}).get("kind", "ok") for t in kernel.trials[:-1]]
        self.assertEqual(len(outcomes), len(kernel.configs))
        self.assertLessEqual(set(outcomes), {"ok", "pruned"})

    def test_atomics_and_other_orders_of_summation_are_right(self):
        def zero(args):
            args["c"].zero_()

        configs = [
            triton.Config({"BLOCK": b, "SPLIT": s}, pre_hook=zero if s > 1 else None)
            for b in (16, 64)
            for s in (1, 4, 16)
        ]
        for dtype in torch.float32, torch.float16, torch.bfloat16:
            for reference in None, lambda a, b, *_: 0.5 * (a.double() @ b.double()):
                a, b = matrix(4096, 512, dtype).T[::2], matrix(4096, 256, dtype)
                c = matrix(256, 256, dtype)
                kernel = gpubench.autotune(configs, [], reference=reference)(product)
                kernel[lambda m: (256 // m["BLOCK"],) * 2 + (m["SPLIT"],)](
                    a, b, c, a.stride(), 4096, 0.5
                )
                self.assert_all_passed(kernel)
                torch.testing.assert_close(c, 0.5 * (a @ b), atol=3, rtol=0.03)

    def test_descriptors_follow_their_hook(self):
        configs = [
            triton.Config({"BLOCK": b, "STEP": s}, num_ctas=n, pre_hook=fit_descriptors)
            for b, s, n in [(64, 32, 1), (128, 64, 1), (128, 64, 1 + is_hopper())]
        ]
        a, b, c = matrix(512, 1024), matrix(1024, 768), matrix(512, 768)
        tune = gpubench.autotune(
            configs, [], reference=lambda a, b, *_: a.base @ b.base
        )
        kernel = tune(described)
        descriptors = (TensorDescriptor.from_tensor(t, [1, 1]) for t in (a, b, c))
        kernel[lambda m: (512 // m["BLOCK"], 768 // m["BLOCK"])](*descriptors, 1024)
        self.assert_all_passed(kernel)
        torch.testing.assert_close(c, a @ b, atol=0.1, rtol=0.01)

    def test_scratch_memory_booleans_and_none(self):
        triton.set_allocator(lambda size, *_: torch.empty(size, device="cuda"))
        configs = [triton.Config({"BLOCK": block}) for block in (16, 64)]
        kernel = gpubench.autotune(configs, [], reference=lambda x, *_: -x)(negate)
        x, y = matrix(512, 512), matrix(512, 512)
        kernel[lambda m: (512 // m["BLOCK"],) * 2](x, y, None, 512, True)
        self.assert_all_passed(kernel)
        self.assertTrue(y.equal(-x))

    def test_tensor_of_pointers_is_tuned_in_place(self):
        x, y = operands(4096)
        addresses = torch.tensor([x.data_ptr()], device="cuda")
        configs = [triton.Config({"BLOCK": block}) for block in (64, 256)]
        kernel = gpubench.autotune(configs, [])(gather)
        with self.warns("since it takes addresses from integers"):
            kernel[lambda m: (4096 // m["BLOCK"],)](addresses, y)
        self.assertTrue(y.equal(x))

    def test_graph_needs_a_winner(self):
        self.doubles(tuned())
        x, y = operands()
        kernel = tuned()
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            launch(kernel, x, y)
            with self.assertRaisesRegex(gpubench.Error, "while a graph is being"):
                launch(kernel, x[: N // 2], y)
        graph.replay()
        self.assertIs(kernel.best_config, BEST)
        self.assertTrue(y.equal(2 * x))

    def test_work_of_another_stream_is_awaited(self):
        x, y = operands()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda.synchronize()
            torch.cuda._sleep(200_000_000)
            x.fill_(3)
            launch(tuned(reference=lambda x, *_: torch.full_like(x, 6)), x, y)
            self.assertTrue(y.eq(6).all())
