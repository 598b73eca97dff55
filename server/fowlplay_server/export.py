"""Writes a table of results as a CSV or JSON file, a row at a time, so that it can be paged."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Protocol

import msgspec

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH_ENDING = "uary|ruary|ch|il|e|y|ust|t|tember|ober|ember"
# The whole of a text that a spreadsheet may read as a number, date, time, truth value or error.
_LOOKS_LIKE_A_VALUE = re.compile(
    rf"(?=.*\d)(?>[\d\W]|(?<=[\d.])[et](?=[-+]?\d)|(?<=[\d ])[ap]m?\b|(?:{_MONTH})"
    rf"(?:{_MONTH_ENDING})?(?![a-z]))+|true|false|#.*[!?]|#n/a",
    re.IGNORECASE,
)
# Where the decimal mark is a comma, Excel also starts a cell after a semicolon.
_BEFORE_A_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")


class TableFile(Protocol):
    """The file is `head`, then `row` for each row, and then `tail`."""

    head: str
    tail: str

    def row(self, number: int, cells: Sequence[object]) -> str:
        """Returns the text of a row. They are numbered from 0."""


def table_file(format: Literal["csv", "json"], columns: Sequence[str]) -> TableFile:
    return _Csv(columns) if format == "csv" else _Json(columns)


class _Csv:
    """Starts with a byte order mark, without which Excel does not read UTF-8."""

    tail = ""

    def __init__(self, columns: Sequence[str]) -> None:
        self.head = f"\ufeff{','.join(columns)}\r\n"

    def row(self, number: int, cells: Sequence[object]) -> str:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_csv_cell, cells))
        return line.getvalue()


class _Json:
    head, tail = "[", "\n]\n"

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns

    def row(self, number: int, cells: Sequence[object]) -> str:
        fields = dict(zip(self._columns, map(_whole, cells), strict=True))
        return f"{',' if number else ''}\n{msgspec.json.encode(fields).decode()}"


def _csv_cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return _kept_as_text(value) if isinstance(value, str) else _whole(value)


def _kept_as_text(text: str) -> str:
    """Puts an apostrophe before a text that a spreadsheet would run or convert, quoted or not."""
    if text.startswith("'") or _LOOKS_LIKE_A_VALUE.fullmatch(text):
        text = f"'{text}"
    return _BEFORE_A_FORMULA.sub("'", text)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
