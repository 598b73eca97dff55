"""A tournament's duels: how a board becomes one, and how its ending becomes the board's result."""

from random import Random

import msgspec
from msgspec.structs import replace

from fowlplay_protocol.duel import Result
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.saved import SavedDuel
from fowlplay_server.duel.setup import set_clock
from fowlplay_server.rooms.room import Child
from fowlplay_server.tournament.saved import STOPPED, Board, Member, SavedTournament

_BY_ABSENCE = ("abandoned", "timeout")


def duel_for(tournament: SavedTournament, code: str, board: Board) -> Child:
    options, members, host = tournament.options, members_at(tournament, board), tournament.host
    assert host
    has_code = any(member.has_code for member in members)  # then the duel finds its own opening
    opening = "" if has_code else board.opening
    duel = SavedDuel(
        rules=options.rules,
        shot=None,
        public=options.public,
        seats=[replace(member.player, bot=member.is_bot) for member in members],
        breeds=[member.breed for member in members],
        first_seat=0,
        seed=Random(f"{tournament.seed}/{len(tournament.rounds)}/{board.first}").getrandbits(32),
        tournament=code,
        levels={side: member.level for side, member in enumerate(members) if member.level},
        opening=opening,
        turns=opening,
        turn_seqs=[1] * len(opening),
        has_opening=has_code and all(member.is_bot for member in members),
        bots={side: member.bot for side, member in enumerate(members) if member.bot},
        authors={
            side: host if member.player.is_computer else member.player.id
            for side, member in enumerate(members)
            if member.bot or member.revisions
        },
        overseer=host if has_code else None,
    )
    assert options.clock
    set_clock(duel, options.clock)
    return Child(DuelRoom.game, msgspec.msgpack.encode(duel))


def members_at(tournament: SavedTournament, board: Board) -> list[Member]:
    return [member for seat in board.seats if (member := tournament.seats[seat])]


def result_of(duel: DuelRoom, members: list[Member]) -> Result | None:
    """Returns the board's result. A duel that was called off is a draw, unless it is said below."""
    if (result := duel.result) is None:
        return None
    if result.winner is not None:
        has_come = result.reason not in _BY_ABSENCE or duel.has_acted(1 - result.winner)
        return result if has_come else Result(result.winner, "no_show")
    if result.reason == STOPPED.reason and (kept := forfeit([m.out == "removed" for m in members])):
        return kept
    if result.reason == "deserted" and not duel.has_acted(0):
        return Result(None, "no_show")
    return result


def forfeit(are_out: list[bool]) -> Result | None:
    """Returns the result of a board at which somebody cannot play, if that is so."""
    if not any(are_out):
        return None
    return Result(None if all(are_out) else are_out.index(False), "forfeit")
