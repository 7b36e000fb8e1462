"""The file of gpubench.autotune's winners, as people save and merge it."""

import json
import multiprocessing

import pytest

import gpubench
from gpubench import _winners_file as files


def winner(size, **changes):
    place = {"kernel": "k", "device": "H100", "triton": "3.6.0", "code": "0"}
    return {**place, "key": {"n": size}, "config": {"BLOCK": 64}, **changes}


def sizes(path):
    return [entry["key"]["n"] for entry in files.read(path)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "winners.json"


def test_each_winner_has_a_line_in_the_order_of_its_key(path):
    for size in 128, "all", 16, 1024:
        files.add(path, winner(size))
    files.add(path, winner(16, config={"BLOCK": 8}))
    lines = path.read_text().splitlines()
    assert lines[:3] == ["{", '  "version": 1,', '  "winners": [']
    assert json.loads(lines[3].rstrip(",")) == winner(16, config={"BLOCK": 8})
    assert sizes(path) == [16, 128, 1024, "all"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_others_wrote_is_kept(path, encoding):
    top = {"version": 1, "by": "Zoë", "winners": [winner(1, note="checked")]}
    text = json.dumps(top, indent=4, ensure_ascii=False).replace("\n", "\r\n")
    real = path.with_name("real.json")
    real.write_bytes(text.encode(encoding))
    real.chmod(0o664)
    path.symlink_to(real)
    files.add(path, winner(2))
    assert json.loads(real.read_text()) == {
        **top,
        "winners": [*top["winners"], winner(2)],
    }
    assert path.is_symlink() and real.stat().st_mode & 0o777 == 0o664


@pytest.mark.parametrize(
    "content, message",
    [
        (b'{"version": 1,\n<<<<<<< HEAD', ":2:1: expecting property name"),
        (b'{"by": "Zo\xeb"}', ": byte 10 is not UTF-8"),
        (
            b'{"1": {"BLOCK_SIZE_M": 16}}',
            ": expected an object with a list of 'winners'",
        ),
        (b'{"version": 2, "winners": []}', ": this gpubench reads version 1, not 2"),
        (b'{"version": 1, "winners": [3]}', ": winner 1: expected an object"),
        (
            json.dumps(
                {"version": 1, "winners": [winner(1), winner(2, key=2)]}
            ).encode(),
            ": winner 2: expected an object for 'key'",
        ),
    ],
)
def test_a_bad_file_is_named_and_left_alone(path, content, message):
    path.write_bytes(content)
    for use in files.read, lambda path: files.add(path, winner(3)):
        with pytest.raises(gpubench.Error) as caught:
            use(path)
        assert str(caught.value).startswith(f"{path}{message}")
    assert path.read_bytes() == content


def test_processes_lose_none_of_each_others_winners(path):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.starmap(files.add, [(path, winner(size)) for size in range(60)], 1)
    assert sizes(path) == list(range(60))
    assert list(path.parent.iterdir()) == [path]
