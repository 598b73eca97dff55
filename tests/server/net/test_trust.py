from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers

from fowlplay_server.net.trust import Trust

TRUST = Trust([ip_network("10.0.0.0/24")], ["https://Games.example/"])


@pytest.mark.parametrize(
    ("peer", "forwarded", "caller"),
    [
        ("198.51.100.7", ["203.0.113.1"], "198.51.100.7"),  # a stranger's header is not believed
        ("10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.1, 198.51.100.7"], "198.51.100.7"),  # nor what they put in it
        ("10.0.0.1", ["198.51.100.7", "10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7:4711"], "198.51.100.7"),
        ("10.0.0.1", ["[2001:db8::1]:4711"], "2001:db8::/64"),
        ("10.0.0.1", ["198.51.100.7, \x1b[2J"], "10.0.0.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("2001:db8::1:2", [], "2001:db8::/64"),
    ],
)
def test_the_caller_is_the_nearest_address_that_is_no_trusted_proxy(peer, forwarded, caller):
    assert TRUST.caller(peer, forwarded) == caller


@pytest.mark.parametrize(
    ("origins", "allowed"),
    [
        ([], True),
        (["http://barn:8765"], True),
        (["https://games.example"], True),
        (["http://games.example"], False),
        (["https://games.example.evil.example"], False),
        (["http://barn:9000"], False),
        (["null"], False),
    ],
)
def test_only_programs_the_servers_own_origin_and_listed_ones_may_connect(origins, allowed):
    assert TRUST.allows_origin(origins, ["barn:8765"]) == allowed
    assert Trust(origins=["*"]).allows_origin(origins, ["barn:8765"])


@pytest.mark.parametrize(
    ("peer", "headers", "monitors", "may"),
    [
        ("127.0.0.1", {"Host": "127.0.0.1:8765"}, "", True),
        ("::1", {"Host": "LocalHost:8765"}, "", True),
        ("::ffff:127.0.0.1", {}, "", True),
        ("192.0.2.1", {"Host": "192.0.2.1:8765"}, "", True),  # by the machine's own address
        ("192.0.2.9", {"Host": "localhost"}, "", False),
        ("192.0.2.9", {"Host": "barn"}, "192.0.2.8/30", True),
        ("2001:db8::2", {}, "2001:db8::1", False),
        # Through a proxy or a tunnel on this machine that is not trusted, or by DNS rebinding:
        ("127.0.0.2", {"Host": "barn.example"}, "", False),
        ("127.0.0.2", {"Host": "198.51.100.7"}, "", False),
        ("127.0.0.2", {"X-Forwarded-For": "127.0.0.1"}, "", False),
        ("127.0.0.2", {"X-Forwarded-Proto": "https"}, "", False),
        ("127.0.0.2", {"X-Real-IP": "198.51.100.7"}, "", False),
        ("127.0.0.2", {"CF-Connecting-IP": "198.51.100.7"}, "", False),
        ("127.0.0.2", {"Forwarded": "for=198.51.100.7"}, "127.0.0.0/8", False),
        ("127.0.0.2", {"X-Forwarded-For": "198.51.100.7"}, "198.51.100.7", False),
        ("127.0.0.2", {"X-Forwarded-For": "198.51.100.7"}, "0.0.0.0/0", True),
        # Through the trusted one:
        ("127.0.0.1", {"X-Forwarded-For": "127.0.0.1"}, "", False),
        ("127.0.0.1", {"X-Forwarded-For": "198.51.100.7"}, "127.0.0.1", False),
        ("127.0.0.1", {"X-Forwarded-For": "198.51.100.7"}, "198.51.100.0/24", True),
        ("127.0.0.1", {"X-Forwarded-For": "198.51.100.7, 203.0.113.1"}, "198.51.100.7", False),
        ("127.0.0.1", {"X-Forwarded-For": "unknown"}, "127.0.0.1", False),
        ("127.0.0.1", {"Forwarded": "for=198.51.100.7"}, "127.0.0.1", False),
    ],
)
def test_only_this_machine_and_the_named_networks_may_monitor(peer, headers, monitors, may):
    trust = Trust([ip_network("127.0.0.1")], monitors=[*map(ip_network, monitors.split())])

    assert trust.may_monitor(peer, "192.0.2.1", Headers(headers)) is may


@pytest.mark.parametrize(
    ("peer", "headers", "hidden"),
    [
        ("198.51.100.7", {}, False),
        ("198.51.100.7", {"X-Forwarded-For": "203.0.113.1"}, True),
        ("198.51.100.7", {"Forwarded": "for=203.0.113.1"}, True),
        ("10.0.0.1", {"X-Forwarded-For": "203.0.113.1, 10.0.0.2"}, False),
        ("10.0.0.1", {"X-Forwarded-For": "203.0.113.1, 198.51.100.7"}, True),  # a second proxy
        ("10.0.0.1", {}, True),  # it is trusted, but does not say who calls
    ],
)
def test_a_proxys_address_is_told_from_a_players(peer, headers, hidden):
    assert TRUST.hides_caller(peer, Headers(headers)) == hidden


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "caller"),
    [
        ("127.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("127.0.0.1", ["127.0.0.1, 198.51.100.7"], "198.51.100.7"),
        ("127.0.0.1", ["198.51.100.7, 127.0.0.1"], "127.0.0.1 (tunnel)"),
        ("::1", [], "::1 (tunnel)"),
        ("192.168.1.9", ["127.0.0.1"], "192.168.1.9"),
    ],
)
def test_a_tunnels_visitor_has_their_own_address_and_never_this_machines(
    peer, forwarded_for, caller
):
    assert Trust(has_tunnel=True).caller(peer, forwarded_for) == caller
