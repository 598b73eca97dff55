"""`fowlplay bot`: plays a bot against the computer, an invite or another bot, or a tournament."""

import asyncio
import sys
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fowlplay_client import DuelState, Invite, Room
from fowlplay_client.cli.own_breeds import load_if_file, program_of, show_to_bots
from fowlplay_client.games.duel.open_duel import open_duel, play_computer, quick_match
from fowlplay_client.plain.terminal import remark, say
from fowlplay_client.session.bot_duel import play_duel
from fowlplay_client.session.bot_entrants import (
    BotEntrant,
    as_bot,
    enter_class,
    enter_here,
    sandboxed,
)
from fowlplay_client.session.bot_runners import NativeBot, Runner, choose_natively, play_or_crash
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.local_server import build_sandbox
from fowlplay_client.session.open_room import OpenRoom, command_line
from fowlplay_client.session.pupils import Pupil
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.bots import Bot, BotError, load_bot
from fowlplay_protocol.class_folder import NAME_LENGTH, Entry, is_class, read_class, read_program
from fowlplay_protocol.narration import counted, sentence
from fowlplay_protocol.programs import Program
from fowlplay_sandbox.bot import SandboxedBot

_MATCH = "match"


class _Player(NamedTuple):
    name: str
    play: Callable[[Room[DuelState]], Awaitable[None]]


async def run_bot(
    launcher: Launcher,
    file: Path,
    games: int,
    rival: str | None = None,
    breed: str | None = None,
    sandbox: bool = False,
    **options: Any,
) -> None:
    show_to_bots(breed, options.get("computer_breed"))
    if sandbox:
        build_sandbox()
    breeds = breed, options.get("computer_breed")
    own, computers = map(program_of, breeds) if sandbox else (None, None)
    opponent = _read_rival(rival, partial(_load, sandbox, own, None))
    if isinstance(opponent, Invite) and await _is_tournament(launcher, file, opponent):
        if options or games > 1:
            raise ValueError("A tournament's host has chosen the options.")
        await _play_tournament(launcher, file, opponent, breed, sandbox)
        return
    if is_class(file):
        raise ValueError("A folder of bots is for a tournament: give its invite.")
    bot = _load(sandbox, computers, own, file)
    if rival == _MATCH and options.keys() - {"rules"}:
        raise ValueError("A quick match has only --rules and --breed to choose.")
    if opponent is not None and {"level", "rung", "computer_breed"} & options.keys():
        raise ValueError(
            "--level, --rung and --computer-breed are for a duel against the computer."
        )
    if isinstance(opponent, Invite) and (options or games > 1):
        raise ValueError("An invite is to one duel, and its host has chosen the options.")
    launcher = replace(launcher, name=launcher.name or bot.name[:NAME_LENGTH], bot=True)
    breed = await load_if_file(launcher, breed, opponent if isinstance(opponent, Invite) else None)
    if "computer_breed" in options:
        options["computer_breed"] = await load_if_file(launcher, options["computer_breed"])
    score: Counter[str] = Counter()
    for game in range(games):
        async with AsyncExitStack() as leaving:
            if rival == _MATCH:
                remark("Looking for a rival.")
                opened = await quick_match(launcher, breed, **options)
            elif isinstance(opponent, Invite):
                opened = await launcher.join(opponent, breed)
            else:  # seats alternate, unless one was asked for
                start = open_duel if opponent else play_computer
                opened = await start(launcher, breed, **{"seat": game % 2, **options})
            leaving.push_async_callback(opened.close)
            players = [(bot, opened)]
            invite = Invite(opened.server, opened.room.code)
            if isinstance(opponent, _Player):
                other = await replace(launcher, name=opponent.name[:NAME_LENGTH]).join(invite)
                leaving.push_async_callback(other.close)
                players.append((opponent, other))
            remark(f"To watch: {command_line('watch', invite)}")
            await _play(players)
            state: DuelState = opened.room.state
            say(sentence("result", state))
            winner = state.result.winner if state.result else None
            score[
                "drew" if winner is None else "won" if winner == opened.room.seat else "lost"
            ] += 1
    if games > 1:
        say(f"{bot.name} won {score['won']}, lost {score['lost']} and drew {score['drew']}.")


