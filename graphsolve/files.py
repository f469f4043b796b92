"""Whole files in and out."""

import codecs
import gzip
import io
import os
import shutil
import sys
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from graphsolve.errors import InputError

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 256 * 2**20
MAX_FEED_BYTES = 2**31
_GZIP_MAGIC = b"\x1f\x8b"
_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")


def display_name(path: FilePath) -> str:
    """Return what messages call the file."""
    return "standard input" if str(path) == "-" else str(path)


def read_text(path: FilePath) -> str:
    """Read a file, or standard input for `-`, as UTF-8 text with Unix line ends. It may be gzipped."""
    name = display_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as stream:
            data = _read_within_limit(stream, name)
        if data.startswith(_GZIP_MAGIC):
            data = _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
        # One step at a time, so that a large file is never held more than twice.
        data = data.removeprefix(codecs.BOM_UTF8)
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n")
            data = data.replace(b"\r", b"\n")
        return data.decode()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged: {error}", name) from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", name) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("expected text in the UTF-8 encoding; save the file as UTF-8", name, line) from None


def _read_within_limit(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(2**22):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_FILE_BYTES:
            raise InputError(f"the content is larger than the limit of {MAX_FILE_BYTES >> 20} MB", name)
    return b"".join(chunks)


def is_stream(path: FilePath) -> bool:
    """Tell whether a path is anything but a plain file or a place for one."""
    return str(path).startswith(_STREAMS) or (Path(path).exists() and not Path(path).is_file())


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write a file whole or not at all. A link is followed, and a device or pipe is written in place."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path)
    try:
        if is_stream(target):
            with target.open("ab") as stream:
                stream.write(data)
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", str(path)) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".graphsolve-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
