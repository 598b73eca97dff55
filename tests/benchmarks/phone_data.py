"""Counts the bytes that one phone receives in a round of a tournament of 128."""

import asyncio
import shutil
import tempfile
from pathlib import Path
from random import Random

from fowlplay_client import Resign, Start, Turn
from tests.faults.rig import until
from tests.support.relay import DOWN
from tests.web.browsers import WebRig, join

ENTRANTS = 128
PHONE = "Phone"


async def duel_with_the_phone(page, duel):
    """Both only turn on the spot, so the duel runs to its limit."""
    while duel.state.phase != "over":
        ply = duel.state.ply
        way = ("up", "down")[ply // 2 % 2]
        if duel.my_turn:
            await duel.act(Turn(way))
        else:
            await page.keyboard.press(f"Arrow{way.title()}")
            await asyncio.sleep(0.3)
    return duel.state.ply


async def play_round(page, clients, tournament, is_measured):
    """Returns the turns of the phone's duel."""
    turns, number = 0, tournament.state.round
    for board, pairing in enumerate(tournament.state.pairings):
        name = next(name for name in pairing.players if name != PHONE)
        duel = await clients[name].join(pairing.room)
        if is_measured and PHONE in pairing.players:
            turns = await duel_with_the_phone(page, duel)
        else:
            await duel.act(Resign())
        while is_measured and not tournament.state.pairings[board].result:
            await asyncio.sleep(0.02)
    await until(lambda: tournament.state.round > number)
    return turns


async def main():
    rng = Random(1)
    names = ["".join(rng.choices("aeioubdhklmnrst", k=14)).title() for _ in range(ENTRANTS - 1)]
    with tempfile.TemporaryDirectory() as folder:
        async with WebRig(Path(folder)) as web:
            await web.launch(shutil.which("chromium"))
            server = await web.server("--no-limits")
            host = await web.client(server, "Teacher")
            tournament = await host.create_tournament(rules="classic", pause_seconds=5)
            relay = await server.relay()
            page = await web.page(relay, f"#{tournament.code}")
            await join(page, PHONE)
            clients = {}
            for name in names:  # they do not follow the tournament, which would fill this core
                wire = await web.wire(server, name)
                await wire.ask("join", room=tournament.code)
                await wire.socket.close()
                clients[name] = await web.client(server, name, wire.welcome["token"])
            await tournament.act(Start())
            await until(lambda: tournament.state.round)
            await play_round(page, clients, tournament, is_measured=False)
            await asyncio.sleep(2)  # the round's opening is counted at its end, with the next
            before, seq = relay.carried[DOWN], tournament.seq
            turns = await play_round(page, clients, tournament, is_measured=True)
            await asyncio.sleep(2)
            kb, updates = (relay.carried[DOWN] - before) / 1000, tournament.seq - seq
            print(f"The phone received {kb:.0f} KB: {updates} updates, and {turns} turns.")


if __name__ == "__main__":
    asyncio.run(main())
