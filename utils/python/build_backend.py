"""A PEP 517 backend that needs no package index: CMake builds, and this packs.

The setting "build-dir" names a build folder to use and keep, and "platform" the
wheel's tag. As a script, it takes a folder and such settings, and builds a wheel.
"""

from __future__ import annotations

import base64
import hashlib
import importlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any, Optional

Settings = Optional[dict[str, str]]

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "utils" / "python" / "gpubench"
TOML_READER = "tomllib" if sys.version_info >= (3, 11) else "tomli"
SDIST_PATHS = (
    *("CHANGELOG.md", "CMakeLists.txt", "LICENSE.TXT", "README.md", "pyproject.toml"),
    "environment.yml",
    *("cmake", "docs", "examples", "include", "lib", "test", "tools"),
    *("schemas", "unittests", "utils"),
)


def read_project() -> dict[str, Any]:
    """The [project] table, with the version."""
    text = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    project = importlib.import_module(TOML_READER).loads(text)["project"]
    cmake = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
    (version,) = re.findall(r"project\(gpubench VERSION ([\d.]+)", cmake)
    return {**project, "version": version}


def make_metadata(project: dict[str, Any]) -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {project['version']}",
        f"Summary: {project['description']}",
        f"License: {project['license']}",
        f"Requires-Python: {project['requires-python']}",
    ]
    for extra, needs in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += (f'Requires-Dist: {need}; extra == "{extra}"' for need in needs)
    return "".join(f"{line}\n" for line in lines)


def make_entry_points(project: dict[str, Any]) -> str:
    return "".join(
        f"[{group}]\n" + "".join(f"{name} = {to}\n" for name, to in entries.items())
        for group, entries in project["entry-points"].items()
    )


def build(build_dir: Path, prefix: Path) -> None:
    """Builds, and installs the library and the programs in folders of `prefix`."""
    if not shutil.which("cmake"):
        sys.exit("gpubench: error: cmake is not installed; see docs/Building.md")
    if not (build_dir / "CMakeCache.txt").exists():
        folders = "-S", str(ROOT), "-B", str(build_dir)
        subprocess.check_call(["cmake", *folders, "-DGPUBENCH_INCLUDE_TESTS=OFF"])
    jobs = f"--parallel={len(os.sched_getaffinity(0))}"
    targets = "--target", "gpubench-shared", "gpubench-programs"
    subprocess.check_call(
        ["cmake", "--build", str(build_dir), jobs, *targets], stdout=sys.stderr
    )
    for part in "library", "programs":
        options = f"--component={part}", "--strip", f"--prefix={prefix / part}"
        command = ["cmake", "--install", str(build_dir), *options]
        subprocess.check_call(command, stdout=sys.stderr)


def write_wheel(path: Path, files: dict[str, bytes], record: str) -> None:
    rows = [f"{record},,\n"]
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
        rows.append(f"{name},sha256={digest.decode().rstrip('=')},{len(content)}\n")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in {**files, record: "".join(rows).encode()}.items():
            # An entry without a date keeps the wheel reproducible.
            entry = zipfile.ZipInfo(name)
            is_program = ".data/data/bin/" in name or content.startswith(b"#!")
            entry.external_attr = (0o100755 if is_program else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    return [] if TOML_READER == "tomllib" else [TOML_READER]


get_requires_for_build_sdist = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str,
    config_settings: Settings = None,
    metadata_directory: str | None = None,
) -> str:
    project, settings = read_project(), config_settings or {}
    stem = f"{project['name']}-{project['version']}"
    # With ctypes, one wheel serves every version of Python.
    platform = settings.get("platform", sysconfig.get_platform())
    tag = "py3-none-" + re.sub(r"[-.]", "_", platform)
    sources = [*sorted(PACKAGE.glob("*.py")), PACKAGE / "py.typed"]
    files = {f"gpubench/{path.name}": path.read_bytes() for path in sources}
    with tempfile.TemporaryDirectory(prefix="gpubench-build-") as scratch:
        build_dir = ROOT / settings.get("build-dir", scratch)
        prefix = Path(scratch, "prefix")
        build(build_dir, prefix)
        library, programs = prefix / "library/lib/libgpubench.so", prefix / "programs"
        files["gpubench/libgpubench.so"] = library.read_bytes()
        # The programs find their other parts by relative paths, as auditwheel does.
        for part in filter(Path.is_file, sorted(programs.rglob("*"))):
            name = part.relative_to(programs).as_posix()
            files[f"{stem}.data/data/{name}"] = part.read_bytes()
    for name, text in {
        "METADATA": make_metadata(project),
        "WHEEL": "Wheel-Version: 1.0\nGenerator: gpubench\n"
        f"Root-Is-Purelib: false\nTag: {tag}\n",
        "entry_points.txt": make_entry_points(project),
        "LICENSE.TXT": (ROOT / "LICENSE.TXT").read_text(encoding="utf-8"),
    }.items():
        files[f"{stem}.dist-info/{name}"] = text.encode()
    path = Path(wheel_directory, f"{stem}-{tag}.whl")
    write_wheel(path, files, f"{stem}.dist-info/RECORD")
    return path.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    def keep(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if entry.name.endswith(("__pycache__", "_cache")) else entry

    project = read_project()
    stem = f"{project['name']}-{project['version']}"
    path = Path(sdist_directory, f"{stem}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for name in SDIST_PATHS:
            archive.add(ROOT / name, f"{stem}/{name}", filter=keep)
        metadata = make_metadata(project).encode()
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return path.name


if __name__ == "__main__":
    folder, *pairs = sys.argv[1:]
    wheel = build_wheel(folder, dict(pair.split("=", 1) for pair in pairs))
    print(Path(folder, wheel))
