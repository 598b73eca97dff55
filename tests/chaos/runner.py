"""Plays games through a relay, cuts links and kills servers, and then audits the result."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from statistics import median

from tests.chaos import audit
from tests.chaos.pace import BURST_SECONDS, Pace
from tests.chaos.players import Bots
from tests.support.relay import DOWN, Relay


@dataclass(frozen=True)
class Plan:
    duels: int = 200
    islands: int = 20
    kills: int = 100
    tournaments: int = 6
    seed: int = 0  # fixes the mix of games; timing still makes each run different
    tick_ms: int = 200
    least_uptime: float = 3  # an island's countdown after a restart, so that kills meet ticks
    seconds_to_finish: float = 120
    clock: dict | None = None  # in place of the default


@dataclass
class Outcome:
    observers: list
    errors: list
    log: audit.Log | None = None
    cuts: int = 0
    retries: list = field(default_factory=list)
    injected: Counter = field(default_factory=Counter)
    in_flight: list[int] = field(default_factory=list)  # actions, at each kill
    unfinished: list[int] = field(default_factory=list)  # games, at each kill

    def faults(self):
        return audit.faults(self.observers, self.log) | {"refusals and errors": len(self.errors)}

    def figures(self):
        return {
            **self.injected,
            "links cut": self.cuts,
            "refused as unavailable, and tried again": len(self.retries),
            "fewest unfinished games at a kill": min(self.unfinished),
            "fewest actions in flight at a kill": min(self.in_flight),
            "median actions in flight at a kill": median(self.in_flight),
            **audit.coverage(self.observers, self.log),
        }


async def run(plan, servers, on_kill=lambda outcome: None):
    rng = Random(plan.seed)
    pace = Pace(rng)
    try:
        await servers.start()
        async with Relay(servers.port) as relay, Bots(relay.url, pace, rng, plan.clock) as bots:
            outcome = Outcome(bots.observers, bots.errors, retries=bots.retries)
            await bots.start(plan.duels, plan.islands, plan.tick_ms)
            await bots.start_tournaments(plan.tournaments, rounds=min(1 + plan.kills // 2, 100))
            for number in range(plan.kills):
                next_fault_at = time.monotonic() + plan.least_uptime
                await _until(lambda: bots.share_connected() >= 0.8, 10)
                pace.step_to((number + 0.3) / plan.kills)
                outcome.cuts += await _cut_links(relay, rng)
                await asyncio.sleep(next_fault_at - time.monotonic())

                pace.step_to((number + 1) / plan.kills)
                await asyncio.sleep(rng.uniform(0.2, 0.8) * BURST_SECONDS)
                await _until(bots.in_flight, BURST_SECONDS)
                outcome.in_flight.append(bots.in_flight())
                outcome.unfinished.append(bots.unfinished())
                outcome.injected[await servers.inject_fault()] += 1
                await servers.start()
                on_kill(outcome)
            pace.step_to(float("inf"))
            await _until(lambda: all(task.done() for task in bots.tasks), plan.seconds_to_finish)
            await servers.stop()  # what the audit reads has to come from the disk
        await servers.start()
        outcome.log = await audit.read_log(f"ws://127.0.0.1:{servers.port}", bots.observers)
        return outcome
    finally:
        await servers.close()


async def _cut_links(relay, rng):
    """Cuts some links. It delays replies first, so that those to applied actions are lost."""
    relay.stall(DOWN)
    await asyncio.sleep(rng.uniform(0.5, 1) * BURST_SECONDS)
    cuts = relay.cut_random(rng, 1 + len(relay.links) // 10)
    relay.restore()
    return cuts


async def _until(condition, most_seconds):
    """Waits for a condition. A time-out is no error, since the audit finds unfinished work."""
    give_up_at = time.monotonic() + most_seconds
    while not condition() and time.monotonic() < give_up_at:
        await asyncio.sleep(min(0.02, most_seconds / 100))
