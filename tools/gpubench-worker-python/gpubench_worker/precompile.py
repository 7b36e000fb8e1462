"""Compiles PyTorch extensions and Triton kernels ahead, without a GPU.

A throw-away process runs the user's code on tensors that have no data. What it
compiles lands in caches on disk, where the process that measures finds it.
"""

from __future__ import annotations

import contextlib
import fcntl
import functools
import hashlib
import inspect
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

EXTENSION_MODULE = "torch.utils.cpp_extension"

#: The variables that change the commands with which PyTorch builds an extension.
BUILD_VARIABLES = (
    "CC",
    "CUDA_HOME",
    "CUDA_PATH",
    "CXX",
    "PYTORCH_NVCC",
    "PYTORCH_ROCM_ARCH",
    "TORCH_CUDA_ARCH_LIST",
)

#: PyTorch's functions that make a tensor on the default device.
FACTORIES = (
    "arange",
    "as_tensor",
    "empty",
    "empty_strided",
    "eye",
    "full",
    "linspace",
    "ones",
    "rand",
    "randint",
    "randn",
    "randperm",
    "tensor",
    "zeros",
)

# An H100's. Most kernels use these only for their grid. One that is specialised
# on a wrong guess is compiled again when it is measured.
GUESSED_PROCESSORS = 132
GUESSED_SHARED_BYTES = 227 << 10


def isolate_extensions(source: str, arch: str) -> None:
    """Gives each distinct `load_inline` or `load` a build folder in the cache.

    PyTorch names the folder after the extension, so candidates that use one name
    would overwrite each other's code. Call this before importing the user's file,
    with the same `arch` ("sm_90", or "" for the host) in every process. `source`
    is noted in the folder, and is no part of its key: equal code is built once.
    """

    def patch(module: Any) -> None:
        builder = _ExtensionBuilder(module, source, arch)
        module.load_inline = builder.wrap(module.load_inline)
        module.load = builder.wrap(module.load)

    _when_imported(EXTENSION_MODULE, patch)


def precompile(load: Callable[[], Callable[[], object]], arch: str) -> None:
    """Calls `load`, and then its result, to compile what they use for `arch`.

    This leaves PyTorch and Triton unusable, and lets every exception through.
    Only a RuntimeError that starts with "Error building extension" is a fault of
    the user's code: the others may come from the lack of data or of a GPU.
    """
    capability = _capability(arch)
    _when_imported("torch", lambda torch: _drop_data(torch, bool(capability)))
    if not capability:
        # A host extension would follow the null pointers, so nothing is called.
        load()
        return

    # gpubench.autotune then compiles the winner that a real run would likely take.
    os.environ["GPUBENCH_AUTOTUNE"] = "off"
    kernels: list[object] = []
    _when_imported("torch", functools.partial(_pretend_gpu, capability))
    _when_imported("triton", functools.partial(_compile_only, capability, kernels))
    call = load()
    # Code with nothing to compile is not worth a call, which may never return.
    if kernels or EXTENSION_MODULE in sys.modules:
        call()


def _capability(arch: str) -> tuple[int, int] | None:
    """The compute capability of an NVIDIA architecture."""
    match = re.fullmatch(r"sm_(\d+)(\d)[a-z]?", arch)
    return (int(match[1]), int(match[2])) if match else None


class _ImportHook:
    """Passes a module to a function as soon as it has been imported."""

    def __init__(self, name: str, patch: Callable[[Any], None]) -> None:
        self.name = name
        self.patch = patch

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != self.name:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target)
            if spec and spec.loader:
                self._patch_after(spec.loader)
                return spec
        return None

    def _patch_after(self, loader: Any) -> None:
        execute = loader.exec_module

        def exec_module(module: Any) -> None:
            execute(module)
            self.patch(module)

        loader.exec_module = exec_module


def _when_imported(name: str, patch: Callable[[Any], None]) -> None:
    if name in sys.modules:
        patch(sys.modules[name])
    else:
        sys.meta_path.insert(0, _ImportHook(name, patch))


def _cache_directory() -> Path:
    """The same folder as findCacheDirectory() in lib/Support/Files.cpp."""
    if chosen := os.environ.get("GPUBENCH_CACHE_DIR"):
        return Path(chosen).absolute()
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".cache") / "gpubench"


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Holds a lock that, unlike PyTorch's file `lock`, ends with its process."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "gpubench.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        (folder / "lock").unlink(missing_ok=True)
        yield


