"""The flags with which a command gives its results as a file, and the writing of that file."""

import sys
from pathlib import Path

import click

from fowlplay_client import Client
from fowlplay_client.cli.client_options import json_flag, together
from fowlplay_client.plain.terminal import remark, say
from fowlplay_client.session.files import create_file, shown
from fowlplay_protocol.formats import Format
from fowlplay_protocol.requests import TableName

export_flags = together(
    click.option("--csv", "as_csv", is_flag=True, help="As CSV."),
    json_flag,
    click.option(
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Save it to this new file: NAME.xlsx for Excel, NAME.json, or else CSV.",
    ),
)


async def export_table(
    client: Client,
    table: TableName,
    code: str | None,
    format: Format,
    output: Path | None,
    rules: str = "classic",
) -> None:
    """Fetches a table of that room, or the leaderboard, and saves or prints it."""
    if format != "xlsx":
        write_export(await client.export(table, code, format=format, rules=rules), output)
    elif output:
        _save(await client.workbook(table, code, rules=rules), output)


def write_export(text: str, output: Path | None) -> None:
    """Writes UTF-8 with the line ends as they are, whatever the platform and the locale."""
    if output:
        _save(text.encode(), output)
    else:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        say(text.removesuffix("\n"))


def _save(data: bytes, output: Path) -> None:
    create_file(output, data)
    remark(f"Saved as {shown(output)}.")
