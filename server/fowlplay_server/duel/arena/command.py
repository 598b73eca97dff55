"""The `fowlplay arena` command."""

import os
import sys
from contextlib import closing
from itertools import combinations
from math import isnan
from pathlib import Path
from typing import get_args

import click
import msgspec

from fowlplay_protocol.bots import BotError
from fowlplay_protocol.class_folder import is_class, read_class
from fowlplay_protocol.duel import Shot
from fowlplay_protocol.formats import Format, format_of
from fowlplay_protocol.narration import counted
from fowlplay_protocol.programs import Crashed
from fowlplay_protocol.tournament import TournamentOptions
from fowlplay_sandbox.build import ensure_built
from fowlplay_server.duel import RULE_SETS
from fowlplay_server.duel.arena import grade_table, grading, stats
from fowlplay_server.duel.arena.contestants import (
    Contestant,
    breed_name,
    load_bots,
    read_breed,
    read_contestant,
)
from fowlplay_server.duel.arena.match import Settings, schedule
from fowlplay_server.duel.arena.report import describe, describe_class
from fowlplay_server.duel.arena.runner import Runner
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
        except Crashed as crash:  # a breed's file, before any game
            click.echo(crash.fault.traceback or crash.fault, err=True)
            sys.exit(1 if crash.fault.traceback else 2)
        except ValueError as error:
            raise _BadInput(str(error)) from None
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)


@click.command(cls=_Arena, context_settings={"show_default": True})
@click.argument("sides", nargs=-1, metavar="SIDE SIDE | FOLDER")
@click.option("--matrix", is_flag=True, help="Every breed against every other. Takes one SIDE.")
@click.option(
    "--rules", type=click.Choice(list(RULE_SETS)), help="Default: classic, or fuse for a FOLDER."
)
@click.option("--shot", type=click.Choice(get_args(Shot)), help="Default: by the rules.")
@click.option(
    "--games",
    type=click.IntRange(2, 100_000),
    metavar="N",
    help="An even number, for each match-up. Default: 100, or about 80 a pupil in a FOLDER.",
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
    help="A bot in no sandbox loses if a turn takes longer. 0 for no limit.",
)
@click.option(
    "--replays",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Save each game here, for `fowlplay replay`.",
)
@click.option("--sandbox", is_flag=True, help="Run the files as a tournament would.")
@click.option("--any-breed", is_flag=True, help="In a FOLDER, admit breeds that are too strong.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Processes. Default: 1, or one a core for a FOLDER.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a FOLDER's table as CSV.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save a FOLDER's table to this new file: NAME.xlsx for Excel, NAME.json, or else CSV.",
)
def arena(
    sides: tuple[str, ...],
    matrix: bool,
    rules: str | None,
    shot: Shot | None,
    games: int | None,
    seed: int,
    breeds: str | None,
    positions: int,
    turn_seconds: float,
    replays: Path | None,
    sandbox: bool,
    any_breed: bool,
    jobs: int | None,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
) -> None:
    """Play seeded matches between levels, breeds or bots, or grade a class's FOLDER.

    A SIDE is easy, normal, hard, rung1 to rung10 or a bot's file, and may name its breed
    or a breed's file:

    \b
      fowlplay arena hard normal --rules eggs --breeds all
      fowlplay arena mybot.py:rubber normal:fried
      fowlplay arena normal:ninja.py normal --rules fuse
      fowlplay arena normal --matrix
      fowlplay arena 9b/ --output marks.xlsx
    """
    if isnan(turn_seconds):
        raise ValueError("--turn-seconds has to be a number.")
    if games and games % 2:
        raise ValueError("--games has to be even, since each opening is played twice.")
    settings = Settings(rules or "classic", shot, seed, positions, turn_seconds, sandbox)
    if len(sides) == 1 and not matrix and is_class(folder := Path(sides[0]).expanduser()):
        if breeds or replays:
            raise ValueError("--breeds and --replays are for two sides, not for a folder.")
        settings = settings._replace(rules=rules or TournamentOptions().rules, sandbox=True)
        format = format_of(as_csv, as_json, output)
        _grade(folder, settings, games, any_breed, jobs or os.cpu_count() or 1, format, output)
    elif as_csv or output or any_breed:
        raise ValueError(
            "--csv, --output and --any-breed need a class's folder, and no other side."
        )
    else:
        _compare(sides, matrix, settings, games or 100, breeds, replays, jobs or 1, as_json)


