"""The server package's commands. `fowlplay serve` runs this as its own process."""

import asyncio
import logging
import os
import sys
from contextlib import AbstractAsyncContextManager, closing, suppress
from dataclasses import replace
from pathlib import Path

import click

from fowlplay_protocol import DEFAULT_PORT
from fowlplay_protocol.addresses import in_url
from fowlplay_protocol.folders import home
from fowlplay_sandbox import build
from fowlplay_server.commands import flags
from fowlplay_server.commands.addresses import page_addresses
from fowlplay_server.commands.admin import admin
from fowlplay_server.commands.ban import change_bans
from fowlplay_server.commands.database import choose_database, choose_file
from fowlplay_server.commands.on_demand import serve_locally
from fowlplay_server.commands.startup import (
    FolderInUse,
    join_cluster,
    open_service,
    own_folder,
    run,
    stop_signal,
)
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import CannotListen, Listener
from fowlplay_server.net.service import Service
from fowlplay_server.net.trust import Network, Trust
from fowlplay_server.storage.sqlite.database_file import Sync, back_up, open_for_command
from fowlplay_server.storage.store import StorageError
from fowlplay_server.workshop.drafts import load_the_starter

log = logging.getLogger(__name__)

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FROM_THE_ENVIRONMENT = {"auto_envvar_prefix": "FOWLPLAY"}


def _or_default(data: Path | None) -> Path:
    """Returns the data folder. It is looked up late, since a cluster's node may have no home."""
    return data or home() / "server"


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
def commands() -> None:
    """Fowlplay's server."""


@commands.command(context_settings=_FROM_THE_ENVIRONMENT)
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1. For all: 0.0.0.0 or ::")
@click.option(
    "--port",
    default=DEFAULT_PORT,
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help=f"Default: {DEFAULT_PORT}. 0 picks a free one.",
)
@flags.serve_data_flag
@flags.database_flag
@click.option(
    "--redis",
    metavar="URL",
    callback=flags.read_url("redis", "rediss", "unix"),
    help="With --database, makes this one node of a cluster: redis://host",
)
@flags.sync_flag
@click.option("--tls-cert", type=_FILE, help="Serve wss:// with this PEM certificate chain.")
@click.option("--tls-key", type=_FILE, help="The certificate's key.")
@click.option(
    "--public-url",
    metavar="URL",
    callback=flags.read_page,
    help="The address of your proxy or tunnel, which links then carry.",
)
@click.option(
    "--trusted-proxy",
    metavar="NETWORK",
    multiple=True,
    callback=flags.read_networks,
    help="Believe X-Forwarded-For from this address or network.",
)
@click.option(
    "--metrics-from",
    metavar="NETWORK",
    multiple=True,
    callback=flags.read_networks,
    help="Show /metrics to this address or network, as well as to this machine.",
)
@click.option(
    "--allow-origin",
    metavar="ORIGIN",
    multiple=True,
    callback=flags.read_list,
    help="Let web pages from here connect, or * for all.",
)
@click.option(
    "--log-level",
    type=click.Choice(["info", "warning", "error"], case_sensitive=False),
    default="info",
)
@click.option("--workshop", is_flag=True, help="Let players write and enter code, in a sandbox.")
@click.option("--no-limits", is_flag=True, help="Lift the rate and per-address limits.")
@flags.limit_flags
def serve(
    host: str,
    port: int,
    data: Path | None,
    database: str | None,
    redis: str | None,
    sync: Sync,
    tls_cert: Path | None,
    tls_key: Path | None,
    public_url: str | None,
    trusted_proxy: list[Network],
    metrics_from: list[Network],
    allow_origin: list[str],
    log_level: str,
    workshop: bool,
    no_limits: bool,
    **chosen: int | None,
) -> None:
    """Run a server. Each flag is also a variable: --tls-key is FOWLPLAY_TLS_KEY."""
    logging.getLogger().setLevel(log_level.upper())
    if (database is None) != (redis is None):
        raise click.UsageError("--database and --redis go together.")
    tls = flags.read_tls(tls_cert, tls_key)
    limits = replace(
        Limits().lifted() if no_limits else Limits(),
        **{name: value for name, value in chosen.items() if value is not None},
    )

    if workshop:
        build.ensure_built()

    async def serve_until_stopped(opening: AbstractAsyncContextManager[Service]) -> None:
        stop = stop_signal()
        async with opening as service:
            trust = Trust(trusted_proxy, allow_origin, monitors=metrics_from, page=public_url or "")
            service.context.public_url = public_url
            service.context.has_workshop = lambda: workshop
            if workshop:
                service.manager.engine.warm_up(load_the_starter)
            listener = Listener(service, trust, tls)
            real_port = await listener.open(host, port)
            url = f"{'wss' if tls else 'ws'}://{in_url(host)}:{real_port}"
            page = public_url or page_addresses(host, real_port, "https" if tls else "http")[0]
            # One write, since a script may read the first line and then close the pipe.
            print(f"listening on {url}\nplay in a browser at {page}\n", end="", flush=True)
            if not database:  # a node logs its rooms as it takes them over
                log.info(
                    "serving %s, with %d rooms running",
                    _or_default(data),
                    len(service.manager.rooms),
                )
            await stop.wait()
            await listener.shut_down()
        log.info("stopped")

    if database and redis:
        run(serve_until_stopped(join_cluster(database, redis, limits, port, sync)))
    else:
        with own_folder(folder := _or_default(data)):
            run(serve_until_stopped(open_service(folder, limits, sync)))


