"""The flags with which a command gives its results as a file, and the writing of that file."""

import sys
from pathlib import Path
from typing import Literal

import click

from fowlplay_client.cli.client_options import together
from fowlplay_client.plain.terminal import remark, say
from fowlplay_client.session.files import create_file, shown

export_flags = together(
    click.option("--csv", "as_csv", is_flag=True, help="As CSV, for a spreadsheet."),
    click.option("--json", "as_json", is_flag=True, help="As JSON."),
    click.option(
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Save it to this new file: as CSV, unless you give --json or a name in .json.",
    ),
)


def format_of(as_csv: bool, as_json: bool, output: Path | None) -> Literal["csv", "json"] | None:
    """Returns the format that the `export_flags` ask for, or None for a table to read."""
    if as_csv and as_json:
        raise ValueError("Give --csv or --json, not both.")
    if as_json or (output and not as_csv and output.suffix.lower() == ".json"):
        return "json"
    return "csv" if as_csv or output else None


def write_export(text: str, output: Path | None) -> None:
    """Writes UTF-8 with the line ends as they are, whatever the platform and the locale."""
    if output:
        create_file(output, text.encode())
        remark(f"Saved as {shown(output)}.")
    else:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        say(text.removesuffix("\n"))
