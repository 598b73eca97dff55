import ifaddr

from fowlplay_client.session import addresses


def machine(monkeypatch, routed, **adapters):
    found = [
        ifaddr.Adapter(
            name, name, [ifaddr.IP((ip, 0, 0) if ":" in ip else ip, 24, name) for ip in ips]
        )
        for name, ips in adapters.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "_routed_address", lambda: routed)


def test_the_routed_address_comes_first_and_useless_ones_are_left_out(monkeypatch):
    machine(
        monkeypatch,
        "192.168.1.5",
        lo=["127.0.0.1", "::1"],
        docker0=["172.17.0.1"],
        tailscale0=["100.64.0.9"],
        wlan0=["fe80::1", "fd00::5", "192.168.1.5"],
    )

    assert addresses.network_addresses() == ["192.168.1.5", "100.64.0.9", "172.17.0.1", "[fd00::5]"]


def test_with_no_route_a_real_adapter_beats_a_virtual_one(monkeypatch):
    machine(monkeypatch, None, docker0=["172.17.0.1"], eth0=["10.0.0.2"])

    assert addresses.network_addresses()[0] == "10.0.0.2"
