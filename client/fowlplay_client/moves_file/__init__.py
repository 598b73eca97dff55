"""Reads animals' moves from a file. The accepted forms are described in docs/play/island.md."""

import os
from collections.abc import Sequence
from pathlib import Path

from fowlplay_client.moves_file.parser import parse_lines
from fowlplay_client.moves_file.words import MovesFileError, join_moves, split_words
from fowlplay_protocol.text import quoted
from fowlplay_protocol.user_files import decode

__all__ = ["MAX_BYTES", "MovesFileError", "clean_moves", "parse_moves", "read_moves"]

MAX_BYTES = 64 * 1024


def read_moves(
    path: Path | str, names: Sequence[str], steps: int, *, max_bytes: int = MAX_BYTES
) -> list[str]:
    """Returns a string of `steps` upper-case moves for each name, or raises `MovesFileError`."""
    if not str(path).strip():
        raise MovesFileError("No moves file was named.")
    shown = quoted(str(path), most=200)
    try:
        with (file := Path(path).expanduser()).open("rb") as stream:
            data = stream.read(max_bytes + 1)  # pipes and devices have no size to ask for
    except FileNotFoundError:
        raise MovesFileError(f"There is no such file as {shown}.") from None
    except OSError as error:
        if os.path.isdir(file):  # noqa: PTH112 - never raises
            raise MovesFileError(f"{shown} is a folder, not a moves file.") from None
        raise MovesFileError(f"Cannot read {shown}: {error.strerror or error}.") from None
    except (ValueError, RuntimeError):  # a NUL in the path, or `~somebody` who has no home
        raise MovesFileError(f"Cannot read {shown}: it is not a valid path.") from None
    if len(data) > max_bytes:
        raise MovesFileError(f"{shown} is too large for a moves file: over {max_bytes:,} bytes.")
    return parse_moves(data, names, steps)


def parse_moves(data: bytes, names: Sequence[str], steps: int) -> list[str]:
    """Does the same as `read_moves`, given a file's contents."""
    text = decode(data)
    if not text.strip():
        raise MovesFileError("The moves file is empty.")
    return parse_lines(text.splitlines(), names, steps)


def clean_moves(text: str, steps: int) -> str:
    """Returns one typed string, such as `dddd`, `d d d d` or `D,D,D,D`, as `DDDD`."""
    if not (words := split_words(text)):
        raise MovesFileError(f"No moves were given: type {steps} out of U, D, L and R.")
    return join_moves(words, steps)
