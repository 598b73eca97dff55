"""Real games of every kind load from a file, and whatever loads can be shown."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest

from fowlplay_client import Abort, AddAnimal, DuelState, PartyState, Start, connect
from fowlplay_client.games import load_recording
from fowlplay_client.games.duel.panel import card
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.duel.text import describe_duel
from fowlplay_client.games.island.panel import animal_list
from fowlplay_client.games.island.picture import IslandPicture
from fowlplay_client.games.island.plain import describe_walk
from fowlplay_client.games.party.picture import PartyPicture
from fowlplay_client.session.recording import Recording, save
from fowlplay_protocol.narration import narrate, sentence

pytestmark = pytest.mark.long


async def duel(client):
    room = await client.create_duel(opponent="computer", level="easy", rules="eggs")
    async for _ in room.updates():
        if room.my_turn:
            await room.act(room.state.legal[room.state.ply // 2 % len(room.state.legal)])
    return room


async def aborted_duel(client):
    await (room := await client.create_duel()).act(Abort())
    return room


async def island(client):
    room = await client.create_island(cats=[(3, 5), (4, 1)], tick_ms=0)
    for name, moves in {"Duck": "DDDD", "Hen": "UUUU"}.items():
        await room.act(AddAnimal(name, 1, 1, moves))
    await room.act(Start())
    return room


async def party(client):
    room = await client.create_party(rounds=1, plan_seconds=5, tick_ms=0)
    await room.act(Start())
    return room


def show(recording):
    """Does what the two kinds of replay do with each frame."""
    for update in recording.frames:
        state = update.state
        for event in update.events:
            narrate(event, state)
        if isinstance(state, DuelState):
            describe_duel(state, None), card(state, 0, None, 23), card(state, 1, None, 23)
            picture = DuelPicture(state, None, update.events)
            assert not state.result or sentence("result", state)
        else:
            describe_walk(state), animal_list(state, None)
            picture = (PartyPicture if isinstance(state, PartyState) else IslandPicture)(state)
        if isinstance(state, PartyState) and state.phase == "over":
            sentence("result", state)
        picture.draw(45, 14)


def places_in(value, path=()):
    """Yields the path to every field of a JSON value, and to the first entry of every list."""
    keys = value if isinstance(value, dict) else [0] if value and isinstance(value, list) else []
    for key in keys:
        yield (*path, key)
        yield from places_in(value[key], (*path, key))


@pytest.mark.parametrize("play", [duel, aborted_duel, island, party])
async def test_a_real_game_loads_and_no_changed_field_breaks_its_replay(server, tmp_path, play):
    async with connect(server.url, "Ann") as client:
        room = await play(client)
        while room.state.phase != "over":
            await anext(room.news())
        recording = Recording(room.code, await client.history(room.code))
    save(recording, file := tmp_path / "replay.json")

    assert load_recording(file) == recording

    content = json.loads(file.read_bytes())
    by_events = {str([e["kind"] for e in u["events"]]): u for u in content["updates"]}
    for update in list(by_events.values())[-4:]:
        for *parents, key in list(places_in(update)):
            holder = reduce(getitem, parents, update)
            original = holder[key]
            for holder[key] in (None, 0, -1, 10**12, "", "?", []):
                file.write_text(json.dumps(content | {"updates": [update]}))
                changed = None
                with suppress(ValueError):
                    changed = load_recording(file)
                if changed:
                    show(changed)
            holder[key] = original
