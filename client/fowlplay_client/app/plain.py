"""The top of plain mode: its menu, and the loop that takes a player from room to room."""

from contextlib import suppress
from functools import partial

from fowlplay_client import Invite
from fowlplay_client.games import GAMES, find_recording, game_of
from fowlplay_client.library.invite import server_url
from fowlplay_client.plain.menu import MenuItem, ask_and_join, ask_breed, ask_rules, pick_from_lobby
from fowlplay_client.plain.replay import replay_in_text
from fowlplay_client.plain.tables import games_table, ratings_table
from fowlplay_client.plain.terminal import InputEnded, ask, choose, explain, is_typed, say
from fowlplay_client.session.files import read_path
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher, best_and_own, played_rules
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.recording import Recording, save
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.narration import sentence


async def play_in_text(launcher: Launcher, opened: OpenRoom) -> None:
    """Runs a room and those that it leads to, such as rematches. Closes them however it ends."""
    try:
        while opening := await game_of(opened.room.state).plain_room(launcher, opened).run():
            before, opened = opened, await opening()
            await before.close()
    finally:
        try:
            say_parting_line(opened)
        finally:
            await opened.close()


def say_parting_line(opened: OpenRoom) -> None:
    if line := opened.parting_line:
        say(line)


async def plain_menu(launcher: Launcher) -> None:
    with suppress(InputEnded):
        while True:
            items = await _items(launcher)
            say(f"Fowlplay. You are {launcher.shown_name}, on {launcher.server or 'this machine'}.")
            for number, (word, (about, _)) in enumerate(items.items(), 1):
                say(f"{number:>2}. {word:<9} {about}")
            say("    quit")
            if (word := await choose("Your choice", [*items, "quit"])) == "quit":
                return
            try:
                if opened := await items[word][1](launcher):
                    await play_in_text(launcher, opened)
            except InputEnded:
                raise
            except (*CLIENT_ERRORS, ValueError) as error:
                say(str(error))


async def _items(launcher: Launcher) -> dict[str, MenuItem]:
    def place(name: str) -> dict[str, MenuItem]:
        menus = (game.plain_menu.get(name, {}) for game in GAMES.values())
        return {word: item for menu in menus for word, item in menu.items()}

    resumable: dict[str, MenuItem] = {
        f"resume{number or ''}": (bookmark.title, partial(Launcher.resume, bookmark=bookmark))
        for number, bookmark in enumerate(await launcher.unfinished())
    }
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


async def _review(launcher: Launcher) -> None:
    recording = await launcher.recording(invite := await ask("Invite", Invite.parse))
    await replay_in_text(recording, game_of(recording.state).describe, launcher.review(invite))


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
    if key := await ask("Paste a key, or press Enter to see yours", str):
        await launcher.import_identity(key)
    else:
        say(f"Keep this as you would a password:\n{await launcher.export_identity()}")


async def _rules(launcher: Launcher) -> None:
    explain("\n".join(sentence(f"rules.{game}") for game in GAMES))
