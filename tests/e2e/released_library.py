"""Plays through the client library. `test_released_client.py` runs it with the release's Python.

Usage: released_library.py SCENARIO URL
"""

import asyncio
import sys

from fowlplay_client import (
    AddAnimal,
    Draw,
    Move,
    PlaceCats,
    PlanRoute,
    Refusal,
    Resign,
    Start,
    Turn,
    connect,
)


async def until(room, is_so):
    """Reads the room's news, which makes the library decode all of it, until `is_so()`."""
    news = room.news()
    while not is_so():
        await anext(news)


async def to_the_end(*rooms):
    for room in rooms:
        await until(room, lambda room=room: room.state.phase == "over")


async def duel(ann, bob, cy):
    assert "fried" in [breed.name for breed in (await ann.info()).breeds]
    first = await ann.create_duel("fried", seat=0, public=True)
    async for rooms in cy.lobby():
        if first.code in [room.room for room in rooms]:
            break
    second = await bob.join(first.code, "rubber")
    watched = await cy.watch(first.code)
    await until(first, lambda: first.my_turn)
    try:
        await first.act(Turn("right"))
    except Refusal as refusal:
        assert refusal.code == "illegal_action"
    else:
        raise AssertionError("a turn to the way it already faces was taken")
    await first.act(Move())
    await first.say("good luck")
    await until(second, lambda: second.my_turn and second.chat)
    assert [line.text for line in second.chat] == ["good luck"]
    await second.act(Resign())
    await to_the_end(first, watched)
    assert first.state == watched.state == (await cy.history(first.code))[-1].state
    assert first.state.result.winner == 0

    offered = await ann.rematch(first.code)
    await until(second, lambda: second.rematch)
    taken = await bob.rematch(first.code)
    await until(offered, lambda: offered.state.phase == "playing")
    assert (taken.code, taken.seat) == (offered.code, 0)
    await taken.act(Move())
    await until(offered, lambda: offered.my_turn)
    await offered.act(Draw())
    await taken.act(Draw())
    await to_the_end(offered)
    assert offered.state.result.winner is None


async def computer(ann, bob, cy):
    room = await ann.create_duel(opponent="computer", level="easy", seat=0)
    assert (await room.hint()).action in room.state.legal
    await room.act(Move())
    await until(room, lambda: room.my_turn)
    await room.act(Resign())
    assert [page async for page in ann.review(room.code)]


async def quick_match(ann, bob, cy):
    rooms = await asyncio.gather(ann.quick_match(), bob.quick_match())
    for room in sorted(rooms, key=lambda room: room.seat) * 2:
        await until(room, lambda room=room: room.my_turn)
        await room.act(Move())
    await rooms[1].act(Resign())
    await to_the_end(*rooms)

    best, worst = await cy.leaderboard()
    assert (best.name, worst.name) == ("Ann", "Bob")
    assert best.rating > 1500 > worst.rating
    assert [game.room for game in (await ann.record()).games] == [rooms[0].code]


async def island(ann, bob, cy):
    host = await ann.create_island(size=9, cats=[(3, 5), (4, 1)], tick_ms=0)
    guest = await bob.join(host.code)
    await host.act(AddAnimal("Duck", 1, 1, "DDDD"))
    await guest.act(AddAnimal("Turtle", 5, 5, "URRR"))
    await host.act(Start())
    await to_the_end(host, guest)
    assert [animal.fate for animal in guest.state.animals] == ["eaten", "escaped"]
    assert (await cy.watch()).state.animals


async def party(ann, bob, cy):
    host = await ann.create_party(rounds=1, tick_ms=0)
    guest = await bob.join(host.code)
    await host.act(Start())
    await until(guest, lambda: guest.state.phase == "playing")
    for room in (host, guest):
        keeps_cats = room.state.keeper == room.seat
        now = room.state.round
        await room.act(PlaceCats(now, [(0, 0), (8, 0)]) if keeps_cats else PlanRoute(now, "U" * 8))
    await to_the_end(host, guest)
    assert host.state == guest.state == (await cy.history(host.code))[-1].state


async def main(scenario, url):
    async with (
        asyncio.timeout(30),
        connect(url, "Ann") as ann,
        connect(url, "Bob") as bob,
        connect(url, "Cy") as cy,
    ):
        await globals()[scenario](ann, bob, cy)
    async with connect(url, "", token=ann.token) as again:
        assert (again.player, again.name) == (ann.player, "Ann")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