async def _is_tournament(launcher: Launcher, path: Path, invite: Invite) -> bool:
    name = launcher.name or path.stem[:NAME_LENGTH]
    asker = replace(launcher, name=name, bot=True)
    if is_class(path):  # one of its bots asks, so that no player is made only for this
        asker = as_bot(launcher, max(read_class(path), key=lambda entry: bool(entry.bot)))
    elif not path.exists():
        raise ValueError(f"There is no such file or folder as {path}.")
    async with asker.connect(invite) as client:
        return (await client.peek(invite.code)).game == "tournament"


async def _play_tournament(
    launcher: Launcher, path: Path, invite: Invite, chosen: str | None, sandbox: bool
) -> None:
    breed = await load_if_file(replace(launcher, bot=not is_class(path)), chosen, invite)
    if not is_class(path):
        entering = enter_here([_entrant(launcher, path.absolute(), sandbox)], invite, breed)
    else:
        if launcher.server_of(invite) is None:
            build_sandbox()
        entering = enter_class(launcher, invite, path, remark, breed)
    async with entering as bots:
        if not bots.names:
            sys.exit(1)
        remark(f"Entered {', '.join(bots.names)}. To watch: {command_line('watch', invite)}")
        await asyncio.gather(*bots.tasks)
        state = max(bots.rooms, key=lambda room: room.seq).state
        if state.phase != "over":
            sys.exit(1)
        say(sentence("result", state))
        for line in (line for line in state.standings if line.name in bots.names):
            points = counted(line.points, "point")
            say(f"{line.name}: place {line.place} of {len(state.standings)}, {points}.")


def _entrant(launcher: Launcher, file: Path, sandbox: bool) -> BotEntrant:
    entry = Entry(file.stem[:NAME_LENGTH], source=file.name, file=file)
    pupil = Pupil(entry, file, remark)
    launcher = replace(launcher, bot=True) if launcher.name else as_bot(launcher, entry)
    if sandbox:
        read_program(file)  # which refuses what is no program
        return BotEntrant(pupil, launcher, partial(sandboxed, pupil), say)
    with suppress(BotError):  # it is entered even so, if it is a bot at all
        load_bot(file)
    return BotEntrant(pupil, launcher, lambda _: NativeBot(file))


def _read_rival(text: str | None, load: Callable[[Path], _Player]) -> _Player | Invite | None:
    if text is None or text == _MATCH:
        return None
    return load(Path(text)) if text.endswith(".py") else Invite.parse(text)


def _load(sandbox: bool, rival: Program | None, own: Program | None, file: Path) -> _Player:
    """`rival` and `own` are breeds. A native bot finds them by `show_to_bots`."""
    if not sandbox:
        return _Player(file.stem, partial(_play_natively, load_bot(file)))
    start = partial(SandboxedBot, read_program(file), rival_breed=rival, own_breed=own)
    return _Player(file.stem, partial(_play_in_sandbox, start))


async def _play(players: list[tuple[_Player, OpenRoom]]) -> None:
    """Runs the bots. If a native one fails, the other stops too, and both keep their seats."""
    if not isinstance(players[0][1].room.state, DuelState):
        raise ValueError("That is an island or a party, and bots play duels.")
    tasks = [asyncio.ensure_future(bot.play(opened.room)) for bot, opened in players]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def _play_natively(bot: Bot, duel: Room[DuelState]) -> None:
    await play_duel(
        duel,
        lambda state: in_background(partial(choose_natively, bot, state)),
        lambda connected: remark(sentence("link", connected=connected)),
    )


async def _play_in_sandbox(start: Callable[[str], Runner], duel: Room[DuelState]) -> None:
    for output in await play_or_crash(duel, partial(start, f"{duel.code}{duel.seat}"), say):
        if fault := output.fault:
            remark(f"{fault.traceback}\n{fault}".lstrip())
