"""`fowlplay bot`: plays a bot against the computer, an invite or another bot, or a tournament."""

import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fowlplay_client import DuelState, Invite, Room
from fowlplay_client.cli.own_breeds import load_if_file, show_to_bots
from fowlplay_client.games.duel.open_duel import open_duel, play_computer, quick_match
from fowlplay_client.plain.terminal import remark, say
from fowlplay_client.session.bot_duel import play_duel
from fowlplay_client.session.bot_entrants import NAME_LENGTH, bot_files, enter_bots
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom, command_line
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.bots import Bot, load_bot
from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.narration import counted, sentence

_MATCH = "match"


async def run_bot(
    launcher: Launcher,
    file: Path,
    games: int,
    rival: str | None = None,
    breed: str | None = None,
    **options: Any,
) -> None:
    show_to_bots(breed, options.get("computer_breed"))
    opponent = _read_rival(rival)
    if isinstance(opponent, Invite) and await _is_tournament(launcher, file, opponent):
        if options or games > 1:
            raise ValueError("A tournament's host has chosen the options.")
        await _play_tournament(launcher, file, opponent, breed)
        return
    if file.is_dir():
        raise ValueError("A folder of bots is for a tournament: give its invite.")
    bot = load_bot(file)
    if rival == _MATCH and options.keys() - {"rules"}:
        raise ValueError("A quick match has only --rules and --breed to choose.")
    if opponent is not None and {"level", "computer_breed"} & options.keys():
        raise ValueError("--level and --computer-breed are for a duel against the computer.")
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
            if isinstance(opponent, Bot):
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
    name = launcher.name or bot_files(path)[0].stem[:NAME_LENGTH]
    async with replace(launcher, name=name, bot=True).connect(invite) as client:
        return (await client.peek(invite.code)).game == "tournament"


async def _play_tournament(
    launcher: Launcher, path: Path, invite: Invite, breed: str | None
) -> None:
    launcher = replace(launcher, bot=path.is_file())
    breed = await load_if_file(launcher, breed, invite)
    async with enter_bots(launcher, invite, path, remark, breed) as bots:
        if not bots:
            sys.exit(1)
        names = [bot.opened.client.name for bot in bots]
        remark(f"Entered {', '.join(names)}. To watch: {command_line('watch', invite)}")
        await asyncio.gather(*(bot.playing for bot in bots if bot.playing))
        state = max((bot.opened.room for bot in bots), key=lambda room: room.seq).state
        if state.phase != "over":
            sys.exit(1)
        say(sentence("result", state))
        for line in (line for line in state.standings if line.name in names):
            points = counted(line.points, "point")
            say(f"{line.name}: place {line.place} of {len(state.standings)}, {points}.")


def _read_rival(text: str | None) -> Bot | Invite | None:
    if text is None or text == _MATCH:
        return None
    return load_bot(Path(text)) if text.endswith(".py") else Invite.parse(text)


async def _play(players: list[tuple[Bot, OpenRoom]]) -> None:
    """Runs the bots. If one fails, the other stops too, and both keep their seats."""
    tasks = [asyncio.create_task(_follow(bot, opened.room)) for bot, opened in players]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def _follow(bot: Bot, duel: Room[DuelState]) -> None:
    if not isinstance(duel.state, DuelState):
        raise ValueError("That is an island or a party, and bots play duels.")
    await play_duel(
        duel,
        lambda state: in_background(partial(_choose, bot, state)),
        lambda connected: remark(sentence("link", connected=connected)),
    )


def _choose(bot: Bot, state: DuelState) -> TurnAction:
    # Python aborts at exit if it closes stdin while a bot waits in input(). This keeps it open.
    _stdin = sys.stdin
    return bot.choose(state)
