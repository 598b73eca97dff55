"""The `fowlplay arena` command."""

import sys
from itertools import combinations
from math import isnan
from pathlib import Path
from typing import get_args

import click
import msgspec

from fowlplay_protocol.bots import BotError
from fowlplay_protocol.duel import Shot
from fowlplay_protocol.narration import counted
from fowlplay_server.duel import RULE_SETS
from fowlplay_server.duel.arena import stats
from fowlplay_server.duel.arena.contestants import (
    Contestant,
    load_bots,
    read_breed,
    read_contestant,
)
from fowlplay_server.duel.arena.match import Settings, schedule
from fowlplay_server.duel.arena.report import describe
from fowlplay_server.duel.arena.runner import play_all
from fowlplay_server.duel_rules.breeds import BUILT_IN

_INTERRUPTED = 130


class _BadInput(click.ClickException):
    exit_code = 2


class _Arena(click.Command):
    """A command that reports errors without the usage text or a traceback of its own."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _BadInput(error.format_message()) from None

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BotError as error:
            click.echo(error, err=True)
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)


@click.command(cls=_Arena, context_settings={"show_default": True})
@click.argument("sides", nargs=-1, metavar="SIDE SIDE")
@click.option("--matrix", is_flag=True, help="Every breed against every other. Takes one SIDE.")
@click.option("--rules", type=click.Choice(list(RULE_SETS)), default="classic")
@click.option("--shot", type=click.Choice(get_args(Shot)), help="Default: by the rules.")
@click.option(
    "--games",
    type=click.IntRange(2, 100_000),
    default=100,
    metavar="N",
    help="An even number. With --matrix, for each match-up.",
)
@click.option("--seed", type=int, default=0, metavar="N")
@click.option(
    "--breeds",
    metavar="LIST",
    help="For sides that name none: breeds to take in turn (fried,ninja.py), all, or random. "
    "Default: plain, or all with --matrix.",
)
@click.option(
    "--positions",
    type=click.IntRange(1),
    default=10_000,
    metavar="N",
    help="How many positions hard searches a turn. It has no time limit here.",
)
@click.option(
    "--turn-seconds",
    type=click.FloatRange(0, 86_400),
    default=5,
    metavar="N",
    help="A bot that takes longer over a turn loses the game. 0 for no limit.",
)
@click.option(
    "--replays",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Save each game here, for `fowlplay replay`.",
)
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def arena(
    sides: tuple[str, ...],
    matrix: bool,
    rules: str,
    shot: Shot | None,
    games: int,
    seed: int,
    breeds: str | None,
    positions: int,
    turn_seconds: float,
    replays: Path | None,
    jobs: int,
    as_json: bool,
) -> None:
    """Play seeded matches between levels, breeds or bots.

    A SIDE is easy, normal, hard or a bot's file, and may name its breed or a breed's file:

    \b
      fowlplay arena hard normal --rules eggs --breeds all
      fowlplay arena mybot.py:rubber normal:fried
      fowlplay arena normal:ninja.py normal --rules fuse
      fowlplay arena normal --matrix
    """
    settings = Settings(rules, shot, seed, positions, turn_seconds)
    try:
        if isnan(turn_seconds):
            raise ValueError("--turn-seconds has to be a number.")
        if games % 2:
            raise ValueError("--games has to be even, since each opening is played twice.")
        players = [read_contestant(side) for side in sides]
        chosen = _read_breeds(breeds or ("all" if matrix else "plain"))
        match_ups = _round_robin(players, chosen) if matrix else [_one_match(players, breeds)]
        load_bots(match_ups[0])  # now, so that a file which is not a bot counts as bad input
        if replays:
            _make_folder(replays)
    except ValueError as error:
        raise _BadInput(str(error)) from None

    shuffled = "random" in (breeds or "").split(",")
    specs = [s for pair in match_ups for s in schedule(settings, pair, games, chosen, shuffled)]
    if replays:
        digits = len(str(len(specs)))
        specs = [s._replace(replay=replays / str(n).zfill(digits)) for n, s in enumerate(specs, 1)]
    results = play_all(specs, jobs)
    if replays:
        first = min(replays.glob("*.json"))
        saved = counted(len(specs), "replay")
        click.echo(f"Saved {saved}. To see one: fowlplay replay {first}", err=True)
    summary: stats.Match | stats.Matrix
    if matrix:
        batches = (results[start : start + games] for start in range(0, len(results), games))
        summary = stats.matrix(dict(zip(combinations(chosen, 2), batches, strict=True)))
    else:
        summary = stats.match([str(side) for side in players], results)

    if as_json:
        whole = {**settings._asdict(), "breeds": chosen, **msgspec.structs.asdict(summary)}
        click.echo(msgspec.json.format(msgspec.json.encode(whole)))
    else:
        who = " v ".join(map(str, players))
        click.echo(f"{who}, {rules} rules, seed {seed}\n\n{describe(summary)}")


def _read_breeds(text: str) -> list[str]:
    breeds: list[str] = []
    for item in text.split(","):
        breeds += BUILT_IN if item in ("all", "random") else [read_breed(item)]
    return list(dict.fromkeys(breeds))


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"Cannot keep replays in {folder}: {error.strerror}.") from None
    if any(folder.glob("*.json")):
        raise ValueError(f"{folder} already has .json files: give --replays another folder.")


def _one_match(sides: list[Contestant], breeds: str | None) -> tuple[Contestant, Contestant]:
    if len(sides) != 2:
        raise ValueError("A match needs two sides, as in: fowlplay arena hard normal.")
    if breeds and all(side.breed for side in sides):
        raise ValueError("Both sides name their breed, so leave out --breeds.")
    return sides[0], sides[1]


def _round_robin(sides: list[Contestant], breeds: list[str]) -> list[tuple[Contestant, Contestant]]:
    if len(sides) != 1 or sides[0].breed:
        raise ValueError("--matrix needs one side with no breed: fowlplay arena normal --matrix.")
    if len(breeds) < 2:
        raise ValueError("--matrix needs at least two breeds.")
    return list(combinations((Contestant(sides[0].player, breed) for breed in breeds), 2))
