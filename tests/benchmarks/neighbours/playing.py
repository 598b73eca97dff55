"""Plays the games that the cases need."""

import asyncio
import itertools

from .client import Refused

ANIMALS = 200


async def insist(client, type, **fields):
    """Asks until the request is no longer refused for a rate or for being busy."""
    while True:
        try:
            return await client.ask(type, **fields)
        except Refused as refusal:
            if refusal.code not in ("rate_limited", "unavailable"):
                raise
            await asyncio.sleep(0.1)


def spin(ply):
    """Returns an action that is always legal. Sixty of them end a classic duel."""
    return {"kind": "turn", "direction": ("up", "down")[ply // 2 % 2]}


async def open_duel(pair, **options):
    room = (await pair[0].ask("create", game="duel", options=options)).room
    await pair[1].ask("join", room=room)
    await pair[0].until(room, lambda state: state.phase != "waiting")
    return room


async def take_turn(pair, room, action=None):
    """Takes the next turn, and returns the state once both players have it."""
    ply = pair[0].states[room].ply
    await pair[ply % 2].ask("act", room=room, ply=ply, action=action or spin(ply))
    for player in pair:
        state = await player.until(room, lambda state: state.ply > ply or state.phase == "over")
    return state


async def resign(player, room):
    await player.ask("act", room=room, action={"kind": "resign"})


async def play_short_duel(pair, seed, turns):
    """Plays a duel that differs from the other seeds', and resigns it."""
    room = await open_duel(pair)
    for ply in range(turns):
        await take_turn(pair, room, {"kind": "move" if seed >> ply % 5 & 1 else "fire"})
    await resign(pair[0], room)
    await pair[1].until(room, lambda state: state.phase == "over")
    return room


async def walk_island(host):
    """Fills an island with animals that pace up and down, and walks it to its end."""
    options = {"size": 12, "steps": 64, "tick_ms": 0}
    created = await insist(host, "create", game="island", options=options)
    row = min({2, 3, 4} - {row for row, _ in created.state.cats})
    animal = {"kind": "add_animal", "row": row, "col": 3, "moves": "RL" * 32}
    for number in range(ANIMALS):
        await insist(host, "act", room=created.room, action=animal | {"name": f"Animal {number}"})
    await insist(host, "act", room=created.room, action={"kind": "start"})
    await host.until(created.room, lambda state: state.phase == "over")
    return created.room


async def play_party(host, on_round=lambda: None):
    """Plays a party with 29 computer players and no pauses, to its end."""
    options = {"tick_ms": 0, "fill_to": 30}
    room = (await insist(host, "create", game="party", options=options)).room
    await insist(host, "act", room=room, action={"kind": "start"})
    played = 0

    def wants_a_choice(state):
        return state.phase == "over" or (state.stage == "planning" and state.round > played)

    while (state := await host.until(room, wants_a_choice)).phase != "over":
        played = state.round
        if state.keeper == 0:
            squares = map(list, itertools.product(range(2, 7), repeat=2))
            action = {"kind": "place_cats", "cats": [s for s in squares if s not in state.safe][:2]}
        else:
            action = {"kind": "plan_route", "moves": ("UD" * state.steps)[: state.steps]}
        await insist(host, "act", room=room, action=action | {"round": played})
        on_round()
    return room


async def play_computer(player, level, choose, breed=None):
    """Plays a duel under egg rules to its end. `choose` is given the room and the ply."""
    options = {"opponent": "computer", "level": level, "rules": "eggs"}
    room = (await insist(player, "create", game="duel", options=options, breed=breed)).room
    ply = 0

    def wants_a_turn(state):
        return state.phase == "over" or state.ply >= ply

    while (await player.until(room, wants_a_turn)).phase != "over":
        await insist(player, "act", room=room, ply=ply, action=await choose(room, ply))
        ply += 2


async def review(player, room, ply=0):
    """Reads a review from that ply on. As the library does, it asks again if refused."""
    while ply is not None:
        try:
            ply = (await player.ask("review", room=room, ply=ply)).next
        except Refused as refusal:
            if refusal.code not in ("rate_limited", "unavailable"):
                raise
            await asyncio.sleep(1)


async def read_history(reader, room):
    after, more = 0, True
    while more:
        page = await reader.ask("history", room=room, after=after)
        after, more = page.updates[-1].seq, page.more
