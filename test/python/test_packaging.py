"""The wheel, the source archive, the build folder's package, and the examples."""

import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import gpubench

BUILD = Path(gpubench.__file__).resolve().parents[2]


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


def test_wheel(root, pytester, monkeypatch):
    site = pytester.path / "site"
    options = "--no-index", f"--target={site}", f"--config-settings=build-dir={BUILD}"
    python("-m", "pip", "install", "--no-cache-dir", *options, root)
    assert (site / f"gpubench-{gpubench.version()}.dist-info").is_dir()
    assert (site / "gpubench" / "py.typed").exists()

    example = site / "share" / "gpubench" / "examples" / "host" / "triad.c"
    spec = pytester.makepyfile(
        spec='''"""gpubench {"entry": "f", "args": "make", "axes": {"n": [1]}}"""
def make(): return ()
def f(): pass'''
    )
    options = "--samples=3", "--warmup-ms=0", "-a", "n=64", f"--python={sys.executable}"
    for source in example, spec:
        command = site / "bin" / "gpubench-run", source, "--backend=host", *options
        assert b'"status":"ok"' in subprocess.check_output(command)

    monkeypatch.setenv("PYTHONPATH", str(site))
    suite = pytester.makepyfile("def test_it(gpubench): gpubench(int, samples=3)")
    for by_name in (), ("-p", "gpubench.pytest_plugin"):
        result = pytester.runpytest_subprocess(suite, *by_name)
        result.assert_outcomes(passed=1, warnings=0)


def test_source_archive(root, tmp_path):
    backend = runpy.run_path(str(root / "utils" / "python" / "build_backend.py"))
    with tarfile.open(tmp_path / backend["build_sdist"](tmp_path)) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"PKG-INFO", "lib/CMakeLists.txt", "utils/python/build_backend.py"} <= names


def test_build_folder_can_move(tmp_path, monkeypatch):
    shutil.copytree(BUILD / "python", tmp_path / "python")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "python"))
    command = [sys.executable, "-c", "import gpubench; print(gpubench.version())"]
    failure = subprocess.run(command, capture_output=True, text=True)
    assert "libgpubench.so is in neither" in failure.stderr

    (tmp_path / "lib").mkdir()
    shutil.copy(BUILD / "lib" / "libgpubench.so", tmp_path / "lib")
    assert python(*command[1:]).strip() == gpubench.version()


def test_examples(root, pytester):
    examples = root / "examples" / "python"
    assert "better" in python(examples / "sorting.py")
    plugins = "-p", "gpubench.pytest_plugin", "-p", "no:cacheprovider"
    result = pytester.runpytest_subprocess(
        *plugins, "--gpubench-measure=samples=5", examples
    )
    result.assert_outcomes(passed=6)
