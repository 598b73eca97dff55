"""Reviews a replay file, which no server has a room for. `fowlplay review FILE` runs this."""

import sys
from collections.abc import Iterator, Sequence

import click
import msgspec

from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.errors import Refusal
from fowlplay_server.duel import Game
from fowlplay_server.duel.coach.analysis import review_games
from fowlplay_server.duel.results import Transcript


class _Update(msgspec.Struct):
    seq: int
    events: list[object]
    state: DuelState


class _File(msgspec.Struct):
    updates: list[_Update]


@click.command("review-file", hidden=True)
def review_file() -> None:
    """Reads a duel's replay file from stdin, and prints each page of its review as JSON."""
    try:
        for page in pages(sys.stdin.buffer.read()):
            click.echo(msgspec.json.encode(page))
    except (ValueError, Refusal) as error:
        sys.exit(str(error))


def pages(file: bytes) -> Iterator[ReviewPage]:
    updates = msgspec.json.decode(file, type=_File).updates
    transcript, games = _replay([each for each in updates if each.state.phase != "waiting"])
    ply: int | None = 0
    while ply is not None:
        yield (page := review_games(transcript, games, ply))
        ply = page.next


def _replay(updates: Sequence[_Update]) -> tuple[Transcript, list[Game]]:
    """Returns the duel, and its game before each turn and after the last."""
    first, result = updates[0].state, updates[-1].state.result
    if result is None or not 0 <= first.ply < 100:
        raise ValueError("Only a whole duel can be reviewed.")
    # A random opening is not in the file, and the coach skips the turns that stand in for it.
    games = [Game.from_state(msgspec.structs.replace(first, result=None))] * (first.ply + 1)
    actions, seqs = games[0].legal_actions()[:1] * first.ply, [0] * first.ply
    for update in updates:
        if update.state.ply != games[-1].ply:
            actions.append(_action_that_made(update, games[-1]))
            seqs.append(update.seq)
            games.append(games[-1].after(actions[-1]))
    transcript = Transcript(
        rules=first.rules,
        shot=games[0].shot,
        numbers=games[0].save().numbers,
        names=[chicken.name for chicken in first.chickens if chicken],
        breeds=[chicken.breed for chicken in games[0].chickens],
        actions=actions,
        seqs=seqs,
        winner=result.winner,
        reason=result.reason,
        opening=first.ply,
    )
    return transcript, games


def _action_that_made(update: _Update, game: Game) -> TurnAction:
    for action in reversed(game.legal_actions()):  # the special first, which may include a shot
        events = msgspec.json.decode(msgspec.json.encode(game.copy().play(action)))
        if events and all(event in update.events for event in events):
            return action
    raise ValueError(
        "That duel cannot be reviewed: one of its breeds has changed, or has code of its own. "
        "If you trust that breed's file, set FOWLPLAY_BREEDS to it."
    )
