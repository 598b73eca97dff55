"""The server package's commands. `fowlplay serve` runs this as its own process."""

import logging
import sys
from contextlib import suppress
from pathlib import Path

import click

from fowlplay_protocol import DEFAULT_PORT
from fowlplay_protocol.folders import home
from fowlplay_server.limits import Limits
from fowlplay_server.local import serve_locally
from fowlplay_server.net.listener import CannotListen, listen, port_of
from fowlplay_server.running import (
    FolderInUse,
    open_service,
    own_folder,
    run,
    shut_down,
    stop_signal,
)
from fowlplay_server.storage.store import StorageError

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
def commands() -> None:
    """Fowlplay's server."""


@commands.command()
@click.option("--host", default="127.0.0.1", help="Address to listen on; 0.0.0.0 for all.")
@click.option("--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), help="0 picks one.")
@click.option("--data", type=_FOLDER, help="Folder for the database.  [default: HOME/server]")
@click.option("--no-limits", is_flag=True, help="Lift the rate and per-address limits.")
def serve(host: str, port: int, data: Path | None, no_limits: bool) -> None:
    """Run a server."""
    folder, limits = data or home() / "server", Limits().lifted() if no_limits else Limits()

    async def serve_until_stopped() -> None:
        async with open_service(folder, limits) as service:
            stop = stop_signal()
            server = await listen(service, host, port)
            shown = f"[{host}]" if ":" in host else host
            print(f"listening on ws://{shown}:{port_of(server)}", flush=True)
            await stop.wait()
            await shut_down(service, server)

    with own_folder(folder):
        run(serve_until_stopped())


@commands.command(hidden=True)
@click.argument("folder", type=_FOLDER)
def local(folder: Path) -> None:
    """Run this machine's own server. Clients do this when they need it."""
    with suppress(FolderInUse):  # another client was quicker, and its server will do
        run(serve_locally(folder))


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    try:
        commands(prog_name="fowlplay")
    except (StorageError, CannotListen) as error:
        sys.exit(str(error))
