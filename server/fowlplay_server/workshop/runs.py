"""Run, which tries a player's drafts in a private duel, and reading what they have printed."""

from typing import NamedTuple

import msgspec

from fowlplay_protocol import requests
from fowlplay_protocol.codes import read_code
from fowlplay_protocol.duel import Level
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Started
from fowlplay_protocol.programs import Crashed
from fowlplay_protocol.workshop import OutputPage, Ran
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.saved import SavedDuel
from fowlplay_server.duel.setup import check_rules
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.net.session import Session
from fowlplay_server.player import COMPUTER, Player
from fowlplay_server.rooms.live_room import Opening
from fowlplay_server.storage.store import Key, limit_bytes
from fowlplay_server.tournament.room import TournamentRoom
from fowlplay_server.workshop.access import require_workshop
from fowlplay_server.workshop.checks import store, store_breed
from fowlplay_server.workshop.drafts import as_program, drafts_of

_PAGE_BYTES = 32 * 1024  # which still fits a message when JSON has escaped it


class _Side(NamedTuple):
    player: Player
    breed: str
    bot: str | None = None
    level: Level | None = None
    is_own: bool = False  # the code is that of the player who asked, who may read its output


async def run(session: Session, request: requests.Run) -> Ran:
    require_workshop(session, request.key)
    manager, player = session.manager, session.player
    if request.rival and (request.level or not request.tournament):
        raise Refusal(Code.INVALID_OPTIONS, "A `rival` needs a `tournament`, and no `level`.")
    tournament = await _tournament(session, request.tournament) if request.tournament else None
    drafts = await drafts_of(session)
    try:
        breed = (await store_breed(session, as_program("breed", drafts["breed"]))).key
    except Crashed as crash:
        return Ran(fault=crash.fault)
    bot = await store(session, as_program("bot", drafts["bot"]))

    # A seat that is not the player's own keeps the duel out of their record and their games.
    first = _Side(_stand_in(1, player.name), breed, bot, is_own=True)
    second = _Side(_stand_in(2, "Your bot"), breed, bot, is_own=True)
    if request.by_hand:
        first = first._replace(player=player, bot=None)
    if request.level:
        second = _Side(COMPUTER, manager.rng.choice(list(BUILT_IN)), level=request.level)
    elif tournament and request.rival:
        member = tournament.entry_called(request.rival)
        second = _Side(_stand_in(2, member.name), member.breed, member.bot, member.level)
    rules = tournament.options.rules if tournament else check_rules(request.rules)
    duel = _duel(session, rules, first, second)
    return Ran(await _open_in_place_of_the_last(session, duel, request.by_hand))


def _stand_in(number: int, name: str) -> Player:
    return Player(f"{COMPUTER.id}#{number}", name, bot=True)


def _duel(session: Session, rules: str, *sides: _Side) -> SavedDuel:
    is_computer = sides[1].player == COMPUTER
    return SavedDuel(
        rules=rules,
        shot=None,
        public=False,
        seats=[side.player for side in sides],
        breeds=[side.breed for side in sides],
        first_seat=0,
        seed=session.manager.rng.getrandbits(32),
        level=sides[1].level if is_computer else None,
        has_opening=all(side.bot or side.level for side in sides),  # as in a tournament
        levels={1: sides[1].level} if sides[1].level and not is_computer else {},
        bots={seat: side.bot for seat, side in enumerate(sides) if side.bot},
        authors={seat: session.player.id for seat, side in enumerate(sides) if side.is_own},
    )


async def _tournament(session: Session, text: str) -> TournamentRoom:
    """Returns a tournament as it is stored, so that it may be on any node."""
    manager = session.manager
    stored = await manager.store.room(read_code(text) or "")
    if stored and stored.game == TournamentRoom.game:
        room = manager.restore(stored)
        if isinstance(room, TournamentRoom) and room.seat_of(session.player) is not None:
            return room
    raise Refusal(Code.NOT_SEATED, "You are not in a tournament with that code.")


async def _open_in_place_of_the_last(session: Session, duel: SavedDuel, by_hand: bool) -> str:
    """A player's Runs are numbered in their keys, so any node finds the last, and only one wins."""
    manager, series = session.manager, f"{'duels' if by_hand else 'runs'} of {session.player.id}"
    session.payer.spend("seats_per_minute")
    number, last = await manager.store.last_room_under(series) or ("0", None)
    async with manager.keyed(key := Key(series, f"{int(number) + 1:012}")) as other:
        if other:  # another of their tabs was quicker, with the same drafts
            return other
        if last and await manager.store.status_of(last) in ("running", "resting"):
            await manager.call_off(last, "aborted")
        room = manager.build(DuelRoom.game, msgspec.msgpack.encode(duel))
        async with manager.open(room, lambda _: [Started()], Opening(key, session.opener)) as live:
            return live.code


async def output(session: Session, request: requests.AskOutput) -> OutputPage:
    async with session.enter(request.room) as live:
        if not isinstance(live.room, DuelRoom):
            raise Refusal(Code.NOT_ALLOWED, "That is only for duels.")
        rest = live.room.output_for(session.player)[request.after :]
    count = len(limit_bytes(map(msgspec.msgpack.encode, rest), _PAGE_BYTES))
    return OutputPage(rest[:count], request.after + count if count < len(rest) else None)
