"""This machine's own server: started by a client that needs it, and gone when none does."""

import asyncio
import os
import secrets
import time
from functools import partial
from math import inf
from pathlib import Path

import msgspec

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.folders import (
    ADDRESS_FILE,
    LOOPBACK_PORT_FILE,
    PAGE_FILE,
    TICKET_FILE,
    LocalAddress,
    read_page_access,
    read_port,
    write_private,
)
from fowlplay_server.commands.addresses import own_names
from fowlplay_server.commands.sharing import LOOPBACK_PORTS, PAGE_SECONDS, Sharing
from fowlplay_server.commands.startup import open_service, own_folder, stop_signal
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import CannotListen, Listener
from fowlplay_server.net.session import Owner
from fowlplay_server.net.trust import Trust
from fowlplay_server.workshop.access import has_tournament_with_workshop

_IDLE_SECONDS = 4


async def serve_locally(folder: Path) -> None:
    address_file, limits = folder / ADDRESS_FILE, Limits()
    with own_folder(folder):
        secret = _secret(folder / "secret")
        address_file.unlink(missing_ok=True)  # left by a server that was killed
        async with open_service(folder, limits, "full") as service:
            listener = Listener(service, Trust(names=own_names()))
            sharing = Sharing(service.manager, listener, folder)
            service.context.owner = Owner(
                secret, folder, sharing.share, sharing.share_for_page, partial(_page_key, folder)
            )
            service.context.has_workshop = partial(has_tournament_with_workshop, service.manager)
            stop = stop_signal()
            own_port = await _listen_on_loopback(listener, folder)
            address = LocalAddress(f"ws://127.0.0.1:{own_port}", secret, os.getpid())
            write_private(address_file, msgspec.json.encode(address))

            needed_at, page_seen_at = time.monotonic(), -inf
            while not stop.is_set():
                now, ports = time.monotonic(), listener.browsers_ports()
                if ports:
                    page_seen_at = now
                awaits_page = now - page_seen_at < PAGE_SECONDS or _is_recent(folder / PAGE_FILE)
                await sharing.keep_up(now, ports, awaits_page)
                if service.sessions or sharing.has_slow_game:
                    needed_at = now
                # A friend across the network cannot start it again, so it waits for them.
                patience = limits.away_seconds if sharing.game_in_play else _IDLE_SECONDS
                if now - needed_at > patience and not awaits_page:
                    await sharing.close()
                    break
                await asyncio.sleep(0.2)

            address_file.unlink(missing_ok=True)
            await listener.shut_down()


async def _listen_on_loopback(listener: Listener, folder: Path) -> int:
    """Opens the same port as in every run. A stand-in for a busy one is not remembered."""
    usual = read_port(file := folder / LOOPBACK_PORT_FILE)
    try:
        port = await listener.open("127.0.0.1", usual or secrets.choice(LOOPBACK_PORTS))
    except CannotListen:
        port = await listener.open("127.0.0.1", 0)
    if usual is None:
        write_private(file, str(port).encode())
    return port


def _page_key(folder: Path, ticket: str) -> str:
    """Returns the page's key in exchange for the ticket in the address that opened the page."""
    file, access = folder / TICKET_FILE, read_page_access(folder)
    if access and _is_recent(file) and secrets.compare_digest(ticket.encode(), file.read_bytes()):
        file.unlink()
        return access.key
    reason = "That address works once, for five minutes. To host here, run `fowlplay web` again."
    raise Refusal(Code.NOT_ALLOWED, reason)


def _is_recent(file: Path) -> bool:
    """Says whether `fowlplay web` has written a file so lately that its page may be on the way."""
    try:
        return abs(time.time() - file.stat().st_mtime) < PAGE_SECONDS
    except OSError:
        return False


def _secret(path: Path) -> str:
    """Returns the owner's secret. It is kept, so a client can ask again after a restart."""
    if not (path.exists() and path.read_text()):
        write_private(path, secrets.token_urlsafe(32).encode())
    return path.read_text()
