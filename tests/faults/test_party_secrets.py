"""Hidden cats and routes that are not yet walked, which nobody else may see."""

import msgpack

from fowlplay_client import AddAnimal, PlaceCats, PlanRoute, Start
from tests.faults.rig import until

CATS = [[8, 1], [0, 2]]
ROUTE = "UDLRDURL"


async def test_a_rival_a_late_spectator_and_the_history_get_no_hidden_cat_route_or_seed(rig):
    server = await rig.server()
    ann, rival = await rig.client(server), await rig.wire(server, "Bob")
    keeper = await rig.client(server, "Kim")
    slow = {"tick_ms": 10_000, "public": True}
    island = await ann.create_island(cats=CATS, steps=8, hidden_cats=True, **slow)
    party = await ann.create_party(fill_to=3, **slow)
    for room in (island, party):
        await rival.ask("join", room=room.code)
    keepers = await keeper.join(party.code)
    await island.act(AddAnimal("Duck", 4, 4, ROUTE))
    await island.act(Start())
    await party.act(Start())
    await party.act(PlanRoute(1, ROUTE))
    await keepers.act(PlaceCats(1, CATS))
    late = await rig.wire(server, "Cy")

    async def look_everywhere():
        for wire, enter in (rival, "join"), (late, "watch"):
            for room in (island, party):
                for request in (enter, "peek", "history"):
                    assert (await wire.ask(request, room=room.code, after=0))["type"] == "ok"
            assert (await wire.ask("list"))["rooms"]

    await look_everywhere()
    own = {"kind": "plan_route", "round": 1, "moves": "LLLLLLLL"}
    await rival.ask("act", room=party.code, action=own)
    await until(lambda: party.state.stage == "walking")
    await look_everywhere()

    ((saved,),) = server.stored("SELECT saved FROM latest WHERE code = ?", party.code)
    seed = msgpack.unpackb(saved, strict_map_key=False)["seed"]
    secrets = [*map(str, CATS), ROUTE[:4], seed, own["moves"]]
    for wire, its_own in (rival, [own["moves"]]), (late, []):
        heard = repr([msgpack.unpackb(message) for message in wire.heard])
        assert "Duck" in heard and "walk_began" in heard and "[4, 8]" in heard
        assert [secret for secret in secrets if secret in heard] == its_own
