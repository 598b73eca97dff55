"""Runs the trial that admits somebody's own breed to a tournament, and remembers its figure."""

import asyncio
from functools import lru_cache
from math import inf

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Fault
from fowlplay_server.duel import fair_trial
from fowlplay_server.duel.breeds import versions_of
from fowlplay_server.net.session import Session

_JOBS_AT_ONCE = 4


@lru_cache(maxsize=1024)
def _answers(key: str, rules: str) -> dict[int, fair_trial.Answer]:
    """Returns the answers so far, by job. A key names its code, so they never go out of date."""
    return {}


async def trial(session: Session, key: str, rules: str, seconds: float = inf) -> float:
    """Returns the share of its trial that the breed wins, or raises `Crashed`.

    After that many `seconds` it refuses, so that it holds up none of the player's other requests.
    The next call goes on from there.
    """
    manager, answers, jobs = session.manager, _answers(key, rules), fair_trial.jobs(key, rules)
    stop_at = manager.clock.now() + seconds
    while len(answers) < len(jobs) and not any(isinstance(a, Fault) for a in answers.values()):
        if manager.clock.now() > stop_at:
            reason = f"The breed's trial is {len(answers) / len(jobs):.0%} done."
            raise Refusal(Code.UNAVAILABLE, reason, "trial")
        batch = jobs[(first := len(answers)) : first + _JOBS_AT_ONCE]
        running = (manager.programs.run(job, versions_of([key]), session.payer) for job in batch)
        answers.update(enumerate(await asyncio.gather(*running), first))
    return fair_trial.share(answers.values())
