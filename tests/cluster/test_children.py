"""A parent room and its children work wherever each of them is."""

from tests.cluster.rig import eventually
from tests.faults.rig import until
from tests.support.toy_games import WITH_TOYS


async def test_a_series_goes_on_when_its_node_stops_and_its_child_is_on_another(cluster):
    first, second = await cluster.nodes(2, games=WITH_TOYS)
    ann, bob = await cluster.wire(second, "Ann"), await cluster.wire(second, "Bob")
    opener = await cluster.wire(first)
    await opener.ask("hello", protocol=1, name="", token=ann.welcome["token"])
    series = (await opener.ask("create", game="series"))["room"]
    await bob.ask("join", room=series)

    async def state_with(games):
        async def look():
            state = (await ann.ask("history", room=series))["updates"][-1]["state"]
            return (len(state["games"]) == games or state["phase"] == "over") and state

        return await eventually(look)

    async def bob_wins(game):
        for ply, (player, grains) in enumerate([(ann, 3), (bob, 2)]):
            action = {"kind": "take", "grains": grains}
            assert (await player.ask("act", room=game, action=action, ply=ply))["type"] == "ok"

    (game,) = (await state_with(1))["games"]
    first.manager.waiting.add(game)  # so that the child alone goes to the other node
    first.manager._evict(first.manager.rooms[game])
    await until(lambda: game in second.manager.rooms)
    assert series in first.manager.rooms
    await bob_wins(game)
    _, game = (await state_with(2))["games"]

    await first.stop()
    await bob_wins(game)
    state = await state_with(3)
    assert (state["phase"], state["wins"], len(state["games"])) == ("over", [1, 1], 2)
