"""The requests that only duels have: rematches, the coach, progress, matches and ratings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import msgspec

from fowlplay_protocol import requests
from fowlplay_protocol.coach import Advice, ReviewPage
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Crashed
from fowlplay_protocol.progress import Progress
from fowlplay_protocol.replies import Snapshot
from fowlplay_protocol.social import LeaderboardPage, Queued
from fowlplay_server.duel.coach import analysis
from fowlplay_server.duel.progress import progress
from fowlplay_server.duel.quick_match import refuse_if_dodging
from fowlplay_server.duel.results import Transcript
from fowlplay_server.duel.room import REMATCH, DuelRoom
from fowlplay_server.duel.saved import SavedPuzzle
from fowlplay_server.duel.setup import check_breed, check_rules, set_up_puzzle
from fowlplay_server.net.handlers.rooms import open_once
from fowlplay_server.net.plugin import Handler
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.children import child_key
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.storage.store import Key

T = TypeVar("T")


async def rematch(session: Session, request: requests.AskRematch) -> Snapshot:
    """The first player to ask opens the duel's child room, and the second joins it."""
    async with session.enter(request.room) as live:
        saved = _duel(live).prepare_rematch(live.code, session.player, session.manager.rng)
    check_breed(request.breed)
    build = partial(session.manager.build, DuelRoom.game, saved)
    return await open_once(
        session, child_key(live.code, REMATCH), build, requests.Join(live.code, request.breed)
    )


async def hint(session: Session, request: requests.Hint) -> Advice:
    async with session.enter(request.room) as live:  # the room is not held while the coach thinks
        game = _duel(live).game_to_hint_at(session.player)
    session.payer.spend("hints_per_minute")
    advice = await _ask_coach(session, partial(analysis.hint, game), live)
    async with session.enter(request.room) as live:
        await live.apply(_duel(live).note_hint)
    return advice


async def review(session: Session, request: requests.Review) -> ReviewPage:
    if (page := await _look_back(session, request, analysis.review)) is None:
        reason = "That duel cannot be reviewed: its breeds have changed since it was played."
        raise Refusal(Code.NOT_ALLOWED, reason)
    return page


async def retry(session: Session, request: requests.Retry) -> Snapshot:
    if (found := await _look_back(session, request, analysis.puzzle_at)) is None:
        raise Refusal(Code.NOT_ALLOWED, "That turn has no forced win to try again.")
    saved = msgspec.msgpack.encode(set_up_puzzle(SavedPuzzle(None, *found)))
    key = None if request.key is None else Key(session.player.id, request.key)
    build = partial(session.manager.build, DuelRoom.game, saved)
    return await open_once(session, key, build, requests.Join(request.room))


async def _look_back(
    session: Session,
    request: requests.Review | requests.Retry,
    analyse: Callable[[Transcript, Sequence[bytes], int], T],
) -> T:
    async with session.enter(request.room) as live:
        duel = _duel(live).transcript()
    session.payer.spend("review_pages_per_minute")
    log = await session.manager.store.updates(live.code, after=0, limit=max(duel.seqs, default=0))
    return await _ask_coach(session, partial(analyse, duel, log, request.ply), live)


async def _ask_coach(session: Session, job: Callable[[], T], live: LiveRoom) -> T:
    try:
        return await session.manager.programs.analyse(job, live.room.programs, session.payer)
    except Crashed:
        raise Refusal(Code.NOT_ALLOWED, "The coach cannot look ahead with that breed.") from None


async def ask_progress(session: Session, request: requests.AskProgress) -> Progress:
    feats = await session.manager.store.records.feats(session.player.id)
    return progress(feats, session.manager.clock.date())


async def queue(session: Session, request: requests.Queue) -> Queued:
    manager, rules, breed = session.manager, check_rules(request.rules), check_breed(request.breed)
    await refuse_if_dodging(manager.store.records, session.player.id, manager.clock.date())
    return Queued(await session.context.queue.enqueue(session, session.address, rules, breed))


async def leaderboard(session: Session, request: requests.Leaderboard) -> LeaderboardPage:
    rules = check_rules(request.rules)
    after, most = request.after, request.most
    ratings = await session.manager.store.records.leaderboard(rules, after, most + 1)
    return LeaderboardPage(ratings[:most], after + most if len(ratings) > most else None)


def _duel(live: LiveRoom) -> DuelRoom:
    if not isinstance(live.room, DuelRoom):
        raise Refusal(Code.NOT_ALLOWED, "That is only for duels.")
    return live.room


HANDLERS = [
    Handler(requests.AskRematch, rematch),
    Handler(requests.Hint, hint, slow=True),
    Handler(requests.Review, review, read_only=True, slow=True, bulk=True),
    Handler(requests.Retry, retry, slow=True),
    Handler(requests.AskProgress, ask_progress, read_only=True, price=1000),
    Handler(requests.Queue, queue),
    Handler(requests.Leaderboard, leaderboard, read_only=True, bulk=True),
]
