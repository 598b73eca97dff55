"""When the on-demand server opens and closes its network port, and for whom."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import msgspec
import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.folders import PAGE_FILE, PageAccess
from fowlplay_protocol.requests import AskInvite, Share
from fowlplay_server.commands import addresses
from fowlplay_server.commands.sharing import Sharing


@pytest.mark.parametrize(
    ("first", "second", "told"),
    [
        (None, "127.0.0.1", "on all its addresses: unset FOWLPLAY_LISTEN"),
        ("127.0.0.1", None, "on 127.0.0.1: set FOWLPLAY_LISTEN=127.0.0.1"),
        ("127.0.0.1", "127.0.0.2", "on 127.0.0.1: set FOWLPLAY_LISTEN=127.0.0.1"),
    ],
)
async def test_another_address_is_refused_until_the_port_has_closed(
    first, second, told, hosting, listener
):
    await hosting.share(Share("AAAAAAAA", "key", host=first))

    with pytest.raises(Refusal, match=told):
        await hosting.share(Share("BBBBBBBB", "key", host=second))
    assert (await hosting.share(Share("CCCCCCCC", "key", host=first))).port == 9000

    await hosting.keep_up(0, set(), False)
    await hosting.share(Share("BBBBBBBB", "key", host=second))
    assert [call.args[0] for call in listener.open.await_args_list] == [first, second]


@pytest.fixture
def listener():
    return AsyncMock(**{"open.return_value": 9000})


@pytest.fixture
def hosting(listener, tmp_path):
    return Sharing(SimpleNamespace(rooms={}, listeners=[]), listener, tmp_path)


async def test_only_the_pages_key_opens_the_port_and_links_name_the_network(
    hosting, listener, tmp_path, monkeypatch
):
    async def pages_for(code, key):
        shared = await hosting.share_for_page(code, AskInvite(code, "http://here/", key))
        return shared.pages if shared else []

    monkeypatch.setattr(addresses, "_routed_address", lambda: None)
    monkeypatch.setattr(addresses, "ranked_addresses", lambda _: ["192.168.1.5", "[fd00::5]"])
    with pytest.raises(Refusal, match="fowlplay web"):
        await pages_for("AAAAAAAA", "")  # there is no key yet
    (tmp_path / PAGE_FILE).write_bytes(msgspec.json.encode(PageAccess("right")))
    with pytest.raises(Refusal, match="fowlplay web"):
        await pages_for("AAAAAAAA", "wröng")
    assert await pages_for("AAAAAAAA", None) == []
    listener.open.assert_not_awaited()

    pages = ["http://192.168.1.5:9000/", "http://[fd00::5]:9000/"]
    assert await pages_for("AAAAAAAA", "right") == pages
    assert await pages_for("AAAAAAAA", None) == pages
    assert await pages_for("BBBBBBBB", None) == []
    assert addresses.page_addresses("0.0.0.0", 443, "https") == ["https://192.168.1.5:443/"]


async def test_the_port_waits_five_minutes_for_a_friends_page_but_not_the_hosts(hosting, listener):
    await hosting.share(Share("AAAAAAAA", "key"))
    await hosting.keep_up(1000, {9000}, True)
    await hosting.keep_up(1299, {20_000}, True)
    listener.close_port.assert_not_awaited()
    await hosting.keep_up(1301, set(), True)
    listener.close_port.assert_awaited_once_with(9000)