def _grade(
    folder: Path,
    settings: Settings,
    games: int | None,
    any_breed: bool,
    jobs: int,
    format: Format | None,
    output: Path | None,
) -> None:
    entries = read_class(folder)
    if output:
        grade_table.check_new(output)  # now, and not after minutes of play
    ensure_built()
    with closing(Runner(jobs)) as runner:
        rows = grading.grade(entries, settings, games, any_breed, runner)
    if format is None:
        click.echo(f"{settings.rules} rules, seed {settings.seed}\n\n{describe_class(rows)}")
    elif output:
        grade_table.save(rows, format, output)
        click.echo(f"Saved as {output}.", err=True)
    else:
        click.echo(grade_table.encode(rows, format), nl=False)


def _compare(
    sides: tuple[str, ...],
    matrix: bool,
    settings: Settings,
    games: int,
    breeds: str | None,
    replays: Path | None,
    jobs: int,
    as_json: bool,
) -> None:
    players = [read_contestant(side, settings.sandbox) for side in sides]
    chosen = _read_breeds(breeds or ("all" if matrix else "plain"), settings.sandbox)
    match_ups = _round_robin(players, chosen) if matrix else [_one_match(players, breeds)]
    load_bots(match_ups[0])  # now, so that a file which is not a bot counts as bad input
    shuffled = "random" in (breeds or "").split(",")
    specs = [s for pair in match_ups for s in schedule(settings, pair, games, chosen, shuffled)]
    if replays:
        _make_folder(replays)
        digits, folder = len(str(len(specs))), replays.absolute()  # a bot works in its own folder
        specs = [s._replace(replay=folder / str(n).zfill(digits)) for n, s in enumerate(specs, 1)]
    if settings.sandbox:
        ensure_built()
    with closing(Runner(jobs)) as runner:
        results = runner.play(specs)
    if replays:
        first = replays / min(folder.glob("*.json")).name
        saved = counted(len(specs), "replay")
        click.echo(f"Saved {saved}. To see one: fowlplay replay {first}", err=True)
    names = list(map(breed_name, chosen))
    summary: stats.Match | stats.Matrix
    if matrix:
        batches = (results[start : start + games] for start in range(0, len(results), games))
        summary = stats.matrix(dict(zip(combinations(names, 2), batches, strict=True)))
    else:
        summary = stats.match([str(side) for side in players], results)

    if as_json:
        whole = {**settings._asdict(), "breeds": names, **msgspec.structs.asdict(summary)}
        click.echo(msgspec.json.format(msgspec.json.encode(whole)))
    else:
        who = " v ".join(map(str, players))
        click.echo(f"{who}, {settings.rules} rules, seed {settings.seed}\n\n{describe(summary)}")


def _read_breeds(text: str, sandbox: bool) -> list[str]:
    breeds: list[str] = []
    for item in text.split(","):
        breeds += BUILT_IN if item in ("all", "random") else [read_breed(item, sandbox)]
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
        raise ValueError("Give a class's folder, or two sides as in: fowlplay arena hard normal.")
    if breeds and all(side.breed for side in sides):
        raise ValueError("Both sides name their breed, so leave out --breeds.")
    return sides[0], sides[1]


def _round_robin(sides: list[Contestant], breeds: list[str]) -> list[tuple[Contestant, Contestant]]:
    if len(sides) != 1 or sides[0].breed:
        raise ValueError("--matrix needs one side with no breed: fowlplay arena normal --matrix.")
    if len(breeds) < 2:
        raise ValueError("--matrix needs at least two breeds.")
    return list(combinations((Contestant(sides[0].player, breed) for breed in breeds), 2))
