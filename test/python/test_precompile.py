"""Compiling ahead fills the caches under the keys that a real run asks for."""

import json
import os
import shutil
import subprocess
import textwrap

import pytest

PRELUDE = """
import json, os, sys
from precompile import isolate_extensions, precompile
"""

KERNEL = """
import torch, triton, triton.language as tl

@triton.jit
def double(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, 2 * tl.load(x + at, at < n), at < n)
"""

# Without PyTorch's headers, this builds in a fraction of a second.
EXTENSION = """
import ctypes
isolate_extensions("candidate.py", "{arch}")

def build(source, **options):
    import torch
    from torch.utils.cpp_extension import load
    before = set(torch.ops.loaded_libraries)
    load("same", [source], is_python_module=False, **options)
    (library,) = torch.ops.loaded_libraries - before
    return ctypes.CDLL(library).answer()
"""


@pytest.fixture
def start(root, tmp_path):
    """Starts a script that can use the module, with caches of its own."""
    folder = root / "tools" / "gpubench-worker-python" / "gpubench_worker"
    # A copy, so that the modules beside it do not shadow any others.
    shutil.copy(folder / "precompile.py", tmp_path)
    environment = {
        **os.environ,
        "GPUBENCH_CACHE_DIR": str(tmp_path / "cache"),
        "TRITON_CACHE_DIR": str(tmp_path / "triton"),
    }
    environment.pop("TORCH_CUDA_ARCH_LIST", None)

    def start(python, *parts):
        script = tmp_path / f"script{len(list(tmp_path.glob('script*')))}.py"
        script.write_text(PRELUDE + "".join(map(textwrap.dedent, parts)))
        return subprocess.Popen(
            [python, script],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )

    return start


def finish(process):
    """The last line that a script printed, as JSON."""
    try:
        output, _ = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == 0, output
    return json.loads(output.splitlines()[-1])


@pytest.fixture
def build(start, python_with, tmp_path):
    """Starts a script that prints the result of each extension that it builds."""
    python = python_with("torch")
    if not shutil.which("ninja"):
        pytest.skip("ninja is not installed")
    (tmp_path / "value.h").write_text("#define VALUE 3\n")
    for name, value in ("one", 1), ("two", 2), ("header", "VALUE"), ("bad", "?"):
        (tmp_path / f"{name}.cpp").write_text(
            f'#include "value.h"\nextern "C" int answer() {{ return {value}; }}\n'
        )
    return lambda code, arch="sm_90": start(python, EXTENSION.format(arch=arch), code)


def libraries(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("same*.so")}


def test_code_without_a_framework_imports_none_and_is_not_called(start, python_with):
    script = """
        isolate_extensions("candidate.py", "sm_90")
        precompile(lambda: os.abort, "sm_90")
        print(json.dumps(sorted({"torch", "triton"} & set(sys.modules))))
    """
    assert finish(start(python_with(), script)) == []


def test_extensions_of_one_name_are_kept_apart_and_built_once(build, tmp_path):
    names = "one", "two", "one"
    processes = [build(f"print(build('{name}.cpp'))") for name in names]
    assert [finish(process) for process in processes] == [1, 2, 1]
    built = libraries(tmp_path / "cache" / "extensions")
    assert len(built) == 2

    assert finish(build("print([build('one.cpp'), build('two.cpp')])")) == [1, 2]
    assert built.items() <= libraries(tmp_path / "cache").items()


def test_a_changed_header_is_rebuilt_despite_a_stale_lock(build, tmp_path):
    assert finish(build("print(build('header.cpp'))")) == 3
    (library,) = libraries(tmp_path / "cache")
    library.with_name("lock").touch()
    (tmp_path / "value.h").write_text("#define VALUE 4\n")
    assert finish(build("print(build('header.cpp'))")) == 4


def test_the_real_run_finds_what_was_built_ahead(build, tmp_path):
    ahead = """
        def load():
            import torch
            assert torch.rand(1 << 40, device="cuda").is_cuda
            build("one.cpp")
            return lambda: print(json.dumps(os.environ["TORCH_CUDA_ARCH_LIST"]))
        precompile(load, "sm_90")
    """
    assert finish(build(ahead)) == "9.0"
    built = libraries(tmp_path / "cache")
    assert finish(build("print(build('one.cpp'))")) == 1
    assert libraries(tmp_path / "cache") == built


def test_an_amd_architecture_is_named_to_pytorch(build):
    """It would otherwise ask the GPU, which a process that builds ahead lacks."""
    script = """
        os.environ.pop("PYTORCH_ROCM_ARCH", None)
        build("one.cpp")
        print(json.dumps(os.environ["PYTORCH_ROCM_ARCH"]))
    """
    assert finish(build(script, "gfx942")) == "gfx942"


def test_own_folder_and_architectures_are_respected(build, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "lock").touch()
    script = """
        os.environ["TORCH_CUDA_ARCH_LIST"] = "8.0"
        answer = build("one.cpp", build_directory="own")
        print(json.dumps([answer, os.environ["TORCH_CUDA_ARCH_LIST"]]))
    """
    assert finish(build(script)) == [1, "8.0"]
    assert list(libraries(tmp_path)) == [tmp_path / "own" / "same.so"]


def test_a_failed_build_raises(build):
    script = """
        try:
            precompile(lambda: build("bad.cpp"), "sm_90")
        except RuntimeError as error:
            print(json.dumps(str(error)))
    """
    assert finish(build(script)).startswith("Error building extension 'same'")


def test_triton_kernels_are_compiled_under_their_real_keys(
    start, python_with, tmp_path
):
    python = python_with("torch", "triton")
    (tmp_path / "kernel.py").write_text(KERNEL)
    ahead = """
        def load():
            import torch, triton
            from kernel import double
            configs = [triton.Config({"BLOCK": size}) for size in (64, 128)]
            tuned = triton.autotune(configs, ["n"], cache_results=True)(double)
            with torch.device("cuda"):
                layer, x = torch.nn.Linear(32, 32), torch.rand(1 << 32, 32)
            y = torch.rand(1 << 40).cuda()

            def call():
                assert torch.cuda.is_available() and layer.weight.is_cuda
                with torch.cuda.device(x.device):
                    tuned[(1,)](layer(x), y, 1024)
                double[(1,)](y[1:].to(x.device), y, 7, BLOCK=64)
                torch.cuda.synchronize()
            return call
        precompile(load, "sm_90")
        print("true")
    """
    assert finish(start(python, ahead))
    assert not list(tmp_path.rglob("*.autotune.json"))

    real = """
        import torch, triton
        from types import SimpleNamespace
        from kernel import double
        target = triton.backends.compiler.GPUTarget("cuda", 90, 32)
        triton.runtime.driver.set_active(SimpleNamespace(
            get_current_device=lambda: 0,
            get_current_stream=lambda device: 0,
            get_current_target=lambda: target,
        ))
        hits = []
        triton.knobs.compilation.listener = lambda **k: hits.append(k["cache_hit"])
        x = torch.rand(1024)
        for first, n, size in (0, 1024, 64), (0, 1024, 128), (1, 7, 64), (0, 7, 64):
            double.run(x[first:], x, n, BLOCK=size, grid=(1,), warmup=True)
        print(json.dumps(hits))
    """
    assert finish(start(python, real)) == [True, True, True, False]
