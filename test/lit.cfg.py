"""How the lit tests run. docs/Building.md lists the substitutions and features."""

import importlib.util
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

if not hasattr(config, "gpubench_binary_dir"):
    lit_config.fatal("name tests by their path in the build folder, as in build/test")

source_dir = Path(config.gpubench_source_dir)
binary_dir = Path(config.gpubench_binary_dir)
helper_dir = source_dir / "utils" / "lit"
sys.path.append(str(helper_dir))
from default_signals import WithDefaultSignals  # noqa: E402
from frameworks import find_frameworks  # noqa: E402

config.name = "gpubench"
# Tests of signals and leases need a real shell's background jobs.
config.test_format = WithDefaultSignals(lit.formats.ShTest(execute_external=True))
config.suffixes = [".test"]
config.excludes = ["Inputs", "gpu"]
config.test_source_root = str(source_dir / "test")
config.test_exec_root = str(binary_dir / "test")

if lit_config.maxIndividualTestTimeIsSupported[0]:
    lit_config.maxIndividualTestTime = lit_config.maxIndividualTestTime or 300

config.environment["PATH"] = os.pathsep.join(
    [str(binary_dir / "bin"), config.llvm_tools_dir, config.environment["PATH"]]
)
config.environment["GPUBENCH_CACHE_DIR"] = str(binary_dir / "test" / "cache")
config.environment["GPUBENCH_LOCK_DIR"] = str(binary_dir / "test" / "locks")
# Tables fit this width, so a test that wants one sets its own.
config.environment.pop("COLUMNS", None)
if "CUDA_VISIBLE_DEVICES" in os.environ:
    config.environment["CUDA_VISIBLE_DEVICES"] = os.environ["CUDA_VISIBLE_DEVICES"]

link_flags = f"-I{source_dir}/include -L{binary_dir}/lib -Wl,-rpath,{binary_dir}/lib"
runtime = binary_dir / "test" / "sanitizer-runtime.so"
if runtime.exists():
    config.available_features.add("sanitizers")
    link_flags += f" -Wl,--no-as-needed,-rpath,{runtime.resolve().parent} {runtime}"

# These helpers start hundreds of times, and need only the standard library.
config.bare_python = shlex.join([sys.executable, "-I", "-S"])


def helper(name):
    return f"{config.bare_python} {shlex.quote(str(helper_dir / name))}"


config.substitutions += [
    # ASan reserves terabytes of addresses.
    ("%cap-memory", "true" if runtime.exists() else f"ulimit -v {2 << 20}"),
    ("%status", shlex.quote(str(helper_dir / "expect-status"))),
    ("%fields", helper("fields.py")),
    ("%exact", "FileCheck --match-full-lines '--implicit-check-not={{[^[:space:]]}}'"),
    ("%options", helper("options.py")),
    ("%browse", helper("browse.py")),
    ("%profiled", helper("profiled.py")),
    ("%run", "gpubench-run --warmup-ms=0 --samples=3"),
    ("%tune", "gpubench-tune --warmup-ms=0 --max-time=0.1"),
    ("%libdir", shlex.quote(str(binary_dir / "lib"))),
    (r"%link (.*? -o \S+)", f"\\1 {link_flags} -lgpubench"),
    ("%python", shlex.quote(sys.executable)),
    ("%root", shlex.quote(str(source_dir))),
]


def list_devices():
    """Asks the built tool what it can compile for and run on."""
    command = [binary_dir / "bin" / "gpubench-run", "--list-devices", "--format=jsonl"]
    try:
        output = subprocess.check_output(command, env=config.environment, timeout=60)
        return [json.loads(line) for line in output.splitlines()]
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        lit_config.warning(f"cannot list the devices: {error}")
        return []


for entry in list_devices():
    if entry.get("compiler", "").startswith("NVRTC"):
        config.available_features.add("nvrtc")
    if "device" in entry:
        config.available_features.add(f"{entry['backend']}-device")
    if entry.get("compiler", "").startswith("hiprtc"):
        config.available_features.add("hiprtc")
# test/hip/FakeHIP.h says how to steer the stand-in.
fake_hip_dir = binary_dir / "test" / "hip"
if (fake_hip_dir / "libamdhip64.so").exists() and "hiprtc" in config.available_features:
    config.available_features.add("fake-hip")
    fake_hip = ["env", "-u", "CUDA_VISIBLE_DEVICES", f"LD_LIBRARY_PATH={fake_hip_dir}"]
    config.substitutions.append(("%fake-hip", shlex.join(fake_hip)))
    config.substitutions.append(("%hip-headers", shlex.quote(config.hip_headers)))
if shutil.which("hipcc"):
    config.available_features.add("hipcc")
if shutil.which("dpkg"):
    config.available_features.add("dpkg")
if importlib.util.find_spec("jsonschema"):
    config.available_features.add("jsonschema")
framework_python, frameworks = find_frameworks()
config.available_features.update(frameworks)
if runtime.exists():
    # Python loads a library of ours, but is not instrumented and does not free all.
    # ASan's allocator must be told to poison new memory, as a guest tells glibc's.
    options = f"detect_leaks=0:malloc_fill_byte=255:max_malloc_fill_size={1 << 20}"
    preloading = binary_dir / "test" / "preloading" / "python3"
    preloading.parent.mkdir(exist_ok=True)
    preloading.write_text(
        f"#!/bin/sh\nexport LD_PRELOAD={shlex.quote(str(runtime.resolve()))}\n"
        f'export ASAN_OPTIONS="$ASAN_OPTIONS:{options}"\n'
        f'exec {shlex.quote(framework_python)} "$@"\n'
    )
    preloading.chmod(0o755)
    framework_python = str(preloading)
    config.environment["PATH"] = f"{preloading.parent}:{config.environment['PATH']}"
config.substitutions.append(("%framework-python", shlex.quote(framework_python)))
if shutil.which("git"):
    config.available_features.add("git")
if not subprocess.call(
    [sys.executable, helper_dir / "with-slurm", "--check"], stderr=subprocess.DEVNULL
):
    config.available_features.add("slurm")
if shutil.which("chromium"):
    config.available_features.add("chromium")
# Other people's files, which are no part of the project.
corpus_dir = Path(
    os.environ.get("GPUBENCH_CORPUS", source_dir.parent / "shared" / "corpus")
)
if (corpus_dir / "expected.json").exists():
    config.available_features.add("corpus")
    config.substitutions.append(("%corpus", shlex.quote(str(corpus_dir))))
if config.nvcc:
    config.available_features.add("nvcc")
    if (Path(config.nvcc).resolve().parents[1] / "include" / "cublas_v2.h").exists():
        config.available_features.add("cublas")
    # A test can hide a toolkit that has a folder of its own.
    cuda_root = Path(config.nvcc).resolve().parents[1]
    config.substitutions.append(("%cuda-root", shlex.quote(str(cuda_root))))
    if "cuda" in cuda_root.name and not subprocess.call(
        "unshare -rm true", shell=True, stderr=subprocess.DEVNULL
    ):
        config.available_features.add("hideable-cuda")

for feature in filter(None, lit_config.params.get("require", "").split(",")):
    if feature not in config.available_features:
        lit_config.fatal(
            f"the required feature '{feature}' is unavailable; "
            "see gpubench-run --list-devices"
        )
