"""The formats of a file of results, and how a command's flags choose one."""

from pathlib import PurePath
from typing import Literal

Format = Literal["csv", "json", "xlsx"]


def format_of(as_csv: bool, as_json: bool, output: PurePath | None) -> Format | None:
    """Returns the format that `--csv`, `--json` and `--output` ask for, if any is given."""
    suffix = output.suffix.lower() if output else ""
    if as_csv and as_json:
        raise ValueError("Give --csv or --json, not both.")
    if suffix == ".xlsx":
        if as_csv or as_json:
            raise ValueError("A file in .xlsx is a workbook: leave out --csv and --json.")
        return "xlsx"
    if as_json or (suffix == ".json" and not as_csv):
        return "json"
    return "csv" if as_csv or output else None
