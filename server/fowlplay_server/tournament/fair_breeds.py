"""Runs the trial that admits somebody's own breed to a tournament, and remembers its figure."""

from functools import lru_cache
from math import inf

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.duel import fair_trial
from fowlplay_server.net.session import Session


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
    for number, job in enumerate(jobs):
        if number not in answers:
            if manager.clock.now() > stop_at:
                reason = f"The breed's trial is {number / len(jobs):.0%} done. Ask again."
                raise Refusal(Code.UNAVAILABLE, reason, "trial")
            answers[number] = await manager.programs.run(
                job, [key.partition("@")[2]], session.payer
            )
        fair_trial.share([answers[number]])  # which raises at the first crash
    return fair_trial.share(answers.values())
