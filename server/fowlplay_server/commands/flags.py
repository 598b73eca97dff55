"""The flags of `fowlplay serve` that need more than a type."""

import ssl
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any, get_args

import click

from fowlplay_protocol.addresses import read_public_url
from fowlplay_server.limits import Limits
from fowlplay_server.net.trust import Network
from fowlplay_server.storage.sqlite.database_file import Sync


def limit_flags(command: Callable[..., None]) -> Callable[..., None]:
    for limit in reversed(fields(Limits)):
        command = click.option(
            f"--{limit.name.replace('_', '-')}",
            type=click.IntRange(limit.metadata["least"], limit.metadata["most"]),
            metavar="N",
            help=f"{limit.metadata['about']} Default: {limit.default}.",
        )(command)
    return command


def read_list(context: click.Context, flag: click.Parameter, values: Any) -> list[str]:
    """Reads a flag that is given several times, or once with commas."""
    return [item for value in values for item in value.replace(",", " ").split()]


def read_networks(context: click.Context, flag: click.Parameter, values: Any) -> list[Network]:
    try:
        return [ip_network(item, strict=False) for item in read_list(context, flag, values)]
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


def read_page(context: click.Context, flag: click.Parameter, url: str | None) -> str | None:
    try:
        return read_public_url(url) if url else None
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def read_url(*schemes: str) -> Callable[[click.Context, click.Parameter, str | None], str | None]:
    """Returns a check for a database's URL. Errors never quote it, as it may hold a password."""

    def read(context: click.Context, flag: click.Parameter, url: str | None) -> str | None:
        if not url:
            return None
        if url.partition("://")[0] not in schemes:
            raise click.BadParameter(f"It has to be a URL that starts with {schemes[0]}://")
        if not all(map(find_spec, ("asyncpg", "cryptography", "redis"))):
            raise click.ClickException(
                "A cluster needs the `cluster` extra. In a clone: pip install '.[cluster]'"
            )
        return url

    return read


def read_tls(cert: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise click.UsageError("--tls-cert and --tls-key go together.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(cert, key, password="")  # a service has nobody to ask for one
    except OSError:
        raise click.UsageError(
            f"{cert} and {key} are not a PEM certificate and its key, without a password."
        ) from None
    return context


_data_flag = partial(
    click.option, "--data", envvar="FOWLPLAY_DATA", type=click.Path(file_okay=False, path_type=Path)
)
serve_data_flag = _data_flag(help="The database's folder. Default: `server` in FOWLPLAY_HOME.")
data_flag = _data_flag(
    help="The database's folder. Default: that of `serve` or of this machine's own server."
    " If both exist, it asks."
)
sync_flag = click.option(
    "--sync",
    type=click.Choice(get_args(Sync), case_sensitive=False),
    default="full",
    help="Default: full. normal does not insist on flushes, so a power cut can lose turns.",
)
database_flag = click.option(
    "--database",
    envvar="FOWLPLAY_DATABASE",
    metavar="URL",
    callback=read_url("postgresql", "postgres"),
    help="A cluster's PostgreSQL: postgresql://user@host/name",
)
