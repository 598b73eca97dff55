"""The top of plain mode: its menu, and the loop that takes a player from room to room."""

import asyncio
import sys
from contextlib import suppress
from functools import partial

from fowlplay_client import Invite
from fowlplay_client.games import GAMES, find_recording, game_of
from fowlplay_client.library.invite import server_url
from fowlplay_client.plain.menu import MenuItem, ask_and_join, ask_breed, ask_rules, pick_from_lobby
from fowlplay_client.plain.replay import replay_in_text
from fowlplay_client.plain.tables import games_table, ratings_table
from fowlplay_client.plain.terminal import (
    InputEnded,
    ask,
    explain,
    is_typed,
    read_choice,
    remark,
    say,
)
from fowlplay_client.session.device_codes import directions
from fowlplay_client.session.files import read_path
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher, best_and_own, played_rules
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.own_games import Listed, OwnGames
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.recording import Recording, save
from fowlplay_client.session.text import daily_standing, ladder_standing
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.narration import sentence


async def play_in_text(launcher: Launcher, opened: OpenRoom) -> None:
    """Runs a room, and then the menu if the player asks for it."""
    own = _own_games(launcher)
    if await _play(launcher, own, opened):
        await plain_menu(launcher, own)


async def _play(launcher: Launcher, own: OwnGames, opened: OpenRoom) -> bool:
    """Runs a room and those that it leads to. Returns whether it was left for the menu."""
    wants_menu = False
    try:
        for finished in own.take_back(opened):
            await finished.close()
        if opened.room.hidden:
            await opened.room.hide(False)
        while True:
            room = game_of(opened.room.state).plain_room(launcher, opened)
            if not (opening := await room.run()):
                return (wants_menu := room.wants_menu)
            before, opened = opened, await opening()
            own.shown = opened
            await before.close()
    finally:
        own.shown = None
        if wants_menu and opened.is_worth_keeping:
            own.keep(opened)
            with suppress(*CLIENT_ERRORS):
                await opened.room.hide()
        else:
            await _part(opened)


async def _part(opened: OpenRoom) -> None:
    try:
        say_parting_line(opened)
    finally:
        await opened.close()


def _own_games(launcher: Launcher) -> OwnGames:
    def tell(code: str, news: str) -> None:
        if not (own.shown and own.shown.holds(code)):
            ring = "\a" * (sys.stderr.isatty() and read_profile().bell)
            remark(f"{ring}\n{news} To go there, type {code} in the menu.")

    own = OwnGames(launcher, tell)
    return own


def say_parting_line(opened: OpenRoom) -> None:
    if line := opened.parting_line:
        say(line)


async def plain_menu(launcher: Launcher, own: OwnGames | None = None) -> None:
    own = own or _own_games(launcher)
    following = asyncio.create_task(own.follow())
    try:
        await _run_menu(launcher, own)
    finally:
        following.cancel()
        await own.close()
        for opened in own.kept:
            say_parting_line(opened)


async def _choose_entry(own: OwnGames, words: list[str]) -> str | Listed:
    """Reads a word or a number, or the code of a game, which may have started since the list."""

    def read(answer: str) -> str | Listed:
        games = (line for line in own.listed if line.game.room == answer.upper())
        return next(games, None) or read_choice(words, answer)

    return await ask("Your choice", read)


async def _run_menu(launcher: Launcher, own: OwnGames) -> None:
    with suppress(InputEnded):
        while True:
            items = await _items(own)
            say(f"Fowlplay. You are {launcher.shown_name}, on {launcher.server or 'this machine'}.")
            for number, (word, (about, _)) in enumerate(items.items(), 1):
                say(f"{number:>2}. {word:<9} {about}")
            say("    quit")
            if progress := launcher.progress:
                say(f"Ladder: {ladder_standing(progress)}. Today: {daily_standing(progress)}.")
            if (choice := await _choose_entry(own, [*items, "quit"])) == "quit":
                return
            try:
                opening = (
                    items[choice][1](launcher) if isinstance(choice, str) else own.resume(choice)
                )
                if opened := await opening:
                    await _play(launcher, own, opened)
            except InputEnded:
                raise
            except (*CLIENT_ERRORS, ValueError) as error:
                say(str(error))


