"""Writes a table of results as a CSV or JSON file, a row at a time, so that it can be paged."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any, Literal, NamedTuple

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


class TableFile(NamedTuple):
    """The file is `head`, then `row` of each row's number from 0 and its cells, and then `tail`."""

    head: str
    row: Callable[[int, Sequence[Any]], str]
    tail: str = ""


def table_file(format: Literal["csv", "json"], columns: Sequence[str]) -> TableFile:
    if format == "json":
        return TableFile("[", partial(_json_row, columns), "\n]\n")
    # It starts with a byte order mark, without which Excel does not read UTF-8.
    return TableFile(f"\ufeff{','.join(columns)}\r\n", _csv_row)


def _json_row(columns: Sequence[str], number: int, cells: Sequence[object]) -> str:
    fields = dict(zip(columns, map(_whole, cells), strict=True))
    return f"{',' if number else ''}\n{msgspec.json.encode(fields).decode()}"


def _csv_row(number: int, cells: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_csv_cell, cells))
    return line.getvalue()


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
