"""Who is calling: the address that limits count, and the web page that a browser calls from."""

import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from websockets.datastructures import Headers

Network = IPv4Network | IPv6Network

# How the names begin of the headers that proxies and tunnels add.
_FORWARDING = (
    "forwarded", "via", "x-forwarded-", "x-real-ip", "x-client-ip", "true-client-ip", "cf-",
    "cdn-loop", "x-envoy-", "tailscale-",
)  # fmt: skip


@dataclass(frozen=True)
class Trust:
    """The proxies, web origins and monitors that the operator trusts."""

    proxies: Sequence[Network] = ()
    origins: Sequence[str] = ()
    names: Sequence[str] | None = None  # the only host names that browsers may use, or None for any
    monitors: Sequence[Network] = ()  # who may read the metrics, besides this machine
    page: str = ""  # the public address of the page, which may connect whatever Host a proxy sends
    has_tunnel: bool = False  # whoever comes from loopback has come through a tunnel

    def is_proxy(self, address: str) -> bool:
        ip = _read_address(address)
        if ip is None or (self.has_tunnel and ip.is_loopback):
            return ip is not None
        return any(ip in network for network in self.proxies)

    def caller(self, peer: str, forwarded_for: Sequence[str] = ()) -> str:
        """Returns the client's address: the last X-Forwarded-For entry that is no trusted proxy.

        Earlier entries can be forged.
        """
        ip = self._sender(peer, forwarded_for) or _read_address(peer)
        if self.has_tunnel and ip and ip.is_loopback:
            return f"{ip} (tunnel)"  # which is no address of this machine
        if isinstance(ip, IPv6Address):  # one household has a whole /64 to choose addresses from
            return str(IPv6Network((ip, 64), strict=False))
        return str(ip)

    def hides_caller(self, peer: str, headers: Headers) -> bool:
        """Says whether `caller` gives the address of a proxy, and not of whoever is behind it."""
        if not self.is_proxy(peer):
            return _is_forwarded(headers)
        forwarded_for = headers.get_all("X-Forwarded-For")
        first_hop = ",".join(forwarded_for).partition(",")[0]
        return self.caller(first_hop) != self.caller(peer, forwarded_for)

    def may_monitor(self, peer: str, own_address: str, headers: Headers) -> bool:
        """Says whether a request may see the metrics, and why the server is unhealthy.

        Whoever comes through a proxy or a tunnel on this machine seems to be on it. They are given
        away by the headers that it adds, or by the name that they call the server.
        """
        if self.has_tunnel:
            return False
        if not _is_forwarded(headers):
            ip = _read_address(peer)
            if _is_here(peer, own_address) and _is_here(headers.get("Host", peer), own_address):
                return True
        elif self.is_proxy(peer) and (forwarded_for := headers.get_all("X-Forwarded-For")):
            ip = self._sender(peer, forwarded_for)
        else:
            ip = None
        if ip is None:  # it could be anybody
            return any(network.prefixlen == 0 for network in self.monitors)
        return any(ip in network for network in self.monitors)

    def _sender(self, peer: str, forwarded_for: Sequence[str]) -> IPv4Address | IPv6Address | None:
        """Returns None if a trusted proxy has given something that is no address."""
        hops = [hop for header in forwarded_for for hop in header.split(",")]
        address = peer
        while hops and self.is_proxy(address):
            address = hops.pop()
            if self.has_tunnel:  # it adds one entry, and the visitor has written the rest
                break
        return _read_address(address)

    def allows_host(self, hosts: Sequence[str]) -> bool:
        """Says whether a browser may call the server by the name in its Host header.

        Another site can point its own name at this machine (DNS rebinding), and its Origin then
        matches its Host. It cannot do that with an IP address.
        """
        return self.names is None or all(
            _read_address(host) or _read_name(host) in self.names for host in hosts
        )

    def allows_origin(self, origins: Sequence[str], hosts: Sequence[str]) -> bool:
        """Says whether a web page from there may connect. Programs send no origin, or our own."""
        own = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
        own += ["/".join(self.page.split("/")[:3])] if self.page else []
        allowed = {origin.lower().rstrip("/") for origin in (*self.origins, *own)}
        return "*" in allowed or all(origin.lower() in allowed for origin in origins)


def _is_forwarded(headers: Headers) -> bool:
    return any(name.lower().startswith(_FORWARDING) for name in headers)


def _is_here(host: str, own_address: str) -> bool:
    """Says whether an address, or the name in a Host header, is this machine's."""
    if ip := _read_address(host):
        return ip.is_loopback or ip.is_unspecified or ip == _read_address(own_address)
    return _read_name(host) in ("localhost", socket.gethostname().lower())


def _read_name(host: str) -> str:
    return host.lower().partition(":")[0].removesuffix(".")


def _read_address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:  # some proxies add the port
        text = text.rpartition("]" if text.startswith("[") else ":")[0].lstrip("[")
    try:
        ip = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip
