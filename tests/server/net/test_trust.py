from ipaddress import ip_network

import pytest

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
