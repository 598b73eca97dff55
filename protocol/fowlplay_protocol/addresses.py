"""The addresses at which a friend might reach this machine, for invites and links."""

import re
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

import ifaddr

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "cni", "podman")


def ranked_addresses(routed: str | None) -> list[str]:
    """Returns this machine's addresses as written in a URL, the likeliest to work first.

    `routed` is the one on the default route. Finding it takes a socket, so the caller does that.
    """
    ranks: dict[IPv4Address | IPv6Address, tuple[bool, ...]] = {}
    for adapter in ifaddr.get_adapters():
        is_virtual = adapter.nice_name.lower().startswith(_VIRTUAL)
        for entry in adapter.ips:
            address = ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            # An IPv6 link-local address means nothing without the friend's own interface name.
            if not address.is_loopback and not (address.version == 6 and address.is_link_local):
                is_other = str(address) != routed
                ranks[address] = (is_other, address.version == 6, is_virtual, address.is_link_local)
    return [in_url(str(address)) for address in sorted(ranks, key=ranks.__getitem__)]


def read_public_url(text: str) -> str:
    """Returns a page's address as browsers spell it, with its last slash. Raises ValueError."""
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"https://{text}")
        usual_port = {"http": 80, "https": 443}.get(url.scheme)
        port = "" if url.port in (None, usual_port) else f":{url.port}"
        host = in_url((url.hostname or "").encode("idna").decode())
        page = f"{url.scheme}://{host}{port}{url.path.rstrip('/')}/"
        has_more = url.username or url.query or url.fragment or len(page) > 200
        if usual_port and host and not has_more and re.fullmatch("[!$-~]+", page):
            return page
    raise ValueError("--public-url takes a page's address, such as https://barn.example")


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host.strip("[]")).is_loopback
    return host == "localhost"