@commands.command(context_settings=_FROM_THE_ENVIRONMENT)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@flags.data_flag
def backup(file: Path, data: Path | None) -> None:
    """Copy a server's database to FILE and check the copy. The server can keep running."""
    if isinstance(path := choose_database(data, os.environ.get("FOWLPLAY_DATABASE")), str):
        raise click.UsageError("This is for a single server. Back a cluster up with pg_dump.")
    back_up(path, file)
    print(f"Backed up to {file}.")


@commands.command(context_settings=_FROM_THE_ENVIRONMENT)
@flags.data_flag
@flags.database_flag
@flags.sync_flag
def migrate(data: Path | None, database: str | None, sync: Sync) -> None:
    """Copy a stopped server's data into an empty PostgreSQL database, and verify the copy."""
    if database is None:
        raise click.UsageError("Say where to, with --database.")
    if not (path := choose_file(data)).exists():
        raise StorageError(f"There is no database at {path}.")
    from fowlplay_server.storage.postgres.connection import require_fsync
    from fowlplay_server.storage.postgres.migration import copy_to_postgres

    if sync == "full":
        asyncio.run(require_fsync(database))

    def show(doing: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{doing}", end="", file=sys.stderr, flush=True)

    with own_folder(path.parent), closing(open_for_command(path, check_whole=True)) as source:
        try:
            moved = asyncio.run(copy_to_postgres(source, database, show))
        finally:
            show("")
    for table, rows in moved.items():
        print(f"{rows:>12,}  {table.replace('_', ' ')}")
    print(f"Copied and verified. {path} is as it was, and is no longer needed.")


@commands.command(context_settings=_FROM_THE_ENVIRONMENT)
@click.argument("who", required=False)
@click.option("--lift", is_flag=True, help="Let them in again.")
@click.option("--id", "exactly", is_flag=True, help="WHO is an id or an address, not a name.")
@click.option("--force", is_flag=True, help="Ban an address even if it seems to be a proxy's.")
@flags.data_flag
@flags.database_flag
def ban(
    who: str | None, lift: bool, exactly: bool, force: bool, data: Path | None, database: str | None
) -> None:
    """Shut out WHO: a player's name or id, or an address. With no WHO, list the bans."""
    try:
        print(asyncio.run(change_bans(choose_database(data, database), who, lift, exactly, force)))
    except ValueError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


@commands.command(hidden=True)
@click.argument("folder", type=_FOLDER)
def local(folder: Path) -> None:
    """Run this machine's own server. Clients do this when they need it."""
    with suppress(FolderInUse):  # another client was quicker, and its server will do
        run(serve_locally(folder))


commands.add_command(admin)
for game in GAMES:
    serve.params += game.serve_flags
    for command in game.commands:
        commands.add_command(command)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # It logs a traceback for every port scan and, when asked for more, whole messages with tokens.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    try:
        commands(prog_name="fowlplay", windows_expand_args=False)  # `*` is an origin
    except (StorageError, CannotListen) as error:
        sys.exit(str(error))
