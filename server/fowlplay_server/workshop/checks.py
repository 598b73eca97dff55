"""Checks code in a worker's sandbox, so that its author learns of a fault before any duel does."""

from functools import partial

from fowlplay_protocol import requests
from fowlplay_protocol.programs import Crashed, Fault, Program
from fowlplay_protocol.tournament import TournamentOptions
from fowlplay_protocol.workshop import Checked
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.duel.fair_trial import MOST_WINS, why_unfair
from fowlplay_server.duel.offered_breeds import CheckedBreed
from fowlplay_server.duel.own_breeds import check_breed_program
from fowlplay_server.duel.setup import check_breed, check_rules
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.net.session import Session
from fowlplay_server.tournament.fair_breeds import trial
from fowlplay_server.workshop.access import require_workshop
from fowlplay_server.workshop.drafts import as_program, drafts_of

_TRIAL_SECONDS = 3  # in one request, since a connection's later requests wait behind it


async def store(session: Session, program: Program) -> str:
    """Stores a program at the player's expense, and returns its version."""
    _charge_for(session, program)
    return await session.manager.programs.put(program)


async def store_breed(session: Session, program: Program) -> CheckedBreed:
    """Like `store`, for a breed. It raises `Crashed` unless that keeps to the rules."""
    checked = await check_breed_program(session.manager, program, session.payer)
    _charge_for(session, program)
    return checked


def _charge_for(session: Session, program: Program) -> None:
    session.payer.charge_disk(sum(map(len, program.files.values())), session.manager.clock.now())


async def check_draft(session: Session, request: requests.CheckBreed) -> Checked:
    require_workshop(session, request.key)
    program = as_program("breed", (await drafts_of(session))["breed"])
    return (await _check_breed(session, program, check_rules(request.rules), has_trial=True))[0]


async def check_entry(
    session: Session, options: TournamentOptions, bot: Program | None, breed: Program | str
) -> tuple[Checked, str]:
    """Returns what is found, with a fault if a tournament cannot admit it, and the breed's key."""
    if bot and (
        fault := await session.manager.programs.run(partial(_load, bot), [], session.payer)
    ):
        return Checked(fault), ""
    checked, key = await _check_breed(session, breed, options.rules, not options.any_breed)
    if checked.trial is not None and (reason := why_unfair(checked.trial)):
        fault = Fault(reason, breed.main if isinstance(breed, Program) else None)
        return Checked(fault, checked.breed, checked.trial, MOST_WINS), ""
    return checked, key


def _load(bot: Program) -> Fault | None:
    try:
        SandboxedBot(bot, seed="").load()
    except Crashed as crash:
        return crash.fault
    return None


async def _check_breed(
    session: Session, breed: Program | str, rules: str, has_trial: bool
) -> tuple[Checked, str]:
    info = None
    try:
        if isinstance(breed, str):
            key = check_breed(breed)
        else:
            key, infos = await store_breed(session, breed)
            info = infos[rules]
        if key in BUILT_IN or not has_trial:
            return Checked(None, info), key
        return Checked(None, info, await trial(session, key, rules, _TRIAL_SECONDS), MOST_WINS), key
    except Crashed as crash:
        is_own = isinstance(breed, Program)
        return Checked(
            crash.fault if is_own else Fault("That breed crashes in its trial."), info
        ), ""
