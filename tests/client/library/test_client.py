"""The library against a real server process."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fowlplay_client import Fire, Move, Refusal, Remove, Resign, Turn, connect


async def test_an_action_shows_in_the_state_as_soon_as_act_returns(server):
    async with connect(server.url, "Ann") as ann, connect(server.url, "Bob") as bob:
        duel = await ann.create_duel("fried", seat=1)
        rival = await bob.join(duel.code)

        seq = await rival.act(Move())

        assert (rival.seat, rival.seq, rival.my_turn) == (0, seq, False)
        assert rival.state.chickens[0].col == 2


async def test_updates_run_from_the_arrival_to_the_end_without_a_gap(server):
    async with connect(server.url, "Ann") as ann, connect(server.url, "Bob") as bob:
        duel = await ann.create_duel()
        await (await bob.join(duel.code)).act(Resign())

        updates = [update async for update in duel.updates()]

        assert [u.state.phase for u in updates] == ["waiting", "playing", "over"]
        assert updates[1:] == await ann.history(duel.code, after=1)


async def test_a_refusal_is_raised_with_its_code_and_the_room_goes_on(server):
    async with connect(server.url, "Ann") as ann:
        duel = await ann.create_duel(opponent="computer", level="easy")

        with pytest.raises(Refusal, match="already face right") as refused:
            await duel.act(Turn("right"))

        assert refused.value.code == "illegal_action"
        assert await duel.act(Fire()) == 2


async def test_a_second_turn_is_refused_while_the_first_is_on_its_way(server):
    async with connect(server.url, "Ann") as ann:
        duel = await ann.create_duel(opponent="computer", level="easy")

        illegal, second = await asyncio.gather(
            duel.act(Turn("right")), duel.act(Fire()), return_exceptions=True
        )

        assert (illegal.code, second.code, duel.state.ply) == ("illegal_action", "stale", 0)


async def test_a_token_brings_the_player_back_to_their_seat(server):
    async with connect(server.url, "Ann") as ann:
        duel = await ann.create_duel(opponent="computer", seat=1)

    async with connect(server.url, "Ann", token=ann.token) as again:
        assert again.player == ann.player
        assert (await again.join(duel.code)).seat == 1


async def test_a_message_too_large_for_the_server_is_refused_and_not_sent_for_ever(server):
    async with connect(server.url, "Ann") as ann:
        with pytest.raises(Refusal, match="too large"):
            await ann.create_duel("x" * 100_000)

        assert (await ann.create_duel()).seat == 0


def test_the_example_in_the_docs_plays_a_duel(server):
    page = (Path(__file__).parents[3] / "docs/program/library.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]

    done = subprocess.run(
        [sys.executable, "-c", example.replace("ws://127.0.0.1:8765", server.url)],
        capture_output=True,
        text=True,
        check=True,
    )

    assert done.stdout.startswith("Result(")


async def test_a_removed_member_has_no_seat(server):
    async with connect(server.url, "Ann") as ann, connect(server.url, "Bob") as bob:
        island = await ann.create_island()
        guest = await bob.join(island.code)
        seq = await island.act(Remove(bob.name))

        async for update in guest.updates():
            if update.seq == seq:
                break

        assert (island.seat, guest.seat) == (0, None)
