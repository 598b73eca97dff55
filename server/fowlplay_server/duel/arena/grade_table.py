"""Writes a class's grades as CSV, JSON or a workbook."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from fowlplay_protocol.formats import Format
from fowlplay_server.duel.arena.grading import Row
from fowlplay_server.export import table_file
from fowlplay_server.workbook import Workbook


def encode(rows: Sequence[Row], format: Format) -> bytes:
    if format == "xlsx":
        workbook = Workbook(result := io.BytesIO(), "grades", Row._fields)
        for row in rows:
            workbook.add_row(row)
        workbook.save()
        return result.getvalue()
    file = table_file(format, Row._fields)
    return "".join([file.head, *map(file.row, range(len(rows)), rows), file.tail]).encode()


def check_new(path: Path) -> None:
    """Raises a ValueError if the table could not be saved there."""
    if os.path.lexists(path):
        raise ValueError(f"{path} is already there: pick another name.")
    if not os.access(path.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}: its folder is missing or read-only.")


def save(rows: Sequence[Row], format: Format, path: Path) -> None:
    try:
        with path.open("xb") as file:
            file.write(encode(rows, format))
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from None
