"""What the on-demand server answers when a second game asks for the port that is already open."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.requests import Share
from fowlplay_server.commands.on_demand import Hosting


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
    hosting = Hosting(SimpleNamespace(manager=SimpleNamespace(rooms={})), listener, tmp_path)
    await hosting.share(Share("AAAAAAAA", "key", host=first))

    with pytest.raises(Refusal, match=told):
        await hosting.share(Share("BBBBBBBB", "key", host=second))
    assert (await hosting.share(Share("CCCCCCCC", "key", host=first))).port == 9000

    await hosting.close_unused_port()
    await hosting.share(Share("BBBBBBBB", "key", host=second))
    assert [call.args[0] for call in listener.open.await_args_list] == [first, second]