async def _items(own: OwnGames) -> dict[str, MenuItem]:
    def place(name: str) -> dict[str, MenuItem]:
        menus = (game.plain_menu.get(name, {}) for game in GAMES.values())
        return {word: item for menu in menus for word, item in menu.items()}

    def resume(line: Listed) -> MenuItem:
        return f"{line.game.room}: {line.about}", lambda _: own.resume(line)

    await own.refresh()
    await own.refresh_progress()
    resumable = {f"resume{number or ''}": resume(line) for number, line in enumerate(own.listed)}
    return {
        **resumable,
        **place("first"),
        "join": ("Join a friend's game", _join),
        "lobby": ("Pick from the public rooms", pick_from_lobby),
        "watch": ("Watch the public island, or any game", _watch),
        **place("more"),
        "best": ("The leaderboard", _leaderboard),
        "record": ("Your ratings and past games", _record),
        "replay": ("Go through a finished game", _replay),
        "review": ("Have the coach review a finished duel", _review),
        "export": ("Save a finished game to a file", _export),
        "name": ("Change your name", _name),
        "server": ("Change the server", _server),
        "key": ("Carry your name to or from another machine", _key),
        "rules": ("Read the rules", _rules),
        **place("last"),  # scripts may pick the entries above by number
        **place("alone"),
    }


async def _join(launcher: Launcher) -> OpenRoom:
    invite = await ask("Invite", Invite.parse)
    if is_typed():
        return await ask_and_join(launcher, invite)
    return await launcher.join(invite, await ask_breed(await launcher.info(), None))


async def _watch(launcher: Launcher) -> OpenRoom:
    return await launcher.watch(await ask("Invite", Invite.parse, PUBLIC_ISLAND))


async def _leaderboard(launcher: Launcher) -> None:
    async with launcher.connect() as client:
        played = await played_rules(
            client, read_profile().rules if is_typed() else None, is_typed()
        )
        rules = await ask_rules(launcher, played)
        say(ratings_table(await best_and_own(client, rules)))


async def _record(launcher: Launcher) -> None:
    async with launcher.connect(afresh=False) as client:
        record = await client.record()
    say(f"{ratings_table(record.ratings)}\n{games_table(record.games)}")


async def _replay(launcher: Launcher) -> None:
    recording: Recording = await ask("Invite or file", partial(find_recording, launcher))
    await replay_in_text(recording, game_of(recording.state).describe)


async def _review(launcher: Launcher) -> OpenRoom | None:
    recording = await launcher.recording(invite := await ask("Invite", Invite.parse))
    describe = game_of(recording.state).describe
    missed = await replay_in_text(recording, describe, launcher.review(invite))
    return await launcher.retry(recording, missed.ply) if missed else None


async def _export(launcher: Launcher) -> None:
    recording = await launcher.recording(await ask("Invite", Invite.parse))
    await ask("File", lambda answer: save(recording, read_path(answer)), f"{recording.code}.json")


async def _name(launcher: Launcher) -> None:
    await ask("Your name", partial(launcher.switch_to, launcher.server), launcher.player_name)


async def _server(launcher: Launcher) -> None:
    recent = {str(n): server for n, server in enumerate(read_profile().servers, 1)}
    say("\n".join([" 0. this machine", *(f"{n:>2}. {url}" for n, url in recent.items())]))
    answer = await ask("A number, or an address", str, "0")
    server = None if answer == "0" else recent.get(answer) or server_url(answer)
    await launcher.switch_to(server, launcher.name)


async def _key(launcher: Launcher) -> None:
    if key := await ask("Paste a code or a key, or press Enter to see yours", str):
        await launcher.import_identity(key)
    else:
        say(directions(await launcher.device_link()))
        say(f"Keep this as you would a password:\n{await launcher.export_identity()}")


async def _rules(launcher: Launcher) -> None:
    explain("\n".join(sentence(f"rules.{game}") for game in GAMES))
