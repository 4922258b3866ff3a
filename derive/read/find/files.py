"""Read files within the size limit, and includes within the project."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

MAX_MEGABYTES = 5
# Most of a notebook is its stored pictures.
MAX_NOTEBOOK_MEGABYTES = 100


class Unreadable(ValueError):
    """A document cannot be read at all. The message gives the cause in one line."""


def _megabytes(suffix: str) -> int:
    return MAX_NOTEBOOK_MEGABYTES if suffix.lower() == ".ipynb" else MAX_MEGABYTES


def refuse_if_large(size: int, suffix: str) -> None:
    if size > _megabytes(suffix) * 10**6:
        raise Unreadable(f"larger than the limit of {_megabytes(suffix)} MB")


def read_stream(stream: BinaryIO, suffix: str = "") -> str:
    data = stream.read(_megabytes(suffix) * 10**6 + 1)
    refuse_if_large(len(data), suffix)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"line {line} is not UTF-8; save the file as UTF-8") from None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, path.suffix)
    except OSError as error:
        raise Unreadable(error.strerror) from None


def included_file(names: Iterable[str], folders: Iterable[Path], root: Path) -> Path | None:
    """The first of the names that is a file inside `root`, once symbolic links are followed."""
    inside = root.resolve()
    for folder in folders:
        for name in names:
            # A leading slash means the project's root to Sphinx and Quarto.
            path = Path(
                os.path.realpath(root / name.lstrip("/") if name[0] == "/" else folder / name)
            )
            if path.is_relative_to(inside) and os.path.isfile(path):
                return path
    return None
