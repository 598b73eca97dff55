"""The run itself: games through a relay, cut links and kills, and then the audit."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from statistics import median

from tests.chaos import audit
from tests.chaos.pace import RUSH_SECONDS, Pace
from tests.chaos.players import Crowd
from tests.support.relay import DOWN, Relay


@dataclass(frozen=True)
class Plan:
    duels: int = 200
    islands: int = 20
    kills: int = 100
    seed: int = 0  # fixes the mix of games; timing still makes each run different
    tick_ms: int = 200
    least_uptime: float = 3  # an island's countdown after a restart, so that kills meet ticks
    seconds_to_finish: float = 120
    clock: dict | None = None  # in place of the default


@dataclass
class Outcome:
    witnesses: list
    errors: list
    log: audit.Log | None = None
    cuts: int = 0
    retries: list = field(default_factory=list)
    blows: Counter = field(default_factory=Counter)
    in_flight: list[int] = field(default_factory=list)  # actions, at each kill
    unfinished: list[int] = field(default_factory=list)  # games, at each kill

    def faults(self):
        return audit.faults(self.witnesses, self.log) | {"refusals and errors": len(self.errors)}

    def figures(self):
        return {
            **self.blows,
            "links cut": self.cuts,
            "refused as unavailable, and tried again": len(self.retries),
            "fewest unfinished games at a kill": min(self.unfinished),
            "fewest actions in flight at a kill": min(self.in_flight),
            "median actions in flight at a kill": median(self.in_flight),
            **audit.exposure(self.witnesses, self.log),
        }


async def run(plan, victim, on_kill=lambda outcome: None):
    rng = Random(plan.seed)
    pace = Pace(rng)
    try:
        await victim.start()
        async with Relay(victim.port) as relay, Crowd(relay.url, pace, rng, plan.clock) as crowd:
            outcome = Outcome(crowd.witnesses, crowd.errors, retries=crowd.retries)
            await crowd.gather(plan.duels, plan.islands, plan.tick_ms)
            for number in range(plan.kills):
                calm_ends = time.monotonic() + plan.least_uptime
                await _until(lambda: crowd.share_connected() >= 0.8, 10)
                pace.step_to((number + 0.3) / plan.kills)
                outcome.cuts += await _cut_links(relay, rng)
                await asyncio.sleep(calm_ends - time.monotonic())

                pace.step_to((number + 1) / plan.kills)
                await asyncio.sleep(rng.uniform(0.2, 0.8) * RUSH_SECONDS)
                await _until(crowd.in_flight, RUSH_SECONDS)
                outcome.in_flight.append(crowd.in_flight())
                outcome.unfinished.append(crowd.unfinished())
                outcome.blows[await victim.kill()] += 1
                await victim.start()
                on_kill(outcome)
            pace.step_to(float("inf"))
            await _until(lambda: all(task.done() for task in crowd.tasks), plan.seconds_to_finish)
            await victim.stop()  # what the audit reads has to come from the disk
        await victim.start()
        outcome.log = await audit.read_log(f"ws://127.0.0.1:{victim.port}", crowd.witnesses)
        return outcome
    finally:
        await victim.close()


async def _cut_links(relay, rng):
    """Replies are held up first, so that the cuts lose those of actions that did happen."""
    relay.stall(DOWN)
    await asyncio.sleep(rng.uniform(0.5, 1) * RUSH_SECONDS)
    cuts = relay.cut_random(rng, 1 + len(relay.links) // 10)
    relay.restore()
    return cuts


async def _until(condition, most_seconds):
    """Giving up is no fault in itself: the audit finds whatever was left undone."""
    give_up_at = time.monotonic() + most_seconds
    while not condition() and time.monotonic() < give_up_at:
        await asyncio.sleep(min(0.02, most_seconds / 100))
