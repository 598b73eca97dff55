"""The cases in which one client makes a room send, beside a classmate on a slow link.

Each sets a room up, and returns the requests that are then repeated as fast as they are answered.
"""

import asyncio
import time
from contextlib import suppress

from .bystander import play
from .client import Client, Refused, connect
from .playing import ANIMALS, insist, open_duel, resign, take_turn
from .trial import CLASS_SIZE, SCHOOL, repeat

BYTES_A_SECOND = 125_000


class SlowClient(Client):
    """A client behind a link of 1 Mbit/s, with a buffer that never drops anything."""

    received = _free_at = 0

    def data_received(self, data):
        loop = asyncio.get_running_loop()
        self.received += len(data)
        for start in range(0, len(data), 1400):
            packet = data[start : start + 1400]
            self._free_at = max(self._free_at, loop.time()) + len(packet) / BYTES_A_SECOND
            self._packets.append(packet)
            loop.call_at(self._free_at, self._deliver)

    def connection_made(self, transport):
        super().connection_made(transport)
        self._packets = []

    def _deliver(self):
        super().data_received(self._packets.pop(0))


async def beside(set_up, trial):
    slow = await connect(trial.port, SCHOOL, kind=SlowClient)
    eve, rival = await connect(trial.port, SCHOOL), await connect(trial.port, SCHOOL)
    flood = await set_up(trial, slow, eve)
    await slow.ask("ping")
    await asyncio.sleep(1)  # so that setting up is not counted
    before, began, results = slow.received, time.monotonic(), []

    async def duel():
        stop = asyncio.create_task(asyncio.sleep(2 * trial.seconds))
        results.extend(await play([slow, rival], stop))

    await trial.measure(repeat(flood), during=duel())
    (turns, lost), rate = results, (slow.received - before) / (time.monotonic() - began)
    trial.misses += ["slow link's clock"] * (lost > 0)
    return (
        f"the slow link lost {lost:.0f} ms in {len(turns)} turns, the longest {turns[-1]:.0f} ms,"
        f" and carried {rate / 1000:.0f} KB/s"
    )


async def _full_room(trial, slow, game, members, host=None, **options):
    host = host or await connect(trial.port, SCHOOL)
    room = (await host.ask("create", game=game, options=options)).room
    await slow.ask("join", room=room)
    others = [await connect(trial.port, SCHOOL) for _ in range(members - 2)]
    for member in others:
        await insist(member, "join", room=room)
    return room, host, others


def _in_turn(client, room, *requests):
    """A request is its type, or the fields of an action."""

    async def flood():
        for each in requests:
            fields = {"type": each} if isinstance(each, str) else {"type": "act", "action": each}
            await client.ask(room=room, **fields)

    return flood


async def sitting_out(trial, slow, eve):
    room, host, _ = await _full_room(trial, slow, "tournament", CLASS_SIZE)
    await eve.ask("join", room=room)
    await host.ask("act", room=room, action={"kind": "start"})
    return _in_turn(eve, room, {"kind": "sit_out"}, {"kind": "sit_out", "on": False})


async def withdrawing(trial, slow, eve):
    room, host, _ = await _full_room(trial, slow, "tournament", CLASS_SIZE)
    await eve.ask("join", room=room)
    await host.ask("act", room=room, action={"kind": "start"})
    return _in_turn(eve, room, "leave", "join")


async def joining_a_party(trial, slow, eve):
    room, *_ = await _full_room(trial, slow, "party", 29)
    return _in_turn(eve, room, "join", "leave")


async def joining_an_island(trial, slow, eve):
    """A large state and few viewers, so that each gets much of the flood."""
    host = await connect(trial.port, SCHOOL)
    room = (await host.ask("create", game="island", options={"cats": [[3, 5], [4, 1]]})).room
    animal = {"kind": "add_animal", "row": 0, "col": 0, "moves": "RRRR"}
    for number in range(ANIMALS):
        await insist(host, "act", room=room, action=animal | {"name": f"Animal {number}"})
    await slow.ask("join", room=room)
    return _in_turn(eve, room, "join", "leave")


async def _with_approval(trial, slow):
    room, host, _ = await _full_room(trial, slow, "tournament", CLASS_SIZE)
    await host.ask("act", room=room, action={"kind": "set_entry", "entry": "approve"})
    return room


async def applying(trial, slow, eve):
    return _in_turn(eve, await _with_approval(trial, slow), "join", "leave")


async def applying_under_new_names(trial, slow, eve):
    room = await _with_approval(trial, slow)

    async def flood():
        with await connect(trial.port, SCHOOL) as applicant:
            await _in_turn(applicant, room, "join", "leave")()

    return flood


async def hosting(trial, slow, eve):
    room, *_ = await _full_room(trial, slow, "tournament", CLASS_SIZE, host=eve)
    return _in_turn(eve, room, *({"kind": "set_entry", "entry": e} for e in ("closed", "open")))


async def watching(trial, slow, eve):
    room, _, others = await _full_room(trial, slow, "tournament", CLASS_SIZE)
    for member in others:  # each is then listed in every notice of presence
        member.close()
    return _in_turn(eve, room, "watch", "leave")


async def chatting(trial, slow, eve):
    room, *_ = await _full_room(trial, slow, "tournament", CLASS_SIZE)

    async def flood():
        with await connect(trial.port, SCHOOL) as speaker:
            for _ in range(20):
                await speaker.ask("say", room=room, text="\N{CHICKEN}" * 200)

    return flood


async def duelling(trial, slow, eve):
    """The classmate watches two players who take turns as fast as they can."""
    pair = [eve, await connect(trial.port, SCHOOL)]

    async def flood():
        room = await open_duel(pair)
        await slow.ask("watch", room=room)
        with suppress(Refused):
            while (await take_turn(pair, room)).phase == "playing":
                pass

    return flood


async def offering_rematches(trial, slow, eve):
    room = await open_duel([eve, slow])
    await resign(eve, room)

    async def flood():
        await eve.ask("leave", room=(await eve.ask("rematch", room=room)).room)

    return flood


async def changing_the_lobby(trial, slow, eve):
    for _ in range(99):
        room = (await eve.ask("create", game="duel", options={"public": True})).room
    await slow.ask("lobby")
    return _in_turn(eve, room, "leave", "join")


FLOODS = [
    sitting_out,
    withdrawing,
    joining_a_party,
    joining_an_island,
    applying,
    applying_under_new_names,
    hosting,
    watching,
    chatting,
    duelling,
    offering_rematches,
    changing_the_lobby,
]