def _is_built(folder: Path) -> bool:
    """Asks ninja, which also knows whether an included file has changed."""
    if not (folder / "built-for").exists():
        return False
    result = subprocess.run(["ninja", "-n"], cwd=folder, capture_output=True)
    return b"no work to do" in result.stdout


def _absolute(paths: str | Sequence[str] | None) -> list[Path]:
    listed = [paths] if isinstance(paths, str) else paths or []
    return [Path(path).absolute() for path in listed]


class _ExtensionBuilder:
    """Stands between the user's code and torch.utils.cpp_extension."""

    def __init__(self, module: Any, source: str, arch: str) -> None:
        self.module = module
        self.source = source
        self.arch = arch
        #: The extensions of this process, by name and then by digest.
        self.loaded: dict[str, dict[str, object]] = {}

    def wrap(self, build: Callable[..., object]) -> Callable[..., object]:
        signature = inspect.signature(build)

        @functools.wraps(build)
        def wrapper(*args: Any, **kwargs: Any) -> object:
            return self._load(build, dict(signature.bind(*args, **kwargs).arguments))

        return wrapper

    def _load(self, build: Callable[..., object], options: dict[str, Any]) -> object:
        self._choose_architecture()
        digest = self._digest(options)
        versions = self.loaded.setdefault(options["name"], {})
        if digest not in versions:
            # pybind11 hands back the first module that it made under a name.
            if versions:
                options["name"] += f"_v{len(versions)}"
            if options.get("build_directory"):
                with _locked(Path(options["build_directory"])):
                    versions[digest] = build(**options)
            else:
                versions[digest] = self._load_from_cache(build, options, digest)
        return versions[digest]

    def _load_from_cache(
        self, build: Callable[..., object], options: dict[str, Any], digest: str
    ) -> object:
        name = options["name"]
        folder = _cache_directory() / "extensions" / f"{name}-{digest}"
        with _locked(folder):
            # PyTorch would start the compilers to check their versions, and its
            # old releases would write the sources again and so rebuild them.
            if _is_built(folder) and not options.get("is_standalone"):
                return self.module._import_module_from_library(
                    name, str(folder), options.get("is_python_module", True)
                )
            extension = build(**{**options, "build_directory": str(folder)})
            (folder / "built-for").write_text(self.source, errors="replace")
            return extension

    def _choose_architecture(self) -> None:
        """Keeps PyTorch from asking the GPU, which only one of the processes has."""
        if self.arch.startswith("gfx") and not os.environ.get("PYTORCH_ROCM_ARCH"):
            os.environ["PYTORCH_ROCM_ARCH"] = self.arch
        capability = _capability(self.arch)
        if capability and os.environ.get("TORCH_CUDA_ARCH_LIST", "") in ("", "native"):
            suffix = "a" if self.arch.endswith("a") else ""
            os.environ["TORCH_CUDA_ARCH_LIST"] = "{}.{}".format(*capability) + suffix

    def _digest(self, options: dict[str, Any]) -> str:
        files = _absolute(options.get("sources"))
        facts = (
            sorted(item for item in options.items() if item[0] != "verbose"),
            [(path, path.read_bytes()) for path in files],
            _absolute(options.get("extra_include_paths")),
            [os.environ.get(name) for name in BUILD_VARIABLES],
            (self.arch, sys.version, self.module.__file__),
            str(sys.modules["torch"].__version__),
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def _drop_data(torch: Any, on_gpu: bool) -> None:
    """Makes every new tensor a meta tensor, which may claim to be on the GPU.

    PyTorch's fake tensors would start CUDA once they are told that it is available.
    """
    factories = {getattr(torch, name) for name in FACTORIES}
    device_types = str, int, torch.device
    claims = {"device": torch.device("cuda", 0), "is_cuda": True, "is_meta": False}

    def dispatch(
        mode: object, function: Any, types: object, args: Any = (), kwargs: Any = None
    ) -> object:
        kwargs = dict(kwargs or {})
        name = getattr(function, "__name__", "")
        if on_gpu and name == "__get__" and function.__self__.__name__ in claims:
            return claims[function.__self__.__name__]
        if name == "data_ptr":
            # CUDA's allocations are aligned to more than Triton specialises on.
            return 4096 + args[0].storage_offset() * args[0].element_size()
        if name == "cuda":
            return args[0].to("meta")
        if name == "to" and len(args) > 1 and isinstance(args[1], device_types):
            args = (args[0], "meta", *args[2:])
        if function in factories or kwargs.get("device") is not None:
            kwargs["device"] = "meta"
            kwargs.pop("pin_memory", None)
        return function(*args, **kwargs)

    base = torch.overrides.TorchFunctionMode
    type("WithoutData", (base,), {"__torch_function__": dispatch})().__enter__()
    # Inductor would compile for meta tensors, which no real call asks for.
    torch.compile = lambda model=None, **_: (lambda f: f) if model is None else model


class _Inert:
    """Stands for a stream, an event, a graph or a context, and does nothing."""

    cuda_stream = 0

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def __getattr__(self, name: str) -> type[_Inert]:
        return _Inert

    def __enter__(self) -> _Inert:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def _pretend_gpu(capability: tuple[int, int], torch: Any) -> None:
    """Answers what code commonly asks of torch.cuda before it launches a kernel."""
    properties = SimpleNamespace(
        name="GPU",
        major=capability[0],
        minor=capability[1],
        multi_processor_count=GUESSED_PROCESSORS,
        shared_memory_per_block_optin=GUESSED_SHARED_BYTES,
        warp_size=32,
    )
    cuda = torch.cuda
    cuda.is_available = lambda: True
    cuda.is_bf16_supported = lambda *_, **__: capability >= (8, 0)
    cuda.device_count = lambda: 1
    cuda.current_device = lambda: 0
    cuda.get_device_properties = lambda device=None: properties
    cuda.is_current_stream_capturing = lambda: False
    for name in (
        "CUDAGraph",
        "Event",
        "Stream",
        "current_stream",
        "default_stream",
        "device",
        "graph",
        "set_device",
        "stream",
        "synchronize",
    ):
        # PyTorch's own tables, made on later imports, need them to be distinct.
        setattr(cuda, name, type(name, (_Inert,), {}))


def _stand_in_driver(triton: Any, capability: tuple[int, int]) -> SimpleNamespace:
    number = 10 * capability[0] + capability[1]
    properties = {
        "max_num_regs": 1 << 16,
        "max_shared_mem": GUESSED_SHARED_BYTES,
        "multiprocessor_count": GUESSED_PROCESSORS,
        "warpSize": 32,
    }
    target = triton.backends.compiler.GPUTarget("cuda", number, 32)
    return SimpleNamespace(
        get_active_torch_device=lambda: sys.modules["torch"].device("cuda", 0),
        get_current_device=lambda: 0,
        get_device_interface=lambda: sys.modules["torch"].cuda,
        get_current_stream=lambda device=None: 0,
        get_current_target=lambda: target,
        utils=SimpleNamespace(get_device_properties=lambda device: properties),
    )


def _compile_only(
    capability: tuple[int, int], kernels: list[object], triton: Any
) -> None:
    """Makes Triton's launches only compile, and lists the kernels being defined."""
    triton.runtime.driver.set_active(_stand_in_driver(triton, capability))
    function, tuner = triton.runtime.JITFunction, triton.runtime.Autotuner
    define, run, define_tuner = function.__init__, function.run, tuner.__init__

    def define_and_list(self: object, *args: Any, **kwargs: Any) -> None:
        define(self, *args, **kwargs)
        kernels.append(self)

    def compile_kernel(self: object, *args: Any, **kwargs: Any) -> object:
        # The method warmup() would take every pointer as aligned.
        kernel = run(self, *args, **{**kwargs, "warmup": True})
        _build_launcher(kernel)
        return kernel

    def call_once(call: Callable[[], object], **_: object) -> list[float]:
        call()
        return [1.0, 1.0, 1.0]

    def define_untimed_tuner(self: Any, *args: Any, **kwargs: Any) -> None:
        define_tuner(self, *args, **kwargs)
        self.do_bench = call_once
        # A real run must not find a winner that was never timed.
        self.cache_results = False

    function.__init__, function.run = define_and_list, compile_kernel
    tuner.__init__ = define_untimed_tuner


@functools.cache
def _build_launcher(kernel: Any) -> None:
    """Builds the C modules that launch a kernel, if the driver's library is here."""
    with contextlib.suppress(Exception):
        from triton.backends.nvidia import driver

        driver.CudaUtils()
        driver.CudaLauncher(kernel.src, kernel.metadata)
