"""The library and the commands against a mock of a server that knows more than they do."""

import json
from pathlib import Path

import msgpack
import pytest
from websockets.asyncio.server import serve

from fowlplay_client import Invite, Refusal, connect
from fowlplay_client.games import GameLauncher

SAMPLES = Path(__file__).parents[2] / "fixtures/released/1"
CODE = "7K3M9XQ2"
CHESS = {"game": "chess", "phase": "playing", "moves": ["e4"]}


def sample_state(game):
    updates = json.loads((SAMPLES / f"{game}-replay.json").read_bytes())["updates"]
    return next(update["state"] for update in updates if update["state"]["phase"] == "playing")


class NewerServer:
    """Answers each request with the fields in `replies`, and then sends all of `pushes`."""

    def __init__(self):
        self.replies = {"hello": {"player": "p", "name": "Ann", "token": "t"}}
        self.pushes, self.asked = [], []

    def holds(self, *states):
        """Gives it a room that is in the first of `states`, and then goes through the rest."""
        updates = [{"seq": n, "events": [], "state": s} for n, s in enumerate(states, 1)]
        self.replies["watch"] = self.replies["join"] = {"room": CODE, "seat": 0, **updates[0]}
        self.replies["history"] = {"updates": updates, "more": False}
        self.replies["peek"] = {"room": CODE, "game": states[0]["game"], "phase": "over"}
        self.replies["peek"] |= {"seat": None, "present": False, "free_seat": True}
        self.pushes += [{"type": "update", "room": CODE, **update} for update in updates[1:]]

    async def talk(self, client):
        async for data in client:
            request = msgpack.unpackb(data)
            self.asked.append(kind := request["type"])
            await client.send(
                msgpack.packb({"type": "ok", "id": request["id"]} | self.replies[kind])
            )
            while self.pushes and kind != "hello":
                await client.send(msgpack.packb(self.pushes.pop(0)))


@pytest.fixture
async def newer():
    mock = NewerServer()
    async with serve(mock.talk, "127.0.0.1", 0) as server:
        mock.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield mock


async def test_a_lobby_of_many_pages_is_fetched_once_for_all_unread_notices(newer):
    newer.replies["lobby"] = first = {"rooms": [], "next": CODE}
    newer.replies["list"] = {"rooms": [], "next": None}
    newer.pushes += [{"type": "notice", "kind": "lobby", **first}] * 20
    async with connect(newer.url, "Ann") as client:
        await anext(lobby := client.lobby())
        await client.rooms()  # by when all the notices have come
        newer.pushes.append({"type": "notice", "kind": "lobby", "rooms": [], "next": None})
        await client.rooms(), await client.rooms()
        newer.asked.clear()
        await anext(lobby)
        assert newer.asked == []


async def test_a_state_that_cannot_be_read_ends_its_room_and_not_the_link(newer):
    island = sample_state("island")
    newer.pushes.append({"type": "notice", "kind": "presence", "room": CODE, "away": "all"})
    newer.holds(island, island | {"animals": [island["animals"][0] | {"fate": "abducted"}]})

    async with connect(newer.url, "Ann") as client:
        with pytest.raises(Refusal, match=r"abducted.*newer Fowlplay"):
            async for _ in (await client.watch(CODE)).updates():
                pass

        assert (await client.peek(CODE)).free_seat


@pytest.mark.parametrize("way_in", [GameLauncher.join, GameLauncher.watch, GameLauncher.recording])
async def test_a_command_says_that_an_unknown_game_needs_an_upgrade(newer, way_in):
    newer.holds(CHESS)

    with pytest.raises(Refusal, match=r"'chess'.*newer Fowlplay"):
        await way_in(GameLauncher(newer.url, "Ann"), Invite(None, CODE))


@pytest.mark.parametrize("control", ["\x1b", "\n", "\x7f", "\x9b", "\N{RIGHT-TO-LEFT OVERRIDE}"])
async def test_no_text_from_a_server_can_control_a_terminal(newer, control):
    island = sample_state("island")
    newer.holds(island | {"animals": [island["animals"][0] | {"name": f"Zoë{control}2J"}]})

    async with connect(newer.url, "Ann") as client:
        assert (await client.watch(CODE)).state.animals[0].name == "Zoë\ufffd2J"
