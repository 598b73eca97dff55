"""`fowlplay web`, which opens a server's page in the player's browser."""

import asyncio
import os
import secrets
import subprocess
import sys

import click
import msgspec

from fowlplay_client.cli.client_options import ClientOptions, client_command
from fowlplay_client.cli.options import internet_flags
from fowlplay_client.library.invite import page_url
from fowlplay_client.library.websocket import open_websocket
from fowlplay_client.plain.terminal import can_show_qr, remark, say, show_qr
from fowlplay_client.session.launcher import Launcher, Reach, cloudflared
from fowlplay_client.session.local_server import local_folder, local_server
from fowlplay_protocol.folders import (
    PAGE_FILE,
    TICKET_FILE,
    PageAccess,
    read_page_access,
    write_private,
)
from fowlplay_protocol.requests import THE_PAGE


@click.command()
@internet_flags
@client_command
def web(chosen: ClientOptions, internet: bool, public_url: str | None) -> None:
    """Play in your browser, on this machine's own server or on --server."""
    (reach := Reach(None, internet, public_url)).check(chosen.launcher.server)
    address = asyncio.run(_find_page(chosen.launcher, reach))
    remark("Opening your browser. If the game does not appear there, open this address:")
    say(address)
    # In a process of its own, since `webbrowser` waits for some browsers until they are closed.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "webbrowser", "-t", address],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name != "TERM"},  # not lynx
        start_new_session=True,
    )


async def _find_page(launcher: Launcher, reach: Reach) -> str:
    """Returns the page's address.

    Other users can read a command line, and a sandboxed browser cannot read a private file. So the
    local page's address holds a ticket, which soon expires, and gets it the key to host with once.
    """
    if server := launcher.server:
        await (await open_websocket(server, launcher.ca_file)).close()  # or says why it cannot
        return reach.public_url or page_url(server)
    local, folder = await local_server(), local_folder()
    key = old.key if (old := read_page_access(folder)) else secrets.token_urlsafe(16)
    listen = os.environ.get("FOWLPLAY_LISTEN") or None
    access = PageAccess(key, listen, reach.internet, reach.public_url, cloudflared())
    write_private(folder / PAGE_FILE, msgspec.json.encode(access))
    if reach.internet:
        async with launcher.connect() as client:
            shared = await client.share(THE_PAGE, local.secret, tunnel=access.cloudflared)
        say(f"Friends anywhere can open {shared.pages[0]}")
        if can_show_qr():
            show_qr(shared.pages[0])
        remark(" ".join(shared.notes))
    write_private(folder / TICKET_FILE, (ticket := secrets.token_urlsafe(16)).encode())
    return f"{page_url(local.url)}#/key/{ticket}"
