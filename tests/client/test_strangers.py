"""Whoever has taken a server's address gets no token, and nothing else that was meant for it."""

import hashlib
from urllib.parse import urlsplit

import pytest

from fowlplay_client import Refusal, connect
from fowlplay_client.loadtest.player import Player, Refused
from fowlplay_client.loadtest.stats import Stats
from tests.faults.rig import until
from tests.support.relay import Relay
from tests.support.stranger import BLUFF, kinds, stranger


@pytest.fixture
async def token(server):
    async with connect(server.url, "Ann") as client:
        return client.token


@pytest.fixture
async def address(server):
    async with Relay(urlsplit(server.url).port) as relay:
        yield relay


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (BLUFF, "bad_token"),
        (BLUFF | {"proof": "\u00e9"}, "bad_token"),
        ({"type": "ok"}, "unsupported_protocol"),
        ({"type": "error", "code": "bad_message", "message": "What?"}, "unsupported_protocol"),
    ],
)
async def test_a_server_that_cannot_answer_the_challenge_is_sent_nothing_more(token, answer, code):
    async with stranger(answer) as other:
        with pytest.raises(Refusal) as refused:
            async with connect(other.url, "Ann", token=token):
                pass

    assert refused.value.code == code
    assert kinds(other.heard) == {"challenge"}


async def test_an_answer_that_was_overheard_is_no_good_later(server, token):
    async with stranger(passes_to=server.url) as between, connect(between.url, "", token=token):
        pass
    async with stranger(between.heard[1]) as other:
        with pytest.raises(Refusal, match="does not know"):
            async with connect(other.url, "", token=token):
                pass

    assert "proof" in between.heard[1] and kinds(other.heard) == {"challenge"}


async def test_one_that_passes_messages_on_learns_neither_the_token_nor_its_hash(server, token):
    async with (
        stranger(passes_to=server.url) as between,
        connect(between.url, "", token=token) as client,
    ):
        assert client.token == token

    heard, stored = repr(between.heard), hashlib.sha256(token.encode()).hexdigest()
    assert "hello" in kinds(between.heard)
    assert not [s for s in (token, token.encode().hex(), stored[16:32]) if s in heard]


async def test_a_reconnect_challenges_too_and_holds_back_what_was_in_flight(address):
    async with stranger() as other, connect(address.url, "Ann") as client:
        address.target_port = other.port
        address.cut()
        await until(lambda: not client.connected)
        with pytest.raises(Refusal, match="no longer knows you"):
            await client.share("7GQ2XK4M", "the owner's secret")

    assert kinds(other.heard) == {"challenge"}


async def test_a_load_tests_player_comes_back_only_to_its_own_server(address):
    player = Player(address.url, None, Stats())
    await player.connect()
    room = (await player.request("create", game="duel", key="mine")).room
    for _ in range(2):
        await player.connect()
        assert (await player.request("create", game="duel", key="mine")).room == room

    async with stranger() as other:
        address.target_port = other.port
        with pytest.raises(Refused):
            await player.connect()
        await player.close()

    assert kinds(other.heard) == {"challenge"}
