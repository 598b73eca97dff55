"""A tournament works through any node, and outlives the one that owns it."""

import pytest

from fowlplay_client import Admit, Remove, Resign, Start
from tests.cluster.rig import insist
from tests.faults.rig import until

pytestmark = pytest.mark.long


async def test_a_tournament_goes_on_with_the_same_round_when_its_node_stops(cluster):
    first, second = await cluster.nodes(2)
    opener = await cluster.wire(first, "Host")
    options = {"pause_seconds": 0, "entry": "approve", "rounds": 2}
    code = (await opener.ask("create", game="tournament", options=options))["room"]
    host = await (await cluster.client(second, "", token=opener.welcome["token"])).join(code)
    clients = {name: await cluster.client(second, name) for name in ("Ann", "Bob", "Cy", "Di")}
    rooms = [await client.join(code) for client in clients.values()]
    for name in await host.applicants():
        await host.act(Admit(name))
    await host.act(Start())
    await until(lambda: host.state.round == 1)
    assert [room.seat for room in rooms] == [1, 2, 3, 4]
    done, moved = host.state.pairings

    async def resign(pairing):
        duel = await insist(clients[pairing.players[1]].join, pairing.room)
        await insist(duel.act, Resign())

    await resign(done)
    first.manager.waiting.add(moved.room)  # so that this duel alone goes to the other node
    first.manager._evict(first.manager.rooms[moved.room])
    await until(lambda: moved.room in second.manager.rooms)
    await host.act(Remove(moved.players[1]))
    await until(lambda: host.state.round == 2)
    shown, bye = host.state.pairings

    await first.stop()
    await resign(shown)
    await until(lambda: host.state.phase == "over")
    assert [(p.room, p.players) for p in host.state.pairings] == [
        (shown.room, shown.players),
        (None, bye.players),
    ]
    assert [line.points for line in host.state.standings] == [2, 1, 1]
    assert len((await rooms[0].scorecard(done.players[0])).rounds) == 2
    assert await cluster.query("SELECT count(*) FROM rooms WHERE game = 'duel'") == [(3,)]
