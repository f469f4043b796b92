"""Whole files in and out."""

import errno
import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from graphsolve import files
from graphsolve.errors import InputError
from graphsolve.files import read_text, write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and devices")


@posix
def test_writing_through_a_link_keeps_the_link_and_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_whole(link, "né")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, "né".encode(), 0o600)


@posix
def test_standard_output_is_written_in_place_even_if_it_is_a_file(tmp_path):
    log = tmp_path / "log"
    log.write_text("first ")
    code = "from graphsolve.files import write_whole; write_whole('/dev/stdout', 'second')"
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-c", code], stdout=stream, check=True)
    assert log.read_text() == "first second"


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / "out"
    target.write_text("old")
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(InputError, match="out: cannot write the file: No space left"):
        write_whole(target, "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_missing_places_are_named(tmp_path):
    with pytest.raises(InputError, match="absent: cannot read"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="out: cannot write"):
        write_whole(tmp_path / "absent" / "out", "")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_content_past_the_limit_is_refused_whether_or_not_it_is_compressed(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    (tmp_path / "big").write_bytes(pack(b"1" * (2**20 + 1)))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(tmp_path / "big")
