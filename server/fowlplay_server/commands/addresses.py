"""The names and addresses by which a browser can reach a server on this machine."""

import socket
from contextlib import suppress

from fowlplay_protocol.addresses import in_url, ranked_addresses


def own_names() -> list[str]:
    """Returns the host names that no other site can point at this machine."""
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    return ["localhost", name, short, f"{short}.local"]


def page_addresses(host: str | None, port: int, scheme: str = "http") -> list[str]:
    """Returns the URLs of the page of a server that listens there, the likeliest first."""
    if host and host not in ("0.0.0.0", "::"):
        return [f"{scheme}://{in_url(host)}:{port}/"]
    hosts = [h for h in ranked_addresses(_routed_address()) if host != "0.0.0.0" or ":" not in h]
    return [f"{scheme}://{each}:{port}/" for each in hosts or ["127.0.0.1"]]


def _routed_address() -> str | None:
    """Returns the address on the default route. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("203.0.113.1", 9))  # reserved for documentation
        return str(probe.getsockname()[0])
    return None
