"""Who is calling: the address that limits count, and the web page that a browser calls from."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network


@dataclass(frozen=True)
class Trust:
    """The proxies and the web origins that the operator trusts."""

    proxies: Sequence[Network] = ()
    origins: Sequence[str] = ()
    names: Sequence[str] | None = None  # the only host names that browsers may use, or None for any

    def is_proxy(self, address: str) -> bool:
        ip = _read_address(address)
        return ip is not None and any(ip in network for network in self.proxies)

    def caller(self, peer: str, forwarded_for: Sequence[str] = ()) -> str:
        """Returns the client's address: the last X-Forwarded-For entry that is no trusted proxy.

        Earlier entries can be forged.
        """
        hops = [hop for header in forwarded_for for hop in header.split(",")]
        address = peer
        while hops and self.is_proxy(address) and _read_address(hops[-1]):
            address = hops.pop()
        ip = _read_address(address)
        if isinstance(ip, IPv6Address):  # one household has a whole /64 to choose addresses from
            return str(IPv6Network((ip, 64), strict=False))
        return str(ip)

    def allows_host(self, hosts: Sequence[str]) -> bool:
        """Says whether a browser may call the server by the name in its Host header.

        Another site can point its own name at this machine (DNS rebinding), and its Origin then
        matches its Host. It cannot do that with an IP address.
        """
        return self.names is None or all(
            _read_address(host) or host.lower().partition(":")[0].removesuffix(".") in self.names
            for host in hosts
        )

    def allows_origin(self, origins: Sequence[str], hosts: Sequence[str]) -> bool:
        """Says whether a web page from there may connect. Programs send no origin, or our own."""
        own = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
        allowed = {origin.lower().rstrip("/") for origin in (*self.origins, *own)}
        return "*" in allowed or all(origin.lower() in allowed for origin in origins)


def _read_address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:  # some proxies add the port
        text = text.rpartition("]" if text.startswith("[") else ":")[0].lstrip("[")
    try:
        ip = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip
