"""The library and the commands against a mock of a server that knows more than they do."""

import json
from pathlib import Path

import msgpack
import pytest
from websockets.asyncio.server import serve

from fowlplay_client import Invite, Move, Refusal, UnknownState, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.plain.tables import games_table, rooms_table

SAMPLES = Path(__file__).parents[2] / "fixtures/released/1"
CODE = "7K3M9XQ2"
FLY = {"kind": "fly", "height": 3}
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
        self.replies["peek"] = {"room": CODE, "game": states[0]["game"], "phase": "adjourned"}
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


async def states_seen(newer):
    """The states of its room as they are pushed, which its history has to agree with."""
    async with connect(newer.url, "Ann") as client:
        states = [update.state async for update in (await client.watch(CODE)).updates()]
        assert states == [update.state for update in await client.history(CODE)]
    return states


async def test_unknown_actions_are_left_out_of_legal(newer):
    legal = [FLY, {"kind": "move"}, {"kind": "turn", "direction": "north-east"}]
    duel = sample_state("duel") | {"legal": legal}
    newer.holds(duel, duel | {"phase": "adjourned"}, duel | {"phase": "over"})

    states = await states_seen(newer)

    assert [state.legal for state in states] == [[Move()]] * 3
    assert [state.phase for state in states] == ["playing", "playing", "over"]


async def test_an_unknown_game_can_be_followed_to_its_end(newer):
    newer.holds(CHESS, over := CHESS | {"phase": "over"})

    assert await states_seen(newer) == [
        UnknownState("chess", "playing", CHESS),
        UnknownState("chess", "over", over),
    ]


async def test_a_state_that_cannot_be_read_ends_its_room_and_not_the_link(newer):
    island = sample_state("island")
    newer.pushes.append({"type": "notice", "kind": "presence", "room": CODE, "away": "all"})
    newer.holds(island, island | {"animals": [island["animals"][0] | {"fate": "abducted"}]})

    async with connect(newer.url, "Ann") as client:
        with pytest.raises(Refusal, match=r"abducted.*newer Fowlplay"):
            async for _ in (await client.watch(CODE)).updates():
                pass

        assert (await client.peek(CODE)).free_seat


async def test_lists_show_unknown_games_and_words(newer):
    room = {"room": CODE, "game": "chess", "phase": "adjourned", "players": [], "watchers": 0}
    game = {"room": CODE, "game": "chess", "at": 1e9, "verdict": "stalemate", "about": "v Bob"}
    mark = {"seq": 2, "ply": 0, "seat": 0, "why": "", "hp_lost": 1, "lost_game": False}
    marks = [mark | {"played": {"kind": "fire"}, "better": b} for b in (FLY, {"kind": "move"})]
    newer.replies["list"] = newer.replies["lobby"] = {"rooms": [room], "next": None}
    newer.replies["record"] = {"ratings": [], "muted": [], "next": None}
    newer.replies["record"]["games"] = [game | {"rating_change": None}]
    newer.replies["review"] = {"marks": marks, "next": None, "turns": 1}

    async with connect(newer.url, "Ann") as client:
        assert "chess" in rooms_table(await client.rooms())
        assert "chess" in rooms_table(await anext(client.lobby()))
        assert "chess" in games_table((await client.record()).games)
        assert [m.better async for page in client.review(CODE) for m in page.marks] == [Move()]


@pytest.mark.parametrize("way_in", [GameLauncher.join, GameLauncher.watch, GameLauncher.recording])
async def test_a_command_says_that_an_unknown_game_needs_an_upgrade(newer, way_in):
    newer.holds(CHESS)

    with pytest.raises(Refusal, match="'chess' needs a newer Fowlplay"):
        await way_in(GameLauncher(newer.url, "Ann"), Invite(None, CODE))

    assert "join" not in newer.asked
