"""The addresses at which a friend might reach this machine."""

import socket
from contextlib import suppress

from fowlplay_protocol.addresses import ranked_addresses


def network_addresses() -> list[str]:
    return ranked_addresses(_routed_address())


def _routed_address() -> str | None:
    """Returns the address on the default route. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("203.0.113.1", 9))  # reserved for documentation
        return str(probe.getsockname()[0])
    return None
