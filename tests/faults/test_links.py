"""The link breaks, and the client knows it at once."""

import asyncio
import signal

import pytest

from fowlplay_client import AddAnimal, Fire, Move, Refusal, Resign, Turn
from tests.faults.rig import play, start_duel, until
from tests.support.relay import DOWN, UP
from tests.support.scripts import SAMPLE_ISLAND

pytestmark = pytest.mark.long


@pytest.fixture
async def relay(rig, server):
    return await rig.relay(server.port)


async def lose(relay, direction, request):
    """The request, or only its answer, vanishes, and then the link is cut."""
    relay.dropped[direction] = 0
    relay.drop(direction)
    asking = asyncio.create_task(request)
    await until(lambda: relay.dropped[direction])
    assert not asking.done()
    relay.cut()
    relay.restore()
    return await asking


@pytest.mark.parametrize("direction", [UP, DOWN])
async def test_a_request_in_limbo_happens_exactly_once(rig, server, relay, direction):
    ann, bob = await rig.client(relay, f"Limbo {direction}"), await rig.client(server, "Bob")

    island = await lose(relay, direction, ann.create_island(public=True, cats=[[3, 5], [4, 1]]))
    await lose(relay, direction, island.act(AddAnimal("Duck", 0, 0, "RRRR")))
    duel, _ = await start_duel(ann, bob)
    seq = await lose(relay, direction, duel.act(Move()))

    assert [r.room for r in await bob.rooms() if ann.name in r.players] == [island.code]
    assert [animal.name for animal in island.state.animals] == ["Duck"]
    assert [update.seq for update in await bob.history(duel.code, after=2)] == [seq]
    assert duel.state.chickens[0].col == 2


async def test_lines_pasted_on_a_slow_link_are_all_taken_in_order(rig, relay):
    ann = await rig.terminal("island", "host", "--server", relay.url, *SAMPLE_ISLAND)
    await ann.sees("Waiting for the start")

    relay.stall()
    ann.type("add Duck 1,1", "add Hen 0,0 UUUU", "start", "help")
    await ann.sees("Add an animal")
    relay.restore()

    await ann.sees("No moves yet for Duck")
    assert "brings Hen" in ann.text


async def test_a_room_left_while_the_link_is_down_stays_left(rig, server, relay):
    ann, bob = await rig.duel(relay, server)

    await lose(relay, UP, ann.leave())

    await asyncio.sleep(0.3)  # past the notice of the cut itself
    await until(lambda: bob.away_ms(0))
    assert not ann.connected


async def test_the_library_never_plays_the_next_action_for_the_lost_one(rig, server, relay):
    ann, bob = await rig.duel(relay, server)
    relay.stall()
    first = asyncio.create_task(ann.act(Move()))
    await asyncio.sleep(0)

    with pytest.raises(Refusal, match="still on its way"):
        await ann.act(Turn("down"))
    relay.cut()
    relay.restore()
    await first

    await play(bob, Fire())
    assert (bob.state.chickens[0].col, bob.state.chickens[0].facing) == (2, "right")


async def test_a_line_typed_behind_a_stalled_one_is_not_played_for_any_turn(rig, server, relay):
    ann, bob = await rig.terminal_duel(relay, server)
    relay.stall(DOWN)
    ann.type("move")
    await play(bob, Fire())  # so it is her turn again by the time that she hears anything
    ann.type("down")

    await ann.sees("still on its way")
    relay.restore()

    await ann.sees("Your turn")
    ann.type("move")
    await ann.sees("moves to 0,4")


async def test_a_key_pressed_behind_a_stalled_one_is_not_played_for_any_turn(rig, server, relay):
    screen, bob = await rig.screen_duel(relay, server)
    async with screen as ann:
        await ann.sees("YOUR TURN")
        relay.stall()
        await ann.press("right", "down")
        await ann.sees("still on its way")
        relay.cut()
        relay.restore()

        await play(bob, Fire())
        await ann.sees("YOUR TURN", "turn 3")
        await ann.press("right")
        await ann.sees("moves to 0,4")


async def test_a_closed_terminal_is_away_with_a_countdown_and_is_offered_its_game(rig, server):
    ann, bob = await rig.terminal_duel(server, server)
    fan = await rig.terminal("watch", bob.code, "--server", server.url)
    await fan.sees("'s turn")

    await ann.close()

    assert 30 < int((await fan.sees(r"is away, with (\d+) s to come back"))[1]) <= 60
    again = await rig.terminal(home=ann.home)
    await again.sees(r"1\. resume +\w+: YOUR TURN")
    again.type("1")
    await again.sees("Your turn")
    await fan.sees("is back")
    again.type("move")
    await until(lambda: bob.my_turn)


async def test_the_queue_gives_no_second_game_and_its_match_is_rated_once_through_crashes(rig):
    server = await rig.server()
    ann, bob, cy = [await rig.client(server, name) for name in ("Ann", "Bob", "Cy")]
    invite = await cy.create_duel()
    waiting = asyncio.create_task(ann.quick_match())
    while not await server.metric("fowlplay_queued"):
        await asyncio.sleep(0.01)

    await ann.join(invite.code)

    with pytest.raises(Refusal, match="another game"):
        await waiting
    assert await server.metric("fowlplay_queued") == 0

    # The others still find each other, though one of them waits through a restart.
    relay = await server.relay()
    waiting = asyncio.create_task((await rig.client(relay, "Di")).quick_match())
    await server.stop(signal.SIGKILL)
    await server.start()
    duel = await (await rig.client(server, token=bob.token)).quick_match()
    assert (await waiting).code == duel.code

    for room in sorted([duel, await waiting], key=lambda room: room.seat):
        await until(lambda room=room: room.my_turn)
        await room.act(Move())

    # A result that is acknowledged just before a crash is rated, and only once.
    await (await waiting).act(Resign())
    await server.stop(signal.SIGKILL)
    await server.start()
    await (await waiting).act(Resign())
    ratings = await (await rig.client(server)).leaderboard()
    assert [(r.name, r.wins, r.losses) for r in ratings] == [("Bob", 1, 0), ("Di", 0, 1)]


async def test_plain_mode_offers_a_seeker_under_other_rules(rig, server):
    seeking = asyncio.create_task((await rig.client(server, "Bob")).quick_match(None, "eggs"))
    ann = await rig.terminal("match", "--server", server.url, "--rules", "fuse")
    await ann.sees("Somebody is waiting under egg rules. Type eggs")

    ann.type("eggs")

    await ann.sees(f"in room {(await seeking).code}")


async def test_plain_mode_says_when_the_win_can_be_claimed(rig):
    server = await rig.server("--away-seconds", "2")
    ann, bob = await rig.terminal_duel(server, server)
    await bob.unwatch()
    await ann.sees("Claim the win, or wait. Type claim")

    ann.type("claim")

    await ann.sees("did not come back")
