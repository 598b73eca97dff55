"""When the on-demand server opens and closes its network port, and for whom."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import msgspec
import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.folders import PAGE_FILE, PageAccess
from fowlplay_protocol.requests import Share
from fowlplay_server.commands import addresses
from fowlplay_server.commands.on_demand import Sharing


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [
        (None, "127.0.0.1", "on all its addresses: unset FOWLPLAY_LISTEN"),
        ("127.0.0.1", None, "on 127.0.0.1: set FOWLPLAY_LISTEN=127.0.0.1"),
        ("127.0.0.1", "127.0.0.2", "on 127.0.0.1: set FOWLPLAY_LISTEN=127.0.0.1"),
    ],
)
async def test_another_address_is_refused_until_the_port_has_closed(first, second, told, tmp_path):
    listener = AsyncMock(**{"open.return_value": 9000})
    hosting = Sharing(SimpleNamespace(manager=SimpleNamespace(rooms={})), listener, tmp_path)
    await hosting.share(Share("AAAAAAAA", "key", host=first))

    with pytest.raises(Refusal, match=told):
        await hosting.share(Share("BBBBBBBB", "key", host=second))
    assert (await hosting.share(Share("CCCCCCCC", "key", host=first))).port == 9000

    await hosting.close_unused_port(now=0)
    await hosting.share(Share("BBBBBBBB", "key", host=second))
    assert [call.args[0] for call in listener.open.await_args_list] == [first, second]


@pytest.fixture
def listener():
    return AsyncMock(**{"open.return_value": 9000})


@pytest.fixture
def hosting(listener, tmp_path):
    return Sharing(SimpleNamespace(manager=SimpleNamespace(rooms={})), listener, tmp_path)


async def test_only_the_pages_key_opens_the_port_and_links_name_the_network(
    hosting, listener, tmp_path, monkeypatch
):
    monkeypatch.setattr(addresses, "_routed_address", lambda: None)
    monkeypatch.setattr(addresses, "ranked_addresses", lambda _: ["192.168.1.5", "[fd00::5]"])
    with pytest.raises(Refusal, match="fowlplay web"):
        await hosting.network_pages("AAAAAAAA", "")  # there is no key yet
    (tmp_path / PAGE_FILE).write_bytes(msgspec.json.encode(PageAccess("right")))
    with pytest.raises(Refusal, match="fowlplay web"):
        await hosting.network_pages("AAAAAAAA", "wröng")
    assert await hosting.network_pages("AAAAAAAA", None) == []
    listener.open.assert_not_awaited()

    pages = ["http://192.168.1.5:9000/", "http://[fd00::5]:9000/"]
    assert await hosting.network_pages("AAAAAAAA", "right") == pages
    assert await hosting.network_pages("AAAAAAAA", None) == pages
    assert await hosting.network_pages("BBBBBBBB", None) == []
    assert addresses.page_addresses("0.0.0.0", 443, "https") == ["https://192.168.1.5:443/"]


async def test_the_port_waits_five_minutes_for_a_friends_page_but_not_the_hosts(hosting, listener):
    await hosting.share(Share("AAAAAAAA", "key"))
    hosting.note_pages({9000}, now=1000)
    hosting.note_pages({20_000}, now=1299)

    await hosting.close_unused_port(now=1299)
    listener.close_port.assert_not_awaited()
    await hosting.close_unused_port(now=1301)
    listener.close_port.assert_awaited_once_with(9000)
